/** How the view writes a figure and its change. */

import { h } from "../dom.js";
import { FORMATS, number, percent } from "../format.js";

/** @typedef {(value: number, options?: Intl.NumberFormatOptions) => string} Write */

const SIGNED = { signDisplay: "exceptZero" };

/**
 * @param {number | null} value
 * @param {"money" | "number" | "percent"} format
 * @param {Intl.NumberFormatOptions} [options]
 */
export function figure(value, format, options = {}) {
  const write = FORMATS[format];
  if (Math.abs(value) >= 1e6) return write(value, { notation: "compact", maximumFractionDigits: 2, ...options });
  const isRound = Math.abs(value) >= 1e3 || Number.isInteger(value);
  return write(value, isRound ? { maximumFractionDigits: 0, ...options } : options);
}

/** @param {{fraction?: number | null, points?: number, bad: boolean}} change */
export function changeTag({ fraction, points, bad }) {
  if (fraction === null) return h("span", { class: "tag muted" }, "none before");
  const tone = Math.abs(fraction ?? points) < 0.0005 ? "muted" : bad ? "bad" : "good";
  const words =
    points === undefined
      ? percent(fraction, SIGNED)
      : `${number(100 * points, { ...SIGNED, maximumFractionDigits: 1 })} pt`;
  return h("span", { class: `tag ${tone}` }, words);
}

/**
 * Writes the figures of one table with the same decimals, so that they line up. Only small amounts keep their cents.
 * @param {number[]} values All that the table shows.
 * @param {"money" | "number"} format
 * @returns {Write}
 */
export function tableFigures(values, format) {
  const isWhole = format === "money" && values.some((value) => Math.abs(value) >= 100);
  return (value, options) => FORMATS[format](value, { ...(isWhole && { maximumFractionDigits: 0 }), ...options });
}

/**
 * @param {{difference: number, bad: boolean}} change
 * @param {Write} write
 */
export function differenceTag({ difference, bad }, write) {
  return h("span", { class: `tag ${bad ? "bad" : "good"}` }, write(difference, SIGNED));
}
