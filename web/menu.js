/** A button's drop-down menu, on the browser's popover, which closes it on Esc or a click elsewhere. */

import { fill, h } from "./dom.js";

/**
 * @param {HTMLElement} button
 * @param {() => (undefined | false | [string, unknown])[]} items Each a title and a function; without one it is disabled.
 */
export function menu(button, items) {
  const list = h("div", { class: "menu", role: "menu", popover: true, onbeforetoggle: open, onkeydown: step });
  Object.assign(button, { popoverTargetElement: list, ariaHasPopup: "menu" });

  function open({ newState }) {
    if (newState !== "open") return;
    fill(list, items().filter(Boolean).map(item));
    list.querySelector(":enabled").autofocus = true;
  }

  function item([title, choose]) {
    const onclick = () => {
      list.hidePopover();
      button.focus();
      choose();
    };
    return h("button", { class: "quiet", role: "menuitem", disabled: !choose, onclick }, title);
  }

  /** @param {KeyboardEvent} event */
  function step(event) {
    if (event.key === "Tab") list.hidePopover();
    const enabled = [...list.querySelectorAll(":enabled")];
    const at = enabled.indexOf(document.activeElement);
    const to = { ArrowDown: (at + 1) % enabled.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    enabled.at(to).focus();
  }

  return [button, list];
}
