/** What the parts of the Purchasing view share. */

import { act } from "../bridge.js";
import { h } from "../dom.js";
import { money } from "../format.js";

const TYPING_PAUSE_MS = 500;
let queue = Promise.resolve();

/**
 * Runs an action after those asked for before it, so that what was just typed is saved before a click acts on it.
 * @param {string} action
 * @param {object} [args]
 * @returns {Promise<boolean>} Whether it was done. If not, the operator has been told why.
 */
export function run(action, args = {}) {
  queue = queue.then(async () => (await act(`purchasing.${action}`, args)) !== undefined);
  return queue;
}

/**
 * Like `fill`, but a child that would come out the same stays, and the focus returns to the element with its
 * `data-key`. An agent can change the desk at any moment, also between the operator's mouse down and mouse up.
 * @param {HTMLElement} parent
 * @param {...import("../dom.js").Child} children
 */
export function patch(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const wanted = children.flat(Infinity).filter(Boolean);
  const present = [...parent.children];
  for (const [place, child] of wanted.entries()) {
    if (!present[place]) parent.append(child);
    else if (!present[place].isEqualNode(child)) present[place].replaceWith(child);
  }
  for (const extra of present.slice(wanted.length)) extra.remove();
  if (focused) parent.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

/**
 * @param {import("../dom.js").Child} content
 * @param {() => void} onclick
 * @param {Record<string, unknown>} [attributes]
 */
export function button(content, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, content);
}

/**
 * Saves a field whenever the typing pauses.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {(value: string) => Promise<unknown>} save
 * @returns {(stored: string, evenIfFocused?: boolean) => void} Shows the stored value, but never over unsaved typing.
 */
export function savedAsTyped(field, save) {
  let timer = null;
  let saving = 0;
  async function flush() {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    saving += 1;
    await save(field.value);
    saving -= 1;
  }
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(flush, TYPING_PAUSE_MS);
  });
  field.addEventListener("blur", flush);
  return (stored, evenIfFocused = false) => {
    if (timer === null && !saving && (evenIfFocused || field !== document.activeElement)) field.value = stored;
  };
}

/** @param {string | null} [agent] */
export function agentTag(agent) {
  return h("span", { class: "tag agent", title: `Written by ${agent ?? "an agent"}` }, "Agent");
}

/**
 * A unit's price, which may have fractions of a cent.
 * @param {number | null} amount
 */
export function unitPrice(amount) {
  return amount === null ? "No price" : money(amount, { maximumFractionDigits: 4 });
}

/** @param {string[]} rules */
export function against(rules) {
  return rules.length > 0 && h("p", { class: "small bad" }, `Against your rules: ${rules.join("; ")}`);
}
