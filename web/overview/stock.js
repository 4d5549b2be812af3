/** The two lists about the stockroom. */

import { act } from "../bridge.js";
import { h, placeholder } from "../dom.js";
import { counted, day, number } from "../format.js";
import { heading, link, table } from "./section.js";

/** @param {string[]} ids */
export function restock(ids) {
  return act("shell.open_view", { view: "products", request: { restock: ids } });
}

/** @param {string} [label] */
export function importButton(label = "Import…") {
  return h("button", { onclick: () => act("shell.start_import") }, label);
}

/** @param {any} stock The result of overview.stock. */
export function stockCards(stock) {
  return [h("section", { class: "card" }, lowStock(stock)), h("section", { class: "card" }, openOrders(stock))];
}

function lowStock({ counted: hasCounts, counted_on: countedOn, short, products, open }) {
  if (!hasCounts) {
    const advice = "Import a product file with stock counts to see what is about to run out.";
    return [heading("Low stock"), placeholder("", advice, importButton())];
  }
  const asOf = countedOn && h("span", { class: "small" }, `Counted ${day(countedOn)}`);
  // A product that is out is not listed once enough of it is on order.
  const calm = open ? "Nothing more needs ordering." : "Nothing is running low.";
  if (!short.length) return [heading("Low stock", asOf), placeholder("", calm)];
  const show = (ids) => act("shell.open_view", { view: "products", request: { show: ids } });
  const rows = products.map((product) => [
    link(product.name, () => show([product.product_id])),
    number(product.stock),
    product.is_out ? h("span", { class: "tag bad" }, "Out") : cover(product.days_of_cover),
  ]);
  const more = short.length > rows.length && link(`Show all ${number(short.length)}`, () => show(short));
  return [heading("Low stock", asOf), table(["Product", "Stock", "Lasts"], rows), more];
}

function openOrders({ open, orders }) {
  const show = (number) => act("shell.open_view", { view: "restock", request: { number } });
  if (!open) return [heading("Open purchase orders"), placeholder("", "Nothing is on order.")];
  const rows = orders.map((order) => [
    link(`PO-${order.number} ${order.supplier ?? ""}`, () => show(order.number)),
    number(order.outstanding),
    due(order),
  ]);
  const more = open > rows.length && link(`Show all ${number(open)}`, () => show(null));
  return [heading("Open purchase orders"), table(["Order", "Units to come", "Due"], rows), more];
}

function due({ is_unsent: isUnsent, is_overdue: isOverdue, due_on: dueOn }) {
  if (isUnsent) return h("span", { class: "tag warn" }, "Not sent");
  return h("span", { class: isOverdue && "tag warn", title: isOverdue && "Overdue" }, day(dueOn));
}

function cover(days) {
  return days === null ? number(null) : counted(Math.floor(days), "day");
}
