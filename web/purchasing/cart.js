/** The cart's lines, or the latest purchase while it is empty. */

import { act } from "../bridge.js";
import { h } from "../dom.js";
import { counted, day, money, number } from "../format.js";
import { nameButton } from "./item.js";
import { against, agentTag, button, patch, run, unitPrice } from "./parts.js";

export function cartSection() {
  const undo = button("Undo", () => run("undo"), { class: "quiet small", "aria-label": "Undo the cart's last change" });
  const empty = button("Empty", () => run("empty_cart"), { class: "quiet small", "aria-label": "Empty the cart" });
  const list = h("ul", { class: "lines", hidden: true });
  const instead = h("div");
  const element = h(
    "section",
    { class: "cart", "aria-label": "Cart", tabindex: -1 },
    h("div", { class: "toolbar" }, h("h2", { class: "spacer" }, "Cart"), undo, empty),
    list,
    instead,
  );

  function show({ lines, can_undo, purchase, under_minimums }) {
    const hadFocus = element.contains(document.activeElement);
    if (purchase && !list.hidden) element.scrollIntoView();
    undo.hidden = !can_undo;
    empty.hidden = list.hidden = lines.length === 0;
    patch(list, lines.map(line));
    const hint = h("p", { class: "muted" }, "Add items from the catalogue, or ask an agent to.");
    const warnings = under_minimums.map((text) => h("p", { class: "small warn" }, text));
    patch(instead, lines.length > 0 ? warnings : purchase ? receipt(purchase) : hint);
    if (hadFocus && !element.contains(document.activeElement)) element.focus();
  }

  return { element, show, reveal: () => element.focus() };
}

function line(held) {
  const { id, name, quantity, price, agent } = held;
  const control = (text, label, action, args) =>
    button(text, () => run(action, { item_id: id, ...args }), {
      class: "quiet",
      "aria-label": `${label}: ${name}`,
      title: label,
      "data-key": `${label} ${id}`,
    });
  const field = h("input", {
    class: "number",
    inputmode: "decimal",
    value: quantity,
    "aria-label": `Quantity: ${name}`,
    "data-key": `quantity ${id}`,
    onchange: async () => {
      // A refused quantity causes no redraw, so the field is reset here.
      if (!(await run("set_quantity", { item_id: id, quantity: field.value }))) field.value = field.defaultValue;
    },
  });
  const stepper = h(
    "div",
    { class: "stepper" },
    control("−", "Fewer", "add_packs", { packs: -1 }),
    field,
    control("+", "More", "add_packs", { packs: 1 }),
  );
  return h(
    "li",
    { class: agent ? "line by-agent" : "line" },
    h(
      "div",
      { class: "top" },
      nameButton(held),
      agent && agentTag(agent),
      control("×", "Remove", "set_quantity", { quantity: "0" }),
    ),
    price === null
      ? h("p", { class: "small bad" }, "No longer offered at a price.")
      : [
          h("p", { class: "small one-line" }, [`${unitPrice(price)} each`, held.supplier].filter(Boolean).join(" · ")),
          against(held.against),
          held.cost_unknown && h("p", { class: "small warn" }, "Its cost is not known, so this is its selling price."),
          held.unmet_minimum && h("p", { class: "small warn" }, `The minimum is ${number(held.unmet_minimum)}.`),
          held.broken_pack && h("p", { class: "small warn" }, `Sold in packs of ${number(held.broken_pack)}.`),
          h(
            "div",
            { class: "bottom" },
            stepper,
            control(h("span", { class: "small" }, "Cheaper?"), "Find cheaper", "show_alternatives"),
            h("span", { class: "number spacer" }, money(held.amount)),
          ),
        ],
  );
}

function receipt({ day: placed, total, orders, new_products: added }) {
  const raised = new Intl.ListFormat("en-GB").format(orders);
  return h(
    "div",
    { class: "receipt note good", role: "status" },
    h("strong", {}, `${raised} raised for ${money(total)}`),
    h(
      "p",
      {},
      `On ${day(placed)}`,
      added > 0 && `, with ${counted(added, "new product")}`,
      ". No payment was taken. Send the orders to your suppliers next.",
    ),
    button("See the purchase orders", () => act("shell.open_view", { view: "restock" })),
  );
}
