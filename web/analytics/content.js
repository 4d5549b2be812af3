/** The inside of a card, on the board, in the editor's preview and on paper. */

import { drawChart } from "../charts.js";
import { fill, h } from "../dom.js";
import { day, FORMATS, percent } from "../format.js";

const CELLS = { ...FORMATS, day, month: (iso) => day(iso.slice(0, 7)), text: String, label: String };
const LONGEST_UNBROKEN = 40;

/** @typedef {{where: string, period: string}} Scope Which orders a board's cards count. */

/**
 * @param {import("./view.js").Board} board
 * @returns {Scope}
 */
export function scopeOf({ filter, period }) {
  return { where: filter, period };
}

/**
 * What was drawn before stays, dimmed, so that the board does not jump.
 * @param {HTMLElement} body
 */
export function showWaiting(body) {
  body.ariaBusy = "true";
  if (!body.firstChild) fill(body, h("p", { class: "muted blank" }, "Loading…"));
}

/**
 * @param {HTMLElement} body
 * @param {string} problem
 * @param {...HTMLElement} actions
 */
export function showProblem(body, problem, ...actions) {
  const words = [h("strong", { class: "bad" }, "This card cannot be shown"), h("p", { class: "muted" }, problem)];
  fill(body, h("div", { class: "problem", role: "status" }, words, h("div", { class: "toolbar" }, actions)));
  body.ariaBusy = "false";
}

/**
 * @param {HTMLElement} body
 * @param {any} drawing From enclave/board/drawing.py.
 * @param {string} title
 * @param {Scope} scope
 */
export async function showDrawing(body, drawing, title, scope) {
  const plot = drawing.chart && (body.querySelector(".plot") ?? h("div", { class: "plot" }));
  const content =
    plot ??
    (drawing.kpi && kpi(drawing.kpi)) ??
    (drawing.table && table(drawing.table, title)) ??
    (drawing.note && h("div", { class: "prose" }, drawing.note.map(prose))) ??
    h("p", { class: "muted blank" }, nothingIn(scope));
  fill(body, content, drawing.remarks.length > 0 && h("p", { class: "small remarks" }, drawing.remarks.join(" ")));
  if (plot) await drawChart(plot, drawing.chart, { label: title });
  body.ariaBusy = "false";
}

/** @param {Scope} scope */
function nothingIn({ where, period }) {
  if (where) return "No rows match the filter.";
  return period ? "None in this period." : "No rows.";
}

function written(value, format) {
  return value === null ? "—" : CELLS[format](value);
}

function kpi({ value, format, previous, change, caption }) {
  const figure = written(value, format);
  const since = previous !== null && `from ${written(previous, format)}`;
  // Whether up is good depends on the query, so the change has no colour.
  const tag = change !== null && h("span", { class: "tag" }, percent(change, { signDisplay: "exceptZero" }));
  return [
    h("p", { class: "figure", style: `--letters: ${figure.length}` }, figure),
    (since || caption) && h("p", { class: "small" }, tag, tag && " ", [since, caption].filter(Boolean).join(" · ")),
  ];
}

function table({ columns, rows }, title) {
  const kinds = columns.map(({ format }) => (format in FORMATS ? "number" : format));
  const heading = ({ name }, place) => h("th", { class: kinds[place], scope: "col" }, name.replaceAll("_", " "));
  const cell = (value, place) => {
    const text = written(value, columns[place].format);
    return h("td", { class: text.length > LONGEST_UNBROKEN ? "long" : kinds[place] }, text);
  };
  const lines = rows.map((row) => h("tr", {}, row.map(cell)));
  const whole = h("table", {}, h("thead", {}, h("tr", {}, columns.map(heading))), h("tbody", {}, lines));
  return h("div", { class: "rows", tabindex: 0, role: "region", "aria-label": title }, whole);
}

function prose(node) {
  return typeof node === "string" ? node : h(node.tag, { start: node.start }, node.children.map(prose));
}
