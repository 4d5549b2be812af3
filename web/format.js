/** Numbers and days, written as the native views write them. */

/** The open shop's profile, kept current by app.js. */
export const shop = { name: "", currency: null, is_demo: false };

const MISSING = "—";
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/**
 * @param {number | null} value
 * @param {Intl.NumberFormatOptions} [options]
 */
export function number(value, options = {}) {
  if (value === null || value === undefined) return MISSING;
  const usual = { maximumFractionDigits: 2, signDisplay: "negative", roundingMode: "halfEven" };
  return value.toLocaleString("en", { ...usual, ...options });
}

/**
 * @param {number | null} amount
 * @param {Intl.NumberFormatOptions} [options]
 */
export function money(amount, options = {}) {
  const style = shop.currency
    ? { style: "currency", currency: shop.currency, maximumFractionDigits: undefined }
    : { minimumFractionDigits: Math.min(options.maximumFractionDigits ?? 2, 2) };
  return number(amount, { ...style, ...options });
}

/**
 * @param {number | null} fraction
 * @param {Intl.NumberFormatOptions} [options]
 */
export function percent(fraction, options = {}) {
  return number(fraction, { style: "percent", maximumFractionDigits: 1, ...options });
}

export const FORMATS = { number, money, percent };

/**
 * Never through `Date`, which would shift the day with the time zone.
 * @param {string | null} iso Like 2025-03-01, or 2025-03 for a month.
 */
export function day(iso) {
  if (!iso) return MISSING;
  const [year, month, date] = iso.slice(0, 10).split("-");
  return `${date ? `${Number(date)} ` : ""}${MONTHS[Number(month) - 1]} ${year}`;
}

/**
 * @param {number} count
 * @param {string} noun
 * @param {string} [plural]
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}
