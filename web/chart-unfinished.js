/** A period that the orders cover only in part is drawn as an outline, so that it is not mistaken for a fall. */

const amountOf = (point) => [point].flat().at(-1) ?? null;

/**
 * @param {import("./charts.js").Chart} chart
 * @param {string} x
 * @param {string} series
 */
export function isUnfinished({ unfinished = [] }, x, series) {
  return unfinished.some((place) => place.x === x && (place.series ?? series) === series);
}

/**
 * The chart's series. A line ends at its last whole period, and what is unfinished becomes a series of rings.
 * @param {import("./charts.js").Chart} chart
 * @param {string[]} colours Those of the series, in order.
 * @param {string} surface
 */
export function withUnfinished(chart, colours, surface) {
  const xs = chart.option.xAxis.data;
  const rings = [];
  const whole = chart.option.series.map((series, place) => {
    const isPart = xs.map((x) => isUnfinished(chart, x, series.name));
    if (!isPart.includes(true)) return series;
    const color = colours[place];
    if (series.type === "bar") {
      const itemStyle = { color: `${color}26`, borderColor: color, borderWidth: 1, borderType: "dashed" };
      return { ...series, data: series.data.map((value, n) => (isPart[n] ? { value, itemStyle } : value)) };
    }
    const only = (wanted) => series.data.map((point, n) => (isPart[n] === wanted ? point : [xs[n], null]));
    rings.push({
      type: "line",
      name: series.name,
      stack: series.stack && "unfinished",
      data: only(true),
      color,
      symbol: "circle",
      symbolSize: 8,
      showAllSymbol: true,
      lineStyle: { opacity: 0 },
      itemStyle: { color: surface, borderColor: color, borderWidth: 2 },
      z: 4,
    });
    const data = only(false);
    const isLone = data.filter((point) => amountOf(point) !== null).length === 1;
    return { ...series, data, showSymbol: series.showSymbol || isLone };
  });
  return [...whole, ...rings];
}
