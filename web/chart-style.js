/** Applies the theme to a chart's ECharts options. Tooltips are built as elements, so that data is never read as HTML. */

import { besideBars, fitted, LINE_HEIGHT, widthOf } from "./chart-labels.js";
import { isUnfinished, withUnfinished } from "./chart-unfinished.js";
import { barAmount, waterfall } from "./chart-waterfall.js";
import { h } from "./dom.js";
import { day, FORMATS, number, percent } from "./format.js";

/**
 * @typedef {import("./charts.js").Chart} Chart
 * @typedef {{width: number, height: number}} Size
 * @typedef {(token: string) => string} Colours
 */

const SERIES_COLOURS = 8;
// As in enclave/board/plots.py.
const OTHER = "All others";
const LEGEND_WIDTH = 170;
const SLANTED_WIDTH = 120;
const COMPACT = { notation: "compact", minimumFractionDigits: 0, maximumFractionDigits: 2 };

/**
 * @param {Chart} chart
 * @param {HTMLElement} element Its CSS variables give the colours.
 * @param {Size} size
 * @param {string} [title] Given for a PNG export, which also gets a margin and a background.
 */
export function styled(chart, element, size, title = undefined) {
  const style = getComputedStyle(element);
  const colour = (token) => style.getPropertyValue(`--${token}`).trim();
  const [margin, top] = title === undefined ? [2, 8] : [24, 64];
  const entries = (chart.type === "pie" ? chart.option.series[0]?.data : chart.option.series) ?? [];
  const hasLegend = entries.length > (chart.type === "pie" ? 0 : 1);
  const written = (name) => (chart.type === "pie" ? xLabel(chart, name) : name);
  const names = fitted(
    entries.map(({ name }) => written(name)),
    LEGEND_WIDTH,
  );
  const bottom = margin + (hasLegend ? legendHeight([...names.values()], size.width - 2 * margin) : 0);
  const plot = { width: size.width - 2 * margin, height: size.height - top - bottom };
  const draw = chart.type === "waterfall" ? waterfall : onAxes;
  const body = chart.type === "pie" ? pie(chart, colour, { top, bottom }) : draw(chart, colour, plot);
  const colours = palette(entries, colour);
  // An unfinished point is hollow, so its own colour does not say which series it is of.
  const dots = new Map(chart.unfinished ? entries.map(({ name }, place) => [name, colours[place]]) : []);
  return {
    animation: false,
    backgroundColor: title === undefined ? "transparent" : colour("surface"),
    color: colours,
    textStyle: { fontFamily: "Inter, system-ui, sans-serif", color: colour("muted") },
    title: title && {
      text: title,
      left: margin - 5,
      top: 18,
      textStyle: { color: colour("text"), fontWeight: 600, width: size.width - 2 * margin, overflow: "truncate" },
    },
    grid: {
      left: margin,
      right: margin + (["day", "week"].includes(chart.grain) ? 26 : 6),
      top,
      bottom,
      outerBoundsMode: "same",
      outerBoundsContain: "all",
    },
    legend: {
      show: hasLegend,
      padding: [2, 0],
      bottom: margin - 2,
      icon: "circle",
      itemWidth: 8,
      itemHeight: 8,
      itemGap: 8,
      itemStyle: { borderWidth: 0 },
      formatter: (name) => names.get(written(name)),
      textStyle: { color: colour("muted"), fontSize: 11 },
      inactiveColor: colour("border-strong"),
    },
    tooltip: {
      trigger: ["pie", "scatter"].includes(chart.type) ? "item" : "axis",
      axisPointer: { lineStyle: { color: colour("border-strong"), type: "solid" }, z: 1 },
      confine: true,
      className: "chart-tooltip",
      transitionDuration: 0,
      padding: [6, 10],
      backgroundColor: colour("surface"),
      borderColor: colour("border-strong"),
      textStyle: { color: colour("text"), fontSize: 12 },
      formatter: (points) => tooltip(chart, [points].flat(), dots),
    },
    ...body,
  };
}

/**
 * @param {Chart} chart
 * @param {string} x
 */
export function xLabel({ grain }, x) {
  if (!grain || !/^\d{4}-\d\d-\d\d$/.test(x)) return x;
  if (grain === "year") return x.slice(0, 4);
  if (grain === "quarter") return `Q${Math.ceil(Number(x.slice(5, 7)) / 3)} ${x.slice(0, 4)}`;
  return day(grain === "month" ? x.slice(0, 7) : x);
}

/**
 * The series' colours. "All others" is a pale grey, so that it does not stand out from the named series.
 * @param {{name: string}[]} entries
 * @param {Colours} colour
 */
function palette(entries, colour) {
  const token = (index) => (entries[index]?.name === OTHER ? "border-strong" : `series-${index + 1}`);
  return Array.from({ length: SERIES_COLOURS }, (_, index) => colour(token(index)));
}

/**
 * ECharts wraps a legend, but leaves no room for it.
 * @param {string[]} names
 * @param {number} width
 */
function legendHeight(names, width) {
  let [rows, used] = [1, 0];
  for (const name of names) {
    const needed = widthOf(name) + 23;
    if (used + needed > width) [rows, used] = [rows + 1, 0];
    used += needed;
  }
  return rows * 19 + 8;
}

/**
 * @param {Chart} chart
 * @param {Colours} colour
 * @param {Size} size
 */
function onAxes(chart, colour, size) {
  const { xAxis, series } = chart.option;
  const values = (format) => ({
    type: "value",
    splitNumber: 4,
    axisLine: { show: false },
    axisTick: { show: false },
    splitLine: { lineStyle: { color: colour("border") } },
    axisLabel: { color: colour("muted"), fontSize: 11, hideOverlap: true, formatter: (v) => format(v, COMPACT) },
  });
  const yAxis = values(FORMATS[chart.format]);
  if (chart.type === "scatter") {
    const mark = (point) => (chart.marked.includes(point.name) ? { ...point, ...markedPoint(colour) } : point);
    const clouds = series.map((cloud) => ({ ...cloud, data: cloud.data.map(mark) }));
    return { xAxis: { ...values(number), ...xAxis }, yAxis: { ...yAxis, scale: true }, series: clouds };
  }

  const labels = xAxis.data.map((x) => xLabel(chart, x));
  const room = (size.width - 60) / labels.length;
  const crowded = !chart.grain && labels.some((label) => widthOf(label) + 6 > room);
  // Names that do not fit under their bars read better beside them.
  const sideways = crowded && chart.type.endsWith("bar") && labels.length * 14 < size.height;
  const slanted = crowded && !sideways && chart.type.endsWith("bar");
  const beside = { ...size, height: size.height - 20 };
  const short = crowded && (sideways ? besideBars(labels, beside) : fitted(labels, SLANTED_WIDTH));
  const categories = {
    ...xAxis,
    inverse: sideways,
    boundaryGap: !["line", "area"].includes(chart.type) || labels.length < 3,
    axisLine: { lineStyle: { color: colour("border-strong") } },
    axisTick: { show: false },
    axisLabel: {
      color: (x) => colour(chart.marked.includes(x) ? "accent" : "muted"),
      fontSize: 11,
      hideOverlap: !sideways,
      formatter: (x) => (short ? short.get(x) : xLabel(chart, x)),
      ...(sideways && { interval: 0, lineHeight: LINE_HEIGHT }),
      ...(slanted && { rotate: 40 }),
    },
  };
  const drawn = withUnfinished(chart, palette(series, colour), colour("surface"));
  if (chart.marked.length) drawn.push(marks(chart, colour, sideways));
  return { xAxis: sideways ? yAxis : categories, yAxis: sideways ? categories : yAxis, series: drawn };
}

/** A band behind each marked x. It has no name, so the legend leaves it out. */
function marks(chart, colour, sideways) {
  return {
    type: "custom",
    silent: true,
    z: 1,
    clip: true,
    tooltip: { show: false },
    encode: sideways ? { y: 0, x: -1 } : { x: 0, y: -1 },
    data: chart.marked.map((x) => [chart.option.xAxis.data.indexOf(x)]),
    renderItem: ({ coordSys: { x, y, width, height } }, api) => {
      const along = sideways ? 1 : 0;
      const middle = api.coord(sideways ? [0, api.value(0)] : [api.value(0), 0])[along];
      const band = Math.min(Math.max(api.size([1, 1])[along], 4), 80);
      const shape = sideways
        ? { x, width, y: middle - band / 2, height: band }
        : { y, height, x: middle - band / 2, width: band };
      return { type: "rect", shape, style: { fill: colour("accent"), opacity: 0.2 } };
    },
  };
}

/** @param {Colours} colour */
function markedPoint(colour) {
  return { symbolSize: 13, itemStyle: { borderColor: colour("accent"), borderWidth: 3, opacity: 1 } };
}

function pie(chart, colour, box) {
  const mark = (slice) => (chart.marked.includes(slice.name) ? { ...slice, ...markedPoint(colour) } : slice);
  const series = chart.option.series.map((ring) => ({
    ...ring,
    ...box,
    data: ring.data.map(mark),
    itemStyle: { borderColor: colour("surface"), borderWidth: 2 },
    labelLine: { length: 6, length2: 6 },
    minShowLabelAngle: 8,
    label: {
      color: colour("muted"),
      fontSize: 11,
      overflow: "none",
      formatter: (slice) => percent(slice.percent / 100, { maximumFractionDigits: 0 }),
    },
  }));
  return { series };
}

function tooltip(chart, points, colours) {
  const shown = points.filter(({ value }) => ([value].flat().at(-1) ?? null) !== null);
  if (!shown.length) return "";
  const format = FORMATS[chart.format];
  const amount = ({ value, data }) =>
    chart.type === "waterfall" ? barAmount(chart, data) : format([value].flat().at(-1));
  const caption = ({ name, seriesName }) =>
    chart.type === "waterfall" ? "" : `${seriesName}${isUnfinished(chart, name, seriesName) ? ", in part" : ""}`;
  const lines = shown.map((point) => [colours.get(point.seriesName) ?? point.color, caption(point), amount(point)]);
  if (["stacked_bar", "area"].includes(chart.type) && shown.length > 1) {
    lines.push([null, "Total", format(shown.reduce((sum, { value }) => sum + [value].flat().at(-1), 0))]);
  }
  const line = ([dot, name, value]) =>
    h(
      "div",
      { class: "toolbar", style: "flex-wrap: nowrap" },
      name && h("span", { style: `color: ${dot ?? "transparent"}` }, "●"),
      name && h("span", { class: "spacer" }, name),
      h("span", { class: "number" }, value),
    );
  const heading = `${chart.grain === "week" ? "Week of " : ""}${xLabel(chart, shown[0].name)}`;
  return h("div", { style: "max-width: 280px; white-space: normal" }, h("strong", {}, heading), lines.map(line));
}
