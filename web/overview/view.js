/** The first screen: what needs attention, a period's figures, and the stockroom. */

import { act } from "../bridge.js";
import { loadLibrary } from "../charts.js";
import { fill, h, placeholder } from "../dom.js";
import { day, shop } from "../format.js";
import { attentionCard } from "./attention.js";
import { explanationDialog } from "./explanation.js";
import { periodPicker } from "./period.js";
import { drawTrend, keyFigures, moverCards } from "./sales.js";
import { loader } from "./section.js";
import { importButton, stockCards } from "./stock.js";

const PROMISE = "AI agents can investigate this shop. They get answers, never rows, and every change waits for you.";
const DEMO = "This is a demo shop with a problem to find: start with “See why”.";

/** @type {import("../app.js").Mount} */
export function mount(root) {
  const waiting = (text) => h("p", { class: "muted waiting", role: "status" }, text);
  const explain = (question) => openExplanation({ ...picker.chosen, ...question });
  const picker = periodPicker(loadPeriod);
  const attention = attentionCard(explain);
  const [asOf, intro, start] = [h("span", { class: "small" }), h("p", { class: "muted" }), h("div")];
  const kpis = h("section", { class: "kpis", "aria-label": "Key figures" }, waiting("Adding up…"));
  const trend = h("section", { class: "card trend" }, waiting("Drawing…"));
  const [movers, stockroom] = [h("div", { class: "pair movers" }), h("div", { class: "pair stockroom" })];
  picker.element.append(
    h("span", { class: "spacer" }),
    h("button", { onclick: () => explain({}) }, "Explain a change…"),
  );
  const sales = h("div", { class: "sales", hidden: true }, h("div", {}, picker.element, kpis), trend, movers);
  const top = h("div", { class: "toolbar" }, h("h1", {}, "Overview"), asOf);
  fill(root, h("header", {}, top, intro), attention.element, start, sales, stockroom);
  const openExplanation = explanationDialog(root);
  let chartKind = "years";

  const loadShop = loader(start, "overview.shop", (found) => {
    const hasOrders = "newest" in found;
    sales.hidden = !hasOrders;
    fill(asOf, hasOrders && `Orders up to ${day(found.newest)}`);
    fill(intro, shop.is_demo ? `${PROMISE} ${DEMO}` : !hasOrders && PROMISE);
    fill(start, !hasOrders && h("div", { class: "card" }, noOrders(found.is_connected)));
    if (hasOrders) picker.offer(found);
    return hasOrders && loadPeriod();
  });
  const loadKpis = loader(kpis, "overview.kpis", (found) => {
    picker.follow(found);
    fill(kpis, keyFigures(found, explain));
  });
  const loadTrend = loader(trend, "overview.trend", (found) => drawTrend(trend, found, explain, showChart));
  const loadMovers = loader(movers, "overview.movers", (found) => fill(movers, moverCards(found, explain)));
  const loadStock = loader(stockroom, "overview.stock", (stock) => {
    attention.show("stock", stock.alerts);
    fill(stockroom, stockCards(stock));
  });
  const loadNews = loader(attention.status, "overview.news", ({ judged, alerts }) => {
    const calm = judged ? "Nothing needs your attention." : "There are too few orders yet to tell what is usual.";
    attention.show("news", alerts, sales.hidden ? null : calm);
  });

  function showChart(kind) {
    chartKind = kind;
    return loadTrend({ period: picker.chosen.period, kind });
  }

  async function loadPeriod() {
    await Promise.all([loadKpis({ ...picker.chosen }), showChart(chartKind)]);
    loadMovers({ ...picker.chosen });
  }

  /** Resolves once the sales are drawn. The slower searches start only then, so that they cannot delay the sales. */
  async function loadAll() {
    await loadShop();
    loadStock();
    loadNews();
  }

  const drawn = loadAll();
  loadLibrary();
  return {
    drawn,
    changed(topics) {
      if (topics.has("orders") || topics.has("settings")) return void loadAll();
      if (topics.has("connections") && sales.hidden) loadShop();
      if (topics.has("products")) loadStock();
      if (topics.has("products") && !sales.hidden) loadMovers({ ...picker.chosen });
    },
  };
}

/** @param {boolean} isConnected */
function noOrders(isConnected) {
  if (isConnected) return placeholder("Waiting for orders", "Your shop is connected. Its orders will appear here.");
  const advice = "Connect Shopify or WooCommerce, or import any shop's order export. It all stays on this computer.";
  const connect = h("button", { class: "primary", onclick: () => act("shell.start_connecting") }, "Connect your shop…");
  return placeholder("No orders yet", advice, connect, importButton("Import orders…"));
}
