/** The embedded page: it shows the view that the window asks for, and keeps that view current. */

import { ask, connect, on } from "./bridge.js";
import { loadLibrary } from "./charts.js";
import { shop } from "./format.js";
import { offerTools } from "./webmcp.js";

/**
 * @typedef {object} View
 * @property {(topics: Set<string>) => void} [changed] Commits since it was last told. Hidden views are told when shown.
 * @property {(request: object) => void} [request] What came with `shell.open_view`.
 * @property {Promise<unknown>} [drawn] Settles when its first figures are on the screen.
 *
 * @callback Mount Draws a view for the first time.
 * @param {HTMLElement} root
 * @returns {View}
 */

const roots = [...document.querySelectorAll("main")];
/** @type {Map<string, {view: Promise<View>, missed: Set<string>}>} */
const mounted = new Map();
/** @type {Map<string, number>} How far each view was scrolled. */
const places = new Map();
let shown;

/** @param {{view: string, request: object | null}} wanted */
async function show({ view: name, request }) {
  places.set(shown, scrollY);
  shown = name;
  for (const root of roots) root.hidden = root.id !== name;
  scrollTo(0, places.get(name) ?? 0);
  const root = roots.find(({ hidden }) => !hidden);
  if (!root) return;
  if (!mounted.has(name)) {
    mounted.set(name, { view: import(`./${name}/view.js`).then(({ mount }) => mount(root)), missed: new Set() });
  }
  await catchUp();
  if (request) (await mounted.get(name).view).request?.(request);
}

async function catchUp() {
  const entry = mounted.get(shown);
  if (!entry?.missed.size) return;
  const topics = entry.missed;
  entry.missed = new Set();
  (await entry.view).changed?.(topics);
}

// The window is still opening the shop, so there is time to load the first view.
import("./overview/view.js");
loadLibrary();
await connect(qt.webChannelTransport);
on("theme", (css) => {
  document.getElementById("theme").textContent = css;
});
on("changed", ({ topics, shop: profile }) => {
  Object.assign(shop, profile);
  for (const { missed } of mounted.values()) for (const topic of topics) missed.add(topic);
  catchUp();
});
on("view", (wanted) => shop.name && show(wanted));
const state = await ask("shell.state");
Object.assign(shop, state.shop);
await show(state);
// Python takes a while to load the tools, which would hold up the first view.
await Promise.allSettled([mounted.get(state.view)?.view.then(({ drawn }) => drawn)]);
await offerTools();
