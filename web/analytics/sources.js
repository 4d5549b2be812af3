/** The editor's three ways to say what a card shows. */

import { ask } from "../bridge.js";
import { fill, h, offer } from "../dom.js";
import { field } from "./forms.js";

/**
 * @typedef {object} Source
 * @property {import("../dom.js").Child} element
 * @property {(signal?: AbortSignal) => Promise<object>} define Its part of the card's definition.
 */

const LOOKS = {
  line: "Line",
  bar: "Bars",
  stacked_bar: "Stacked bars",
  area: "Area",
  pie: "Pie",
  scatter: "Scatter",
  table: "Table",
  kpi: "One number",
};
const FORMATS = { "": "Automatic", number: "Number", money: "Money", percent: "Percent (0.25 is 25%)" };
const FIRST_QUERY = "SELECT category, sum(revenue) AS revenue\nFROM orders\nGROUP BY ALL\nORDER BY revenue DESC";

const lookOf = ({ kind, chart_type }) => (kind === "chart" ? chart_type : kind);
const looks = (names) => names.map((name) => [name, LOOKS[name]]);
const titled = (entries) => entries.map(([name, { title }]) => [name, title]);

/** @returns {Source} */
export function guided({ measures, dimensions, recipe }, before) {
  const [measure, by, split, look] = ["measure", "by", "split", "look"].map((name) => h("select", { name }));
  const all = Object.entries(dimensions);
  offer(measure, titled(Object.entries(measures)), recipe?.measure);
  offer(by, [["", "Nothing: one total"], ...titled(all)], recipe?.by ?? "month");

  /** Offers only charts that do not mislead: no stack or pie of averages, and no line between regions. */
  function narrow(wantedSplit = split.value, wantedLook = look.value) {
    const along = dimensions[by.value];
    const splits = along && !along.key ? all.filter(([name, it]) => name !== by.value && !it.is_time && !it.key) : [];
    offer(split, [["", "Nothing"], ...titled(splits)], wantedSplit).disabled = !splits.length;
    const { adds_up } = measures[measure.value];
    const fitting = [
      along?.is_time && "line",
      "bar",
      split.value && adds_up && "stacked_bar",
      along?.is_time && (adds_up || !split.value) && "area",
      !along?.is_time && !along?.key && !split.value && adds_up && "pie",
      "table",
    ];
    offer(look, looks(along ? fitting.filter(Boolean) : ["kpi"]), wantedLook);
  }

  narrow(recipe?.split, recipe && lookOf(before));
  const fields = [field("Measure", measure), field("By", by), field("Split by", split), field("Show as", look)];
  return {
    element: h("div", { class: "fields", oninput: () => narrow() }, fields),
    async define(signal) {
      const chosen = { measure: measure.value, by: by.value, split: split.value };
      const drawn = shaped(look.value, measures[chosen.measure].format, chosen.by, [chosen.measure], chosen.split);
      return { ...drawn, ...(await ask("analytics.recipe", chosen, signal)) };
    },
  };
}

/** @returns {Source & {startFrom: (definition: object) => void}} */
export function handwritten(before) {
  const sql = h("textarea", { name: "sql", rows: 7, spellcheck: "false", oninput: () => (isEdited = true) });
  const [look, format, x, series] = ["look", "format", "x", "series"].map((name) => h("select", { name }));
  const ys = h("div", { class: "toolbar", role: "group", "aria-label": "Values" });
  const formatField = field("Format", format);
  const axes = [
    field("Along", x),
    field("Split by", series),
    h("div", { class: "field wide" }, h("span", { class: "small" }, "Values"), ys),
  ];
  let isEdited = false;
  /** The chosen columns, remembered while a half-typed query offers none. */
  let wanted;
  let offered;

  function startFrom(definition) {
    if (isEdited) return;
    sql.value = definition.sql ?? FIRST_QUERY;
    offer(look, looks(Object.keys(LOOKS)), definition.sql ? lookOf(definition) : "bar");
    offer(format, Object.entries(FORMATS), definition.format ?? "");
    [wanted, offered] = [{ x: definition.x, series: definition.series ?? "", y: definition.y ?? [] }, undefined];
  }

  function chosen() {
    return { x: x.value, series: series.value, y: [...ys.querySelectorAll(":checked")].map(({ value }) => value) };
  }

  function remember() {
    if (offered) wanted = chosen();
  }

  /** @param {{name: string, numeric: boolean}[]} columns */
  function offerColumns(columns) {
    if (JSON.stringify(columns) === offered) return;
    offered = JSON.stringify(columns);
    const names = columns.map(({ name }) => [name, name]);
    offer(x, names, wanted.x);
    offer(series, [["", "Nothing"], ...names], wanted.series);
    const numbers = columns.filter(({ numeric }) => numeric).map(({ name }) => name);
    const kept = numbers.filter((name) => wanted.y.includes(name));
    const ticked = kept.length ? kept : [numbers.find((name) => name !== x.value)];
    const box = (value) => h("input", { type: "checkbox", value, checked: ticked.includes(value) });
    fill(
      ys,
      numbers.map((name) => h("label", {}, box(name), name)),
    );
  }

  startFrom(before);
  const fields = [field("Show as", look), formatField, axes];
  return {
    element: [
      field("Query on orders, products, customers or offers", sql),
      h("div", { class: "fields", oninput: remember }, fields),
    ],
    startFrom,
    async define(signal) {
      for (const part of axes) part.hidden = ["kpi", "table"].includes(look.value);
      formatField.hidden = look.value === "table";
      offerColumns(await ask("analytics.columns", { sql: sql.value }, signal));
      const { x: along, y, series: split } = chosen();
      return { ...shaped(look.value, format.value || null, along, y, split), sql: sql.value };
    },
  };
}

/** @returns {Source} */
export function note(before) {
  const text = h("textarea", { name: "markdown", rows: 11, maxlength: 10_000 }, before.markdown);
  return { element: field("Text, in Markdown", text), define: async () => ({ kind: "note", markdown: text.value }) };
}

function shaped(look, format, x, y, series) {
  if (look === "table") return { kind: "table" };
  return look === "kpi" ? { kind: "kpi", format } : { kind: "chart", chart_type: look, format, x, y, series };
}
