/** "Why did it change?": a question, and its answer as waterfalls. No model is involved. */

import { act } from "../bridge.js";
import { drawChart } from "../charts.js";
import { fill, h, placeholder } from "../dom.js";
import { counted } from "../format.js";
import { closeModal, showModal } from "../modal.js";
import { changeTag, figure, metricTitle } from "./figures.js";
import { link, loader, table } from "./section.js";
import { restock } from "./stock.js";

/**
 * @typedef {Record<string, string | null>} Slice
 * @typedef {{period: string, metric?: string, scope?: Slice, focus?: Slice}} Question
 */

const NAMED_PRODUCTS = 6;

/**
 * @param {HTMLElement} root
 * @returns {(question: Question) => Promise<void>} Opens the dialog on a question.
 */
export function explanationDialog(root) {
  const metric = h("select", { name: "metric" });
  const period = h("input", { name: "period", list: "overview-periods", required: true });
  const baseline = h("input", { name: "baseline", list: "overview-periods", placeholder: "The one before" });
  const periods = h("datalist", { id: "overview-periods" });
  const answer = h("div", { class: "answer", "aria-live": "polite" });
  const load = loader(answer, "overview.explain", draw);
  /** @type {Slice} */
  let scope = {};

  const field = (title, control) => h("label", {}, h("span", { class: "small" }, title), control);
  const form = h(
    "form",
    { onsubmit: (event) => [event.preventDefault(), askAgain()] },
    [field("Figure", metric), field("Period", period), field("Compared with", baseline), periods],
    h("button", { type: "submit" }, "Explain"),
  );
  const close = h("button", { class: "quiet", autofocus: true, onclick: () => closeModal(dialog) }, "Close");
  const title = h("h2", { id: "overview-why" }, "Why did it change?");
  const dialog = h(
    "dialog",
    { class: "explanation", "aria-labelledby": title.id },
    h("div", { class: "toolbar" }, title, h("span", { class: "spacer" }), close),
    form,
    answer,
  );
  metric.addEventListener("change", () => askAgain());
  root.append(dialog);

  function askAgain(inside = scope, focus = undefined) {
    scope = inside;
    return load({ period: period.value, baseline: baseline.value.trim() || null, metric: metric.value, scope, focus });
  }

  function draw(found) {
    const upTo = (count) => Object.fromEntries(found.scope.slice(0, count).map((test) => [test.dimension, test.value]));
    scope = upTo(found.scope.length);
    const steps = ["Whole shop", ...found.scope.map((test) => test.title)];
    const trail = steps.map((step, n) =>
      n < found.scope.length ? [link(step, () => askAgain(upTo(n))), " › "] : step,
    );
    const plots = [
      found.causes.length > 0 && ["Where it changed", found.where],
      ["How: units sold, their prices, and the mix of products", found.how],
    ].filter(Boolean);
    const canvases = plots.map(() => h("div", { class: "plot" }));
    fill(
      answer,
      h("div", {}, h("nav", { class: "small" }, trail), h("h3", {}, found.headline), h("p", {}, found.verdict)),
      outOfStock(found.out_of_stock),
      h(
        "div",
        { class: "plots" },
        plots.map(([name], n) => h("figure", {}, h("figcaption", { class: "small" }, name), canvases[n])),
      ),
      found.causes.length > 0 && causes(found),
      h("p", { class: "small" }, found.periods),
    );
    for (const [n, [label, chart]] of plots.entries()) drawChart(canvases[n], chart, { label });
  }

  function causes({ causes: found, format }) {
    const rows = found.map((cause) => [
      link(cause.title, () => askAgain({ ...scope, ...cause.slice })),
      figure(cause.before, format),
      figure(cause.after, format),
      changeTag(cause),
    ]);
    return table(["Cause (click to look inside)", "Before", "After", "Change"], rows);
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
      { class: "note warn out-of-stock" },
      h("p", {}, h("strong", {}, "Out of stock: "), names.join(", "), "."),
      wanted.length > 0 && h("button", { class: "primary", onclick }, `Restock ${counted(wanted.length, "product")}`),
    );
  }

  return async (question) => {
    const choices = await act("overview.choices");
    if (!choices) return;
    fill(
      metric,
      choices.metrics.map((name) => h("option", { value: name }, metricTitle(name))),
    );
    fill(
      periods,
      choices.periods.map(({ name, title }) => h("option", { value: name }, title)),
    );
    [metric.value, period.value, baseline.value] = [question.metric ?? "revenue", question.period, ""];
    fill(answer, placeholder("", "Searching every dimension, and every pair of them…"));
    if (!dialog.open) showModal(root, dialog);
    await askAgain(question.scope ?? {}, question.focus);
  };
}
