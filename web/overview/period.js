/** Chooses the Overview's period, and what it is compared with. */

import { h } from "../dom.js";
import { menu } from "../menu.js";

/** @typedef {{period: string, against: string | null}} Comparison */

const BASELINES = [
  [null, "The period before"],
  ["last-year", "A year earlier"],
];
const RANGE = "Choose days…";

/** @param {() => unknown} changed */
export function periodPicker(changed) {
  /** @type {Comparison} */
  const chosen = { period: "", against: null };
  /** @type {{name: string, title: string}[]} */
  let periods = [];
  let isOperatorsChoice = false;
  const periodButton = h("button", { class: "opens", title: "Period" });
  const againstButton = h("button", { class: "opens", title: "Compared with" });
  const [first, last] = ["First day", "Last day"].map((name) =>
    h("input", { type: "date", "aria-label": name, required: true, onchange: chooseRange }),
  );
  const range = h("span", { class: "toolbar", hidden: true }, first, h("span", { class: "muted" }, "to"), last);
  const element = h(
    "div",
    { class: "toolbar period" },
    menu(periodButton, () => [
      ...periods.map(({ name, title }) => [title, () => choose({ period: name })]),
      [RANGE, chooseRange],
    ]),
    range,
    h("span", { class: "muted" }, "against"),
    menu(againstButton, () => BASELINES.map(([against, title]) => [title, () => choose({ against })])),
  );

  function choose(change) {
    Object.assign(chosen, change);
    isOperatorsChoice = true;
    draw();
    changed();
  }

  function chooseRange() {
    if (first.validity.valid && last.validity.valid) choose({ period: [first.value, last.value].sort().join("..") });
  }

  function draw() {
    const title = periods.find(({ name }) => name === chosen.period)?.title;
    periodButton.textContent = title ?? "Chosen days";
    range.hidden = Boolean(title);
    againstButton.textContent = BASELINES.find(([against]) => against === chosen.against)[1];
  }

  return {
    element,
    chosen,
    /** @param {{periods: {name: string, title: string}[], period: string, first: string, newest: string}} shop */
    offer(shop) {
      periods = shop.periods;
      const isGone = !chosen.period.includes("..") && !periods.some(({ name }) => name === chosen.period);
      if (isGone || !isOperatorsChoice) chosen.period = shop.period;
      for (const day of [first, last]) Object.assign(day, { min: shop.first, max: shop.newest });
      draw();
    },
    /**
     * A range starts from the days that were shown before it.
     * @param {{first: string, last: string}} days
     */
    follow(days) {
      if (!range.hidden) return;
      first.value = days.first;
      last.value = days.last;
      if (first.validity.rangeUnderflow) first.value = first.min;
    },
  };
}
