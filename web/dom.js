/** Builds the DOM from nodes and strings, so that text from data or from an agent can only ever be text. */

/** @typedef {Node | string | number | false | null | undefined | Child[]} Child */

/**
 * @param {string} tag
 * @param {Record<string, unknown>} [attributes] `onclick` and the like are listeners; false and null are left out.
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, children);
}

/**
 * Replaces an element's children.
 * @param {HTMLElement} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/**
 * An empty, loading or error state.
 * @param {string} title
 * @param {string} [text] What to do next.
 * @param {...Child} actions
 */
export function placeholder(title, text, ...actions) {
  const words = [title && h("h2", {}, title), text && h("p", { class: "muted" }, text)];
  return h("div", { class: "placeholder", role: "status" }, words, actions);
}

/**
 * Offers new options, and keeps the choice if it is among them.
 * @param {HTMLSelectElement} select
 * @param {[string, string][]} options Each a value and its title.
 * @param {string} [wanted]
 */
export function offer(select, options, wanted = select.value) {
  return fill(
    select,
    options.map(([value, title]) => h("option", { value, selected: value === wanted }, title)),
  );
}
