/** The search box, how the request was understood, and the search's question. */

import { h } from "../dom.js";
import { counted, number } from "../format.js";
import { agentTag, button, patch, run } from "./parts.js";

const OPTIONS_AT_FIRST = 8;

export function searchPanel() {
  const box = h("input", {
    type: "search",
    maxlength: 1000,
    "aria-label": "Search the catalogue",
    placeholder: "Say what you need, a budget, and what to avoid",
    oninput: () => markAsAgents(false),
    // Enter fires this, and so does the box's own clear button.
    onsearch: () => run("start_search", { request: box.value }),
  });
  const tag = agentTag();
  const chips = h("ul", { class: "chips", "aria-label": "How the search was understood" });
  const narrow = h("input", {
    class: "narrow",
    maxlength: 1000,
    "aria-label": "Narrow the search",
    placeholder: "+ Narrow it down",
    onkeydown: ({ key }) => {
      if (key !== "Enter" || !narrow.value.trim()) return;
      run("refine_search", { request: narrow.value });
      narrow.value = "";
    },
  });
  const understood = h("div", { class: "understood", hidden: true }, chips, narrow);
  const remarks = h("div", { class: "remarks", "aria-live": "polite" });
  const start = button("Search", () => run("start_search", { request: box.value }));
  const element = h("search", {}, h("div", { class: "search-box" }, box, tag, start), understood, remarks);
  let request = "";
  let expanded = null;

  /** @param {boolean} byAgent */
  function markAsAgents(byAgent) {
    tag.hidden = !byAgent;
    box.classList.toggle("by-agent", byAgent);
  }

  function show(results) {
    if (results.request !== request) box.value = request = results.request;
    markAsAgents(results.by_agent && box.value === request);
    understood.hidden = !results.searching;
    patch(chips, results.chips.map(chip));
    const expand = () => {
      expanded = results.question.text;
      show(results);
    };
    const corrected = Object.entries(results.corrections).map(([typed, taken]) => `“${typed}” as “${taken}”`);
    patch(
      remarks,
      corrected.length > 0 && h("p", { class: "small" }, `Read ${corrected.join(", ")}.`),
      results.unmatched.length > 0 &&
        h("p", { class: "small warn" }, `Nothing found has: ${results.unmatched.join(", ")}.`),
      results.unread.map((remark) => h("p", { class: "small warn" }, `Not understood, so left out: “${remark}”`)),
      results.question && question(results.question, expanded === results.question.text ? null : expand),
    );
  }

  markAsAgents(false);
  return { element, show, focus: () => [box.focus(), box.select()] };
}

/** @param {{id: string, label: string, kind: string}} understood */
function chip({ id, label, kind }) {
  const remove = () => run("remove_chip", { chip_id: id });
  return h(
    "li",
    { class: "chip", "data-kind": kind },
    h("span", {}, label),
    button("×", remove, { class: "quiet", "aria-label": `Remove ${label}`, "data-key": id }),
  );
}

/**
 * @param {{text: string, options: {value: string, count: number}[]}} asked
 * @param {(() => void) | null} expand Null once all the options are shown.
 */
function question({ text, options }, expand) {
  const shown = expand ? options.slice(0, OPTIONS_AT_FIRST) : options;
  const option = ({ value, count }, place) =>
    button([value, h("span", { class: "small" }, number(count))], () => run("answer", { value }), {
      "aria-label": `${value}, ${counted(count, "item")}`,
      "data-key": `option ${place}`,
    });
  const more = { class: "quiet", "data-key": `option ${shown.length}` };
  return h(
    "section",
    { class: "question note", "aria-label": text },
    h("h2", {}, text),
    h(
      "div",
      { class: "options" },
      shown.map(option),
      shown.length < options.length && button(`${options.length - shown.length} more`, expand, more),
      button("No preference", () => run("answer", { value: null }), { class: "quiet", "data-key": "any" }),
    ),
  );
}
