/** The pieces from which an item is drawn, in the grid and in the sheets. */

import { h } from "../dom.js";
import { counted, number } from "../format.js";
import { button, run } from "./parts.js";

/** @param {{id: string, name: string}} item */
export function nameButton({ id, name }) {
  const open = () => run("show_item", { item_id: id });
  return button(h("span", {}, name), open, { class: "name", title: name, "data-key": `name ${id}` });
}

export function details({ supplier, own, traits, shelf }) {
  const source = [own && "Your product", supplier].filter(Boolean);
  const lines = [source.join(" · "), ...(shelf ? stockAndSales(shelf) : []), traits.join(" · ")];
  return lines.map((line) => line && h("p", { class: "small one-line" }, line));
}

function stockAndSales({ stock, on_order: onOrder, sold, days }) {
  return [
    stock !== null && `${number(stock)} in stock${onOrder > 0 ? `, ${number(onOrder)} on order` : ""}`,
    days > 0 && `${number(sold)} sold in ${counted(days, "day")}`,
  ];
}

export function terms({ rating, lead_time_days: days }) {
  const words = [rating !== null && `★ ${number(rating)}`, days !== null && counted(days, "day")];
  return h("span", { class: "small", title: "Rating and lead time" }, words.filter(Boolean).join(" · "));
}

/**
 * Adds one of the supplier's packs, or at first as many as its minimum takes.
 * @param {{id: string, name: string, pack_size: number | null, minimum_quantity: number | null, buyable: boolean}} item
 * @param {{lines: {id: string, quantity: number}[]} | null} desk
 */
export function addButton({ id, name, pack_size: pack, minimum_quantity: minimum, buyable }, desk) {
  const held = desk?.lines.find((line) => line.id === id);
  const step = Math.max(pack, 1);
  const first = held ? step : step * Math.max(Math.ceil(minimum / step), 1);
  const add = first > 1 ? `Add ${number(first)}` : "Add";
  return button(held ? `${number(held.quantity)} in cart +` : add, () => run("add_packs", { item_id: id, packs: 1 }), {
    class: held ? "add good" : "add",
    disabled: !buyable,
    title: buyable ? pack > 1 && `Sold in packs of ${number(pack)}` : "It needs a price before it can be bought.",
    "aria-label": `${add}: ${name}${held ? `, ${number(held.quantity)} in the cart` : ""}`,
    "data-key": `add ${id}`,
  });
}
