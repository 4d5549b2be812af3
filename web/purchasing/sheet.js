/** An item's quick view, a comparison, or cheaper alternatives. It covers the grid, and leaves the cart in sight. */

import { h, placeholder } from "../dom.js";
import { counted, number } from "../format.js";
import { addButton, nameButton } from "./item.js";
import { against, button, patch, run, unitPrice } from "./parts.js";

const KINDS = {
  item: ["Quick view", quickView],
  comparison: ["Side by side", comparison],
  alternatives: ["Cheaper alternatives", alternatives],
};

export function sheetPanel() {
  const close = () => run("close_sheet");
  const title = h("h2", { id: "sheet-title", class: "spacer" });
  const body = h("div", { class: "scroller" });
  const element = h(
    "section",
    {
      class: "sheet",
      hidden: true,
      tabindex: -1,
      "aria-labelledby": "sheet-title",
      onkeydown: ({ key }) => key === "Escape" && close(),
    },
    h("div", { class: "toolbar" }, title, button("← Back", close, { title: "Esc" })),
    body,
  );

  function show(desk) {
    element.hidden = !desk.sheet;
    if (!desk.sheet) return;
    const [text, draw] = KINDS[desk.sheet.kind];
    const hadFocus = element.contains(document.activeElement);
    title.textContent = text;
    patch(body, draw(desk.sheet, desk));
    if (hadFocus && !element.contains(document.activeElement)) element.focus();
  }

  return { element, show };
}

function quickView({ items, rows }, desk) {
  const [item] = items;
  const cheaper = button("Find cheaper", () => run("show_alternatives", { item_id: item.id }), {
    disabled: !item.buyable,
  });
  return [
    h("h3", { class: "title" }, item.name),
    h("p", { class: "small" }, item.id, item.own && " · one of your products"),
    against(item.against),
    h(
      "div",
      { class: "toolbar" },
      h("h3", { class: "title spacer" }, unitPrice(item.price)),
      cheaper,
      addButton(item, desk),
    ),
    h("table", {}, h("tbody", {}, [...rows, ...figures(items)].map(row))),
  ];
}

function comparison({ items, rows }, desk) {
  const across = (draw) => [h("td"), items.map(draw)];
  const price = figure("price", items, (item) => unitPrice(item.price));
  return h(
    "table",
    { class: "comparison", style: `--items: ${items.length}` },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        across((item) => h("th", { scope: "col" }, nameButton(item), against(item.against))),
      ),
    ),
    h("tbody", {}, [price, ...figures(items), ...rows].map(row)),
    h(
      "tfoot",
      {},
      h(
        "tr",
        {},
        across((item) => h("td", {}, addButton(item, desk))),
      ),
    ),
  );
}

function alternatives({ items: [item], alternatives: found }, desk) {
  const inCart = desk.lines.some(({ id }) => id === item.id);
  const swap = (other) =>
    button("Swap in", () => run("swap", { item_id: item.id, other_id: other.id }), {
      "aria-label": `Swap in ${other.name}`,
    });
  const alternative = (other) =>
    h(
      "div",
      { class: "card item" },
      nameButton(other),
      other.gives_up.length > 0
        ? h(
            "ul",
            { class: "small gives-up", "aria-label": "What it gives up" },
            other.gives_up.map((loss) => h("li", {}, loss)),
          )
        : h("p", { class: "small" }, "Gives up nothing that the catalogue records."),
      h(
        "div",
        { class: "toolbar" },
        h("strong", {}, unitPrice(other.price)),
        h("span", { class: "good spacer" }, `saves ${unitPrice(other.saves)} each`),
        inCart ? swap(other) : addButton(other, desk),
      ),
    );
  return [
    h("p", { class: "muted" }, `In place of ${item.name}, at ${unitPrice(item.price)}.`),
    found.map(alternative),
    found.length === 0 && placeholder("None found", "Nothing like it is both cheaper and inside your rules."),
  ];
}

function figures(items) {
  return [
    figure("rating", items, ({ rating }) => rating !== null && `★ ${number(rating)}`),
    figure("lead time", items, ({ lead_time_days: days }) => days !== null && counted(days, "day")),
    figure("pack size", items, ({ pack_size: pack }) => pack !== null && number(pack)),
  ].filter(({ values }) => values.some(Boolean));
}

function figure(name, items, write) {
  const values = items.map(write);
  return { name, values, differs: new Set(values).size > 1 };
}

/** @param {{name: string, values: (string | null)[], differs: boolean}} attribute */
function row({ name, values, differs }) {
  const cells = values.map((value) => h("td", {}, value || "—"));
  return h("tr", { class: values.length > 1 && !differs && "muted" }, h("th", { scope: "row" }, name), cells);
}
