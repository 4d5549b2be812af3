/** The board's filter. Its drop-down lists write an SQL condition, which can also be typed. */

import { act, ask } from "../bridge.js";
import { h, offer } from "../dom.js";
import { field, openForm } from "./forms.js";

const AND = " AND ";

/**
 * @param {HTMLElement} root
 * @param {import("./view.js").Board} board
 */
export async function editFilter(root, board) {
  const choices = await act("analytics.filter_choices");
  if (!choices) return;
  const parts = [...Object.entries(choices).map(listPart), dayPart("From", ">="), dayPart("To", "<=")];
  const placeholder = "quantity >= 10 AND product ILIKE '%dock%'";
  const condition = h(
    "textarea",
    { name: "where", rows: 3, placeholder, spellcheck: "false", oninput: read },
    board.filter,
  );
  const lists = h(
    "fieldset",
    { class: "fields", oninput: write },
    parts.map(({ element }) => element),
  );

  function write() {
    const clauses = parts.map(({ clause }) => clause());
    condition.value = clauses.filter(Boolean).join(AND);
  }

  /** Sets the lists from the condition. If they cannot express it, they are disabled, so as not to overwrite it. */
  function read() {
    const clauses = condition.value.trim().split(AND).filter(Boolean);
    lists.disabled = parts.filter(({ take }) => take(clauses)).length < clauses.length;
    if (lists.disabled) for (const { take } of parts) take([]);
  }

  read();
  const words = {
    name: "filter-form",
    title: "Filter this board",
    verb: "Apply",
    shared: board.filter_shared && !board.filter_agent,
  };
  const hint = h("p", { class: "muted" }, "Every card on this board then counts only the orders that match.");
  await openForm(root, words, [hint, lists, field("Condition on orders, in SQL", condition)], (shared) =>
    ask("analytics.set_filter", { board_id: board.id, where: condition.value, shared }),
  );
}

/** @param {[string, [string, string][]]} choice A column, and its values with their conditions. */
function listPart([name, values]) {
  const select = offer(h("select", { name }), [["", "All"], ...values.map(([value, clause]) => [clause, value])]);
  return {
    element: field(name[0].toUpperCase() + name.slice(1), select),
    clause: () => select.value,
    take(clauses) {
      select.value = clauses.find((clause) => values.some(([, known]) => known === clause)) ?? "";
      return select.value;
    },
  };
}

/**
 * @param {string} caption
 * @param {string} comparison
 */
function dayPart(caption, comparison) {
  const input = h("input", { type: "date", name: caption.toLowerCase(), max: "9999-12-31" });
  const written = new RegExp(`^order_date ${comparison} '(\\d{4}-\\d\\d-\\d\\d)'$`);
  return {
    element: field(caption, input),
    clause: () => input.value && `order_date ${comparison} '${input.value}'`,
    take(clauses) {
      input.value = clauses.map((clause) => written.exec(clause)?.[1]).find(Boolean) ?? "";
      return input.value;
    },
  };
}
