/** The sections about the chosen period: its key figures, the chart, and the risers and fallers. */

import { drawChart } from "../charts.js";
import { fill, h, placeholder } from "../dom.js";
import { changeTag, differenceTag, figure, tableFigures } from "./figures.js";
import { heading, link, table } from "./section.js";

/** @typedef {(question: Partial<import("./explanation.js").Question>) => unknown} Explain */

/**
 * @param {any} kpis The result of overview.kpis.
 * @param {Explain} explain
 */
export function keyFigures({ title, figures }, explain) {
  const tiles = figures.map(({ title: name, metric, format, value, before, change }) =>
    h(
      "button",
      {
        class: "card kpi",
        title: change && `It was ${figure(before, format)}. Click to see why it changed.`,
        onclick: () => explain({ metric }),
      },
      h("span", { class: "small" }, name),
      h("strong", {}, figure(value, format)),
      change && changeTag(change),
    ),
  );
  const lacksCosts = !figures.some(({ metric }) => metric === "margin");
  const caption = `${title}${lacksCosts ? " Import a product file with costs to see the margin too." : ""}`;
  return [h("p", { class: "small" }, caption), h("div", { class: "tiles" }, tiles)];
}

/**
 * @param {HTMLElement} section
 * @param {any} trend The result of overview.trend.
 * @param {Explain} explain
 * @param {(kind: string) => unknown} showOther
 */
export function drawTrend(section, { kind, title, chart, questions, whole, has_years: hasYears }, explain, showOther) {
  const plot = h("div", { class: "plot" });
  const [other, words] = kind === "years" ? ["parts", "Show the last 13 months"] : ["years", "Show against last year"];
  const remarks = [...chart.remarks, "Click a point to see why it moved."].join(" ");
  fill(
    section,
    heading(title, hasYears && h("button", { class: "quiet small", onclick: () => showOther(other) }, words)),
    plot,
    h("p", { class: "small" }, remarks),
  );
  return drawChart(plot, chart, {
    label: title,
    onPick({ x, series }) {
      const question = (Object.hasOwn(questions, series) ? questions[series] : whole)[x];
      if (question) explain({ against: null, ...question });
    },
  });
}

/**
 * @param {any} movers The result of overview.movers.
 * @param {Explain} explain
 */
export function moverCards({ risers, fallers }, explain) {
  if (!risers.length && !fallers.length) return null;
  const write = tableFigures(
    [...risers, ...fallers].flatMap(({ after, difference }) => [after, difference]),
    "money",
  );
  const row = ({ title, scope, after, difference }) => [
    link(title, () => explain({ scope })),
    write(after),
    differenceTag({ difference, bad: difference < 0 }, write),
  ];
  const card = (title, products, none) =>
    h(
      "section",
      { class: "card" },
      heading(title),
      products.length ? table(["Product", "Revenue", "Change"], products.map(row)) : placeholder("", none),
    );
  return [card("Risers", risers, "No product rose."), card("Fallers", fallers, "No product fell.")];
}
