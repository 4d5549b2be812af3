/** "Why did it change?": a question, and its answer as waterfalls. No model is involved. */

import { act } from "../bridge.js";
import { drawChart } from "../charts.js";
import { fill, h, offer, placeholder } from "../dom.js";
import { counted, day, number } from "../format.js";
import { closeModal, showModal } from "../modal.js";
import { differenceTag, tableFigures } from "./figures.js";
import { link, loader, table } from "./section.js";
import { restock } from "./stock.js";

/**
 * @typedef {Record<string, string | null>} Slice
 * @typedef {{period: string, against?: string | null, metric?: string, scope?: Slice, focus?: Slice}} Question
 */

const NAMED_PRODUCTS = 6;

/**
 * @param {HTMLElement} root
 * @returns {(question: Question) => Promise<void>} Opens the dialog on a question.
 */
export function explanationDialog(root) {
  const [metric, period, against] = ["metric", "period", "against"].map((name) =>
    h("select", { name, onchange: () => askAgain() }),
  );
  const answer = h("div", { class: "answer", "aria-live": "polite" });
  const load = loader(answer, "why.explain", draw);
  /** @type {Slice} */
  let scope = {};

  const field = (title, control) => h("label", {}, h("span", { class: "small" }, title), control);
  const form = h("form", {}, field("Figure", metric), field("Period", period), field("Compared with", against));
  const close = h("button", { class: "quiet", autofocus: true, onclick: () => closeModal(dialog) }, "Close");
  const title = h("h2", { id: "overview-why" }, "Why did it change?");
  const dialog = h(
    "dialog",
    { class: "explanation", "aria-labelledby": title.id },
    h("div", { class: "toolbar" }, title, h("span", { class: "spacer" }), close),
    form,
    answer,
  );
  root.append(dialog);

  function askAgain(inside = scope, focus = undefined) {
    scope = inside;
    return load({ period: period.value, against: against.value || null, metric: metric.value, scope, focus });
  }

  function draw(found) {
    const upTo = (count) => Object.fromEntries(found.scope.slice(0, count).map((test) => [test.dimension, test.value]));
    scope = upTo(found.scope.length);
    const steps = ["Whole shop", ...found.scope.map((test) => test.title)];
    const trail = steps.map((step, n) =>
      n < found.scope.length ? [link(step, () => askAgain(upTo(n))), " › "] : step,
    );
    const plots = [
      ["What accounts for it", found.where],
      ["How: units sold, their prices, and the mix of products", found.how],
    ].filter(([, chart]) => chart);
    const canvases = plots.map(() => h("div", { class: "plot" }));
    fill(
      answer,
      h(
        "div",
        {},
        h("nav", { class: "small" }, trail),
        h("h3", {}, found.headline),
        h("p", {}, found.verdict),
        h("p", { class: "small" }, found.periods),
      ),
      found.order && oneOff(found.order),
      outOfStock(found.out_of_stock),
      plots.length > 0 &&
        h(
          "div",
          { class: "plots" },
          plots.map(([name], n) => h("figure", {}, h("figcaption", { class: "small" }, name), canvases[n])),
        ),
      slices("Causes: what moved differently from the rest", found.causes, found.format),
      slices("Biggest movers, which may overlap", found.movers, found.format),
    );
    for (const [n, [label, chart]] of plots.entries()) drawChart(canvases[n], chart, { label });
  }

  function slices(name, found, format) {
    const write = tableFigures(
      found.flatMap(({ before, after }) => [before, after]),
      format,
    );
    const rows = found.map((part) => [
      [link(part.title, () => askAgain({ ...scope, ...part.slice })), h("span", { class: "small" }, part.dimensions)],
      write(part.before),
      write(part.after),
      differenceTag(part, write),
    ]);
    return rows.length > 0 && table([name, "Before", "After", "Change"], rows);
  }

  function oneOff({ order_id: id, noun, day: date, customer, product, quantity, lines }) {
    const goods = product && `${quantity ? `${number(quantity)} × ` : ""}${product}`;
    const facts = [day(date), customer, goods && lines > 1 ? `${goods} and ${counted(lines - 1, "more line")}` : goods];
    const request = id ? { order_id: id } : { date_from: date, date_to: date };
    const onclick = () => [closeModal(dialog), act("shell.open_view", { view: "orders", request })];
    return h(
      "div",
      { class: "note aside" },
      h("p", {}, h("strong", {}, `The ${noun}${id ? ` ${id}` : ""}: `), facts.filter(Boolean).join(" · ")),
      h("button", { onclick }, "Show in Orders"),
    );
  }

  function outOfStock(products) {
    if (!products.length) return null;
    const names = products
      .slice(0, NAMED_PRODUCTS)
      .map(({ name, on_order: onOrder }) => (onOrder ? `${name} (on order)` : name));
    if (products.length > names.length) names.push(`${products.length - names.length} more`);
    const wanted = products.filter(({ on_order: onOrder }) => !onOrder).map(({ product_id: id }) => id);
    const onclick = () => [closeModal(dialog), restock(wanted)];
    return h(
      "div",
      { class: "note warn aside" },
      h("p", {}, h("strong", {}, "Out of stock: "), names.join(", "), "."),
      wanted.length > 0 && h("button", { class: "primary", onclick }, `Restock ${counted(wanted.length, "product")}`),
    );
  }

  return async (question) => {
    const choices = await act("why.choices", { period: question.period, against: question.against });
    if (!choices) return;
    offer(metric, choices.metrics, question.metric ?? "revenue");
    offer(period, choices.periods, question.period);
    offer(against, choices.baselines, question.against ?? "");
    fill(answer, placeholder("", "Searching every dimension, and every pair of them…"));
    if (!dialog.open) showModal(root, dialog);
    await askAgain(question.scope ?? {}, question.focus);
  };
}
