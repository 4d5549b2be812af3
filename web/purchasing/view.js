import { h } from "../dom.js";

/** @type {import("../app.js").Mount} */
export function mount(root) {
  root.append(h("h1", {}, "Purchasing"));
  return {};
}
