/** The parts that the card editor and the filter share. */

import { h } from "../dom.js";
import { closeModal, showModal } from "../modal.js";

/**
 * @param {string} caption
 * @param {HTMLElement} control
 */
export function field(caption, control) {
  return h("label", { class: "field" }, h("span", { class: "small" }, caption), control);
}

/** @param {boolean} checked */
function sharingChoice(checked) {
  const box = h("input", { type: "checkbox", name: "shared", checked });
  const title = "Otherwise agents see the shape of what you type, but no names, notes or other text.";
  return h("label", { class: "toolbar", title }, box, "Agents may read what I typed");
}

/**
 * Opens a form, which stays open with the error for as long as `save` fails.
 * @template T
 * @param {HTMLElement} root
 * @param {{name: string, title: string, verb: string, shared: boolean}} words
 * @param {import("../dom.js").Child} body
 * @param {(shared: boolean) => Promise<T>} save
 * @returns {Promise<T | undefined>} Undefined when it is cancelled.
 */
export async function openForm(root, { name, title, verb, shared }, body, save) {
  if (root.querySelector("dialog")) return undefined;
  const problem = h("p", { class: "bad", role: "alert" });
  const submit = h("button", { class: "primary" }, verb);
  const cancel = h("button", { type: "button", onclick: () => closeModal(dialog) }, "Cancel");
  const foot = h("div", { class: "toolbar" }, sharingChoice(shared), h("span", { class: "spacer" }), cancel, submit);
  const form = h("form", { onsubmit }, h("h2", {}, title), body, problem, foot);
  const dialog = h("dialog", { class: name, "aria-label": title }, form);
  let saved;

  async function onsubmit(event) {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    try {
      saved = await save(form.elements.shared.checked);
      closeModal(dialog);
    } catch (error) {
      problem.textContent = error.message;
      submit.ariaDisabled = null;
    }
  }

  root.append(dialog);
  await showModal(root, dialog);
  dialog.remove();
  return saved;
}
