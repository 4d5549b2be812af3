/** The first screen: what needs attention, the newest figures, and the stockroom. */

import { drawChart, loadLibrary } from "../charts.js";
import { fill, h, placeholder } from "../dom.js";
import { day, shop } from "../format.js";
import { explanationDialog } from "./explanation.js";
import { changeTag, figure, metricTitle } from "./figures.js";
import { heading, loader } from "./section.js";
import { importButton, stockAlert, stockCards } from "./stock.js";

const PROMISE = "AI agents can investigate this shop. They get answers, never rows, and every change waits for you.";

/** @type {import("../app.js").Mount} */
export function mount(root) {
  const waiting = (text) => h("p", { class: "muted waiting", role: "status" }, text);
  const asOf = h("span", { class: "small" });
  const byHand = h("button", { hidden: true, onclick: () => explain({ period: newest }) }, "Explain a change…");
  const salesAlerts = h("div", {}, waiting("Looking for anything unusual in the sales…"));
  const stockAlerts = h("div");
  const attention = h("section", { class: "card attention" }, heading("Needs attention"), salesAlerts, stockAlerts);
  const kpis = h("section", { class: "kpis", "aria-label": "Key figures" }, waiting("Adding up…"));
  const trend = h("section", { class: "card trend" }, waiting("Drawing…"));
  const stockroom = h("div", { class: "stockroom" });
  const top = h("div", { class: "toolbar" }, h("h1", {}, "Overview"), asOf, h("span", { class: "spacer" }), byHand);
  const intro = h("p", { class: "muted" });
  fill(root, h("header", {}, top, intro), attention, kpis, trend, stockroom);
  const explain = explanationDialog(root);
  let newest;

  const loadKpis = loader(kpis, "overview.kpis", (found) => {
    newest = found?.period;
    byHand.hidden = !found;
    salesAlerts.hidden = !found;
    fill(asOf, found && `Orders up to ${day(found.newest)}`);
    fill(intro, PROMISE, shop.is_demo && " This is a demo shop with one problem in it: start with “See why”.");
    fill(kpis, found ? keyFigures(found, explain) : noOrders());
  });
  const loadTrend = loader(trend, "overview.trend", (found) => {
    trend.hidden = !found;
    return found && drawTrend(trend, found, explain);
  });
  const loadStock = loader(stockroom, "overview.stock", (stock) => {
    const alert = stockAlert(stock);
    fill(stockAlerts, alert && alertRow(alert));
    fill(stockroom, stockCards(stock));
  });
  const loadAlerts = loader(salesAlerts, "overview.alerts", ({ judged, alerts }) => {
    const rows = alerts.map(({ title, actual, expected, question }) =>
      alertRow({
        title,
        detail: `${figure(actual, "money")}, where about ${figure(expected, "money")} was expected`,
        tone: actual < expected ? "bad" : "good",
        action: "See why",
        open: () => explain(question),
      }),
    );
    const calm = judged
      ? "Nothing in the recent sales stands out."
      : "There are too few orders yet to tell what is usual.";
    fill(salesAlerts, rows.length ? rows : h("p", { class: "calm muted" }, h("span", { class: "dot" }), calm));
  });

  async function loadAll() {
    // The slower searches wait, so that they never hold up the first drawing.
    await Promise.all([loadKpis(), loadTrend()]);
    await Promise.all([loadStock(), loadAlerts()]);
  }

  loadAll();
  loadLibrary();
  return {
    changed(topics) {
      if (topics.has("orders") || topics.has("settings")) loadAll();
      else if (topics.has("products")) loadStock();
    },
  };
}

/** @param {{title: string, detail: string, tone: string, action: string, open: () => unknown}} alert */
function alertRow({ title, detail, tone, action, open }) {
  return h(
    "button",
    { class: "alert", onclick: open },
    h("span", { class: `dot ${tone}` }),
    h("span", { class: "words" }, h("strong", {}, title), h("span", { class: "small" }, detail)),
    h("span", { class: "action" }, action),
  );
}

function keyFigures({ period, title, figures }, explain) {
  const tiles = figures.map((kpi) =>
    h(
      "button",
      { class: "card kpi", title: "See why it changed", onclick: () => explain({ period, metric: kpi.metric }) },
      h("span", { class: "small" }, metricTitle(kpi.metric)),
      h("strong", {}, figure(kpi.value, kpi.format)),
      changeTag(kpi),
    ),
  );
  const lacksCosts = !figures.some(({ metric }) => metric === "margin");
  const caption = `${title}.${lacksCosts ? " Import a product file with costs to see the margin too." : ""}`;
  return [h("p", { class: "small" }, caption), h("div", { class: "tiles" }, tiles)];
}

function noOrders() {
  const advice = "Import your shop's order export, as CSV or Excel. It stays on this computer.";
  const button = importButton("Import orders…");
  button.classList.add("primary");
  return h("div", { class: "card" }, placeholder("No orders yet", advice, button));
}

function drawTrend(section, { title, chart, periods, scopes }, explain) {
  const plot = h("div", { class: "plot" });
  const remarks = chart.remarks.map((remark) => h("p", { class: "small" }, remark));
  fill(section, heading(title, h("span", { class: "small" }, "Click a point to see why it moved")), plot, remarks);
  return drawChart(plot, chart, {
    label: title,
    onPick: ({ x, series }) =>
      explain({ period: periods[x], scope: Object.hasOwn(scopes, series) ? scopes[series] : {} }),
  });
}
