/** A waterfall lies on its side, with its names on the left and its amounts on the right, so that both have room. */

import { besideBars, LINE_HEIGHT } from "./chart-labels.js";
import { FORMATS } from "./format.js";

const SHORT = { notation: "compact", maximumSignificantDigits: 3 };
const FILLS = { total: "series-7", good: "series-3", bad: "series-6" };

/**
 * @param {import("./charts.js").Chart} chart
 * @param {import("./chart-style.js").Colours} colour
 * @param {import("./chart-style.js").Size} size
 */
export function waterfall(chart, colour, size) {
  const [series] = chart.option.series;
  const names = chart.option.xAxis.data;
  const labels = besideBars(names, size);
  const column = (token, formatter) => ({
    type: "category",
    data: names,
    inverse: true,
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { interval: 0, fontSize: 11, lineHeight: LINE_HEIGHT, color: colour(token), formatter },
  });
  const amounts = column("text", (_, place) => barAmount(chart, series.data[place], SHORT));
  const levels = series.data.flatMap(({ value }) => value.slice(1));
  return {
    xAxis: { type: "value", show: false, min: Math.min(...levels), max: Math.max(...levels) },
    yAxis: [column("muted", (name) => labels.get(name)), { ...amounts, axisPointer: { show: false } }],
    series: [{ ...series, encode: { y: 0, x: [1, 2] }, renderItem: bar(series.data, colour) }],
  };
}

/**
 * @param {import("./charts.js").Chart} chart
 * @param {{value: number[], role: string}} bar
 * @param {Intl.NumberFormatOptions} [options]
 */
export function barAmount(chart, { value: [, from, to], role }, options = {}) {
  return FORMATS[chart.format](to - from, { ...options, ...(role !== "total" && { signDisplay: "exceptZero" }) });
}

function bar(bars, colour) {
  return ({ dataIndex }, api) => {
    const { value, role } = bars[dataIndex];
    const [[from, y], [to]] = value.slice(1).map((level) => api.coord([level, dataIndex]));
    const height = Math.min(api.size([0, 1])[1] * 0.66, 28);
    return {
      type: "rect",
      shape: { x: Math.min(from, to), y: y - height / 2, width: Math.max(Math.abs(to - from), 1), height },
      style: { fill: colour(FILLS[role]) },
    };
  };
}
