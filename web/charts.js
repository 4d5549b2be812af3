/** Draws the charts that enclave/board/charts.py describes, and keeps each fitted to its element and to the theme. */

import { on } from "./bridge.js";
import { styled, xLabel } from "./chart-style.js";

/**
 * @typedef {object} Chart
 * @property {"bar" | "stacked_bar" | "line" | "area" | "scatter" | "pie" | "waterfall"} type
 * @property {any} option
 * @property {"number" | "money" | "percent"} format
 * @property {"day" | "week" | "month" | "quarter" | "year" | null} grain
 * @property {string[]} marked
 * @property {string[]} remarks
 * @property {{x: string, series: string | null}[]} [unfinished] The points whose period is covered only in part.
 *
 * @typedef {object} Pick
 * @property {string} x On an axis of time, the period's first day.
 * @property {number} index Its place on the axis.
 * @property {string | null} series Null when the whole x was picked, as from the keyboard.
 *
 * @typedef {object} Settings
 * @property {string} [label] What a screen reader calls the chart.
 * @property {(pick: Pick) => void} [onPick] A click on a point, or Enter after the arrow keys.
 */

const PICTURE = { width: 960, height: 540 };
// SVG prints sharply, but has an element for each point.
const MOST_SVG_POINTS = 2000;

/** @type {Map<HTMLElement, Drawing>} */
const drawings = new Map();
const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) drawings.get(target)?.render();
});
let library;

// In a microtask, since the page's own listener has yet to apply the new colours.
on("theme", () =>
  queueMicrotask(() => {
    for (const drawing of drawings.values()) drawing.render();
  }),
);

/**
 * The element needs a height of its own. Drawing into it again replaces its chart.
 * @param {HTMLElement} element
 * @param {Chart} chart
 * @param {Settings} [settings]
 */
export async function drawChart(element, chart, settings = {}) {
  await loadLibrary();
  for (const [other, drawing] of drawings) if (other !== element && !other.isConnected) drawing.dispose();
  if (!drawings.has(element)) drawings.set(element, new Drawing(element));
  drawings.get(element).show(chart, settings);
}

/**
 * @param {Chart} chart
 * @param {string} title
 * @returns {Promise<string>} A PNG file, in base64.
 */
export async function chartPicture(chart, title) {
  await loadLibrary();
  const instance = echarts.init(document.createElement("div"), null, { ...PICTURE, devicePixelRatio: 2 });
  instance.setOption(styled(chart, document.body, PICTURE, title));
  const address = instance.getDataURL({ type: "png", pixelRatio: 2 });
  instance.dispose();
  return address.slice(address.indexOf(",") + 1);
}

/** ECharts is a megabyte of script, so a view may start on it while it waits for its data. */
export function loadLibrary() {
  library ??= Promise.all([
    document.fonts.load("12px Inter"),
    new Promise((onload, onerror) => {
      const src = "vendor/echarts/echarts.min.js";
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    }),
  ]);
  return library;
}

class Drawing {
  #instance;
  #renderer;
  /** The x that the arrow keys are on. */
  #index = -1;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    Object.assign(element, { role: "img", tabIndex: 0, onkeydown: (event) => this.#onKey(event) });
    element.onblur = () => this.#instance?.dispatchAction({ type: "hideTip" });
    sizes.observe(element);
  }

  /**
   * @param {Chart} chart
   * @param {Settings} settings
   */
  show(chart, settings) {
    Object.assign(this, { chart, settings });
    this.element.ariaLabel = settings.label ?? "Chart";
    this.#index = -1;
    this.render();
  }

  render() {
    const size = { width: this.element.clientWidth, height: this.element.clientHeight };
    if (!size.width || !size.height) return;
    const points = this.chart.option.series.reduce((count, { data }) => count + data.length, 0);
    const renderer = points > MOST_SVG_POINTS ? "canvas" : "svg";
    if (renderer !== this.#renderer) {
      this.#instance?.dispose();
      this.#renderer = renderer;
      this.#instance = echarts.init(this.element, null, { renderer, ...size });
      this.#instance.on("click", ({ name, dataIndex, seriesName, seriesType, componentType }) => {
        if (componentType === "series" && seriesType !== "line") this.#pick(name, dataIndex, seriesName);
      });
      this.#instance.getZr().on("click", ({ offsetX, offsetY }) => this.#pickNearestLine([offsetX, offsetY]));
    }
    const option = styled(this.chart, this.element, size);
    for (const series of option.series) series.cursor = this.settings.onPick ? "pointer" : "default";
    this.#instance.resize(size);
    this.#instance.setOption(option, { notMerge: true });
  }

  dispose() {
    sizes.unobserve(this.element);
    drawings.delete(this.element);
    this.#instance?.dispose();
  }

  get #xs() {
    return this.chart.option.xAxis?.data ?? this.chart.option.series[0]?.data.map(({ name }) => name) ?? [];
  }

  #pick(x, index, series) {
    this.settings.onPick?.({ x, index, series });
  }

  /** A line is too thin to hit, so a click anywhere picks the point nearest to it. */
  #pickNearestLine(pixel) {
    const { type, option } = this.chart;
    if (!["line", "area"].includes(type) || !this.#instance.containPixel("grid", pixel)) return;
    const [index, value] = this.#instance.convertFromPixel("grid", pixel);
    let below = 0;
    const distances = option.series.map(({ data }) => {
      const own = data[index]?.[1] ?? Infinity;
      if (type === "line") return Math.abs(own - value);
      below += own;
      return Math.max(below - own - value, value - below, 0);
    });
    const nearest = option.series[distances.indexOf(Math.min(...distances))];
    if (nearest && this.#xs[index] !== undefined) this.#pick(this.#xs[index], index, nearest.name);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const xs = this.#xs;
    if (event.key === "Enter" && this.#index >= 0) this.#pick(xs[this.#index], this.#index, null);
    const last = xs.length - 1;
    const to = { ArrowRight: this.#index + 1, ArrowLeft: this.#index < 0 ? last : this.#index - 1, Home: 0, End: last };
    if (!(event.key in to) || event.altKey || event.shiftKey || last < 0) return;
    event.preventDefault();
    this.#index = Math.min(Math.max(to[event.key], 0), last);
    const seriesIndex = this.chart.option.series.findIndex(({ data }) => [data[this.#index]].flat().at(-1) !== null);
    this.#instance?.dispatchAction({ type: "showTip", seriesIndex: Math.max(seriesIndex, 0), dataIndex: this.#index });
    this.element.ariaLabel = `${this.settings.label ?? "Chart"}: ${xLabel(this.chart, xs[this.#index])}`;
  }
}
