/** "Needs attention": the alerts of several searches in one list, the most money first. */

import { act } from "../bridge.js";
import { fill, h } from "../dom.js";
import { counted } from "../format.js";
import { heading, link } from "./section.js";

/**
 * @typedef {object} Alert As in enclave/attention/alerts.py.
 * @property {string} key
 * @property {string[]} facts
 * @property {string} title
 * @property {string} detail
 * @property {number} at_stake
 * @property {string} action
 * @property {string} opens
 * @property {object} request
 * @property {string} tone
 * @property {boolean} dismissed
 */

const SHOWN_AT_FIRST = 4;

/** @param {(question: import("./explanation.js").Question) => unknown} explain */
export function attentionCard(explain) {
  const [list, extras, status] = [h("div"), h("span", { class: "toolbar small" }), h("div")];
  const element = h("section", { class: "card attention" }, heading("Needs attention", extras), list, status);
  /** @type {Map<string, Alert[]>} */
  const bySearch = new Map();
  let isExpanded = false;
  let calm;
  fill(status, h("p", { class: "muted waiting", role: "status" }, "Looking for anything unusual in the sales…"));

  function draw() {
    const all = [...bySearch.values()].flat().sort((a, b) => b.at_stake - a.at_stake);
    const open = all.filter(({ dismissed }) => !dismissed);
    const shown = isExpanded ? open : open.slice(0, SHOWN_AT_FIRST);
    fill(list, shown.map(alertRow));
    fill(
      extras,
      open.length > shown.length && link(`Show ${open.length - shown.length} more`, expand),
      all.length > open.length && link(`Bring back ${counted(all.length - open.length, "dismissed alert")}`, restore),
    );
    element.hidden = calm === null && !all.length;
    if (calm !== undefined)
      fill(status, !open.length && h("p", { class: "calm muted" }, h("span", { class: "dot" }), calm));
  }

  function expand() {
    isExpanded = true;
    draw();
  }

  async function restore() {
    await act("overview.restore_alerts");
    for (const alert of [...bySearch.values()].flat()) alert.dismissed = false;
    draw();
  }

  /** @param {Alert} alert */
  function alertRow(alert) {
    const { key, facts, title, detail, tone, action, opens, request } = alert;
    const special = { explanation: () => explain(request), import: () => act("shell.start_import") };
    const onclick = special[opens] ?? (() => act("shell.open_view", { view: opens, request }));
    const dismiss = async () => {
      alert.dismissed = (await act("overview.dismiss", { key, facts })) !== undefined;
      draw();
    };
    return h(
      "div",
      { class: "alert-row" },
      h(
        "button",
        { class: "alert", onclick },
        h("span", { class: `dot ${tone}` }),
        h("span", { class: "words" }, h("strong", {}, title), h("span", { class: "small" }, detail)),
        h("span", { class: "action" }, action),
      ),
      h(
        "button",
        { class: "quiet dismiss", title: "Dismiss", "aria-label": `Dismiss: ${title}`, onclick: dismiss },
        "×",
      ),
    );
  }

  return {
    element,
    /** Where the slow search says that it is still running, or has failed. */
    status,
    /**
     * @param {string} search
     * @param {Alert[]} alerts
     * @param {string | null} [words] What to say if nothing needs attention. With null, the empty card is hidden.
     */
    show(search, alerts, words = calm) {
      bySearch.set(search, alerts);
      calm = words;
      draw();
    },
  };
}
