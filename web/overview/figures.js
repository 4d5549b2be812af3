/** How the view writes a figure and its change. */

import { h } from "../dom.js";
import { money, number, percent } from "../format.js";

/**
 * @param {number} value
 * @param {"money" | "number"} format
 */
export function figure(value, format) {
  const write = format === "money" ? money : number;
  if (Math.abs(value) >= 1e6) return write(value, { notation: "compact", maximumFractionDigits: 2 });
  return write(value, Math.abs(value) >= 1e3 || Number.isInteger(value) ? { maximumFractionDigits: 0 } : {});
}

/** @param {{fraction: number | null, bad: boolean}} change */
export function changeTag({ fraction, bad }) {
  if (fraction === null) return h("span", { class: "tag muted" }, "none before");
  const tone = Math.abs(fraction) < 0.0005 ? "muted" : bad ? "bad" : "good";
  return h("span", { class: `tag ${tone}` }, percent(fraction, { signDisplay: "exceptZero" }));
}

/** @param {string} metric */
export function metricTitle(metric) {
  return metric[0].toUpperCase() + metric.slice(1);
}
