/** The operator's rules in their own words, and how they were read. */

import { h } from "../dom.js";
import { patch, run, savedAsTyped } from "./parts.js";

export function rulesSection() {
  const field = h("textarea", {
    "aria-label": "Purchasing rules",
    "aria-describedby": "rules-reading",
    placeholder: "In plain words: a budget, what not to buy, what matters most",
  });
  const showText = savedAsTyped(field, (text) => run("write_rules", { text }));
  const reading = h("div", { id: "rules-reading", class: "reading", "aria-live": "polite" });
  const element = h("section", { class: "rules", "aria-label": "Rules" }, h("h2", {}, "Rules"), field, reading);

  function show({ rules: { text, longest, read, unread, granted } }) {
    field.maxLength = longest;
    showText(text);
    patch(
      reading,
      read.length > 0 && h("ul", { class: "chips", "aria-label": "How the rules were read" }, read.map(rule)),
      unread.map((words) => h("p", { class: "small warn" }, `Not understood, so not enforced: “${words}”`)),
      granted.length > 0 &&
        h("p", { class: "small agent" }, `You granted: ${granted.join("; ")}. Editing the rules takes that back.`),
      h("p", { class: "small" }, "Agents see the reading, not your words."),
    );
  }

  return { element, show, reveal: () => field.focus() };
}

/** @param {{label: string, broken: boolean, note: string | null}} read */
function rule({ label, broken, note }) {
  const remark = broken ? "not met" : note;
  return h("li", { class: broken ? "chip bad" : "chip" }, h("span", {}, label, remark && h("i", {}, ` (${remark})`)));
}
