/** What the view's sections are made of. Each loads by itself, and shows its own error. */

import { ask } from "../bridge.js";
import { fill, h, placeholder } from "../dom.js";

/**
 * Returns a function that loads a section. A new load aborts the last, and the old content stays until it is done.
 * @param {HTMLElement} element
 * @param {string} action
 * @param {(result: any) => unknown} draw
 * @returns {(args?: object) => Promise<void>}
 */
export function loader(element, action, draw) {
  let loading;
  return async function load(args = {}) {
    loading?.abort();
    loading = new AbortController();
    const { signal } = loading;
    element.setAttribute("aria-busy", "true");
    const outcome = await ask(action, args, signal).then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
    if (signal.aborted) return;
    element.removeAttribute("aria-busy");
    if (!outcome.error) return draw(outcome.result);
    const retry = outcome.error.code === "failed" && h("button", { onclick: () => load(args) }, "Try again");
    fill(element, placeholder("", outcome.error.message, retry));
  };
}

/**
 * @param {string} title
 * @param {...import("../dom.js").Child} extras
 */
export function heading(title, ...extras) {
  return h("div", { class: "toolbar" }, h("h2", {}, title), h("span", { class: "spacer" }), extras);
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 */
export function link(text, onclick) {
  return h("button", { class: "link", title: text, onclick }, text);
}

/**
 * A table whose first column is a name, and whose other columns are figures.
 * @param {string[]} titles
 * @param {import("../dom.js").Child[][]} rows
 */
export function table(titles, rows) {
  const row = (tag) => (cells) =>
    h(
      "tr",
      {},
      cells.map((cell, n) => h(tag, { class: n > 0 && "number" }, cell)),
    );
  return h("table", {}, h("thead", {}, row("th")(titles)), h("tbody", {}, rows.map(row("td"))));
}
