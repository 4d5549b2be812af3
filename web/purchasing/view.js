/** The Purchasing view: the catalogue on the left, and the order with its gate on the right. */

import { act, ask } from "../bridge.js";
import { fill, h, placeholder } from "../dom.js";
import { cartSection } from "./cart.js";
import { catalogue } from "./catalogue.js";
import { deliverySection } from "./delivery.js";
import { gatePanel } from "./gate.js";
import { button, run } from "./parts.js";
import { rulesSection } from "./rules.js";

const ITEM_TOPICS = ["offers", "products", "settings"];
// A timer stands still while the computer sleeps, so a long wait is taken in steps.
const LONGEST_WAIT_SECONDS = 20;

/** @type {import("../app.js").Mount} */
export function mount(root) {
  const shelf = catalogue();
  const sections = { cart: cartSection(), rules: rulesSection(), delivery: deliverySection() };
  const gate = gatePanel((name) => sections[name]?.reveal());
  const order = h("div", { class: "sections" }, ...Object.values(sections).map(({ element }) => element));
  const desk = h(
    "div",
    { class: "desk", hidden: true },
    shelf.element,
    h("aside", { class: "order", "aria-label": "The order" }, order, gate.element),
  );
  const notice = h("div", {}, placeholder("", "Opening the desk…"));
  const close = button("Close the desk", () => run("close_desk"), {
    title: "Takes the purchasing tools away from agents. The cart is kept.",
    hidden: true,
  });
  root.append(h("header", { class: "toolbar" }, h("h1", { class: "spacer" }, "Purchasing"), close), notice, desk);

  let latest = 0;
  let expiry;

  /** @param {HTMLElement | false} message What to show in place of the desk. */
  function showInstead(message) {
    fill(notice, message);
    notice.hidden = !message;
    desk.hidden = close.hidden = Boolean(message);
  }

  async function refresh() {
    const turn = ++latest;
    const state = await ask("purchasing.state").catch((error) => error);
    if (turn !== latest) return;
    clearTimeout(expiry);
    if (state instanceof Error) {
      showInstead(placeholder("The desk could not be read", state.message, button("Try again", refresh)));
      return;
    }
    showInstead(!state.is_open && closedDesk());
    for (const part of [shelf, ...Object.values(sections), gate]) part.show(state);
    const left = state.gate.seconds_left;
    if (left !== null) expiry = setTimeout(refresh, 1000 * Math.min(left, LONGEST_WAIT_SECONDS));
  }

  refresh();
  return {
    changed(topics) {
      if (["search", ...ITEM_TOPICS].some((topic) => topics.has(topic))) shelf.refresh();
      if (["desk", ...ITEM_TOPICS].some((topic) => topics.has(topic))) refresh();
    },
  };
}

function closedDesk() {
  return placeholder(
    "The desk is closed",
    "Agents are not offered the purchasing tools. Your cart, rules and address are kept.",
    button("Open the desk", () => act("shell.open_view", { view: "purchasing" }), { class: "primary" }),
  );
}
