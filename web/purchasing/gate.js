/** The totals, and the four conditions of checkout. It never scrolls away, so it always says what is missing. */

import { h } from "../dom.js";
import { counted, money } from "../format.js";
import { button, patch, run } from "./parts.js";

const CONDITIONS = { cart: "Cart", rules: "Rules", delivery: "Delivery", approval: "Approval" };

/** @param {(condition: string) => void} reveal Takes the operator to where a condition is met. */
export function gatePanel(reveal) {
  const totals = h("div", { class: "totals" });
  const conditions = h("ul", { class: "conditions" });
  const status = h("div", { class: "status", role: "status" });
  const approve = button("Review and approve…", () => run("request_approval"), { class: "primary" });
  const ownCheckOut = button("Check out…", () => run("approve_and_check_out"), { class: "primary" });
  const withdraw = button("Withdraw approval", () => run("withdraw_approval"));
  const checkOut = button("Check out", () => run("check_out"), { class: "primary" });
  const buttons = h("div", { class: "buttons" }, approve, ownCheckOut, withdraw, checkOut);
  const element = h("section", { class: "gate", "aria-label": "Checkout" }, totals, conditions, status, buttons);

  function show({ gate, lines }) {
    const { approval, ...unmet } = gate.missing;
    const whys = Object.values(unmet);
    const isOpen = !approval && whys.length === 0;
    totals.hidden = lines.length === 0;
    patch(totals, sums(gate));
    patch(
      conditions,
      Object.keys(CONDITIONS).map((name) => condition(name, gate.missing[name], reveal)),
    );
    patch(
      status,
      (whys.length > 0 ? whys : [!gate.is_operators_own && approval]).map(
        (why) => why && h("p", { class: "small" }, why),
      ),
      isOpen &&
        h("p", { class: "small good" }, `Approved until ${gate.approved_until}. You or an agent can check out once.`),
    );
    approve.disabled = ownCheckOut.disabled = whys.length > 0;
    approve.hidden = isOpen || gate.is_operators_own;
    ownCheckOut.hidden = isOpen || !gate.is_operators_own;
    withdraw.hidden = checkOut.hidden = !isOpen;
  }

  return { element, show };
}

function sums({ subtotal, shipments, delivery_cost: delivery, total, budget }) {
  const sum = (style, label, amount) =>
    h("p", { class: style }, h("span", {}, label), h("span", { class: "number" }, money(amount)));
  const over = budget !== null && total > budget;
  return [
    sum("small", "Items", subtotal),
    sum("small", `Delivery estimate, ${counted(shipments, "supplier")}`, delivery),
    sum(over ? "total bad" : "total", "Total", total),
    budget !== null && !over && sum("small", `Left of the ${money(budget)} budget`, budget - total),
  ];
}

/**
 * @param {string} name
 * @param {string | undefined} why Why it is not met.
 * @param {(condition: string) => void} reveal
 */
function condition(name, why, reveal) {
  const text = `${why ? "○" : "✓"} ${CONDITIONS[name]}`;
  const attributes = { class: why ? "tag" : "tag good", title: why, "data-key": name };
  const label = `${CONDITIONS[name]}: ${why ?? "met"}`;
  return h(
    "li",
    { "aria-label": label },
    name === "approval" ? h("span", attributes, text) : button(text, () => reveal(name), attributes),
  );
}
