/** Adds or edits a card, from a few choices, from SQL or as a note, beside a live preview. */

import { act, ask } from "../bridge.js";
import { fill, h } from "../dom.js";
import { scopeOf, showDrawing, showProblem, showWaiting } from "./content.js";
import { field, openForm } from "./forms.js";
import { guided, handwritten, note } from "./sources.js";

const TYPING_PAUSE_MS = 300;
const SPANS = { kpi: 3, chart: 6, table: 6, note: 6 };

/**
 * @param {HTMLElement} root
 * @param {import("./view.js").Board} board
 * @param {import("./view.js").Card} [card] Left out for a new one.
 * @returns {Promise<string | undefined>} The card's id, once it is saved.
 */
export async function editCard(root, board, card = undefined) {
  const choices = await act("analytics.card_choices", { card_id: card?.id });
  if (!choices) return undefined;
  const scope = scopeOf(board);
  const before = card?.definition ?? {};
  const sources = { Guided: guided(choices, before), SQL: handwritten(before), Note: note(before) };
  let mode = before.kind === "note" ? "Note" : card && !choices.recipe ? "SQL" : "Guided";
  let previewing = new AbortController();
  let pause;
  /** The guided card, for SQL to start from. */
  let lastGuided;

  // A title that was only suggested keeps following the choices.
  const ownTitle = before.title === choices.suggested_title ? "" : before.title;
  const title = h("input", { name: "title", maxlength: 120, value: ownTitle });
  const inputs = h("div", { class: "source", oninput: onInput });
  const preview = h("div", { class: "content" });
  const tabs = Object.keys(sources).map((name) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "mode", checked: name === mode, onchange: () => use(name) }),
      name,
    ),
  );

  function use(name) {
    if (mode === "Guided" && name === "SQL" && lastGuided) sources.SQL.startFrom(lastGuided);
    mode = name;
    fill(inputs, sources[mode].element);
    fill(preview);
    showPreview();
  }

  /** @param {InputEvent} event */
  function onInput({ target }) {
    clearTimeout(pause);
    pause = setTimeout(showPreview, target.matches("textarea") ? TYPING_PAUSE_MS : 0);
  }

  /** @param {AbortSignal} [signal] */
  async function define(signal) {
    const defined = await sources[mode].define(signal);
    const span = before.kind === defined.kind ? before.span : SPANS[defined.kind];
    const highlights = defined.kind === "chart" ? before.highlights : undefined;
    return { ...defined, span, highlights };
  }

  async function showPreview() {
    previewing.abort();
    previewing = new AbortController();
    const { signal } = previewing;
    showWaiting(preview);
    try {
      const definition = await define(signal);
      if (mode === "Guided") lastGuided = definition;
      title.placeholder = definition.title ?? (mode === "Note" ? "Optional" : "What the card shows");
      await showDrawing(preview, await ask("analytics.draw", { definition, ...scope }, signal), "Preview", scope);
    } catch (error) {
      if (!signal.aborted) showProblem(preview, error.message);
    }
  }

  async function save(shared) {
    const defined = await define();
    const definition = { ...defined, title: title.value.trim() || defined.title };
    return ask("analytics.save_card", { board_id: board.id, definition, shared, card_id: card?.id });
  }

  const modes = h("div", { class: "modes", role: "radiogroup", "aria-label": "Make it from" }, tabs);
  const body = h(
    "div",
    { class: "panes" },
    h("div", { class: "controls" }, modes, inputs, field("Title", title)),
    h("section", { class: "card preview", "aria-label": "Preview" }, preview),
  );
  const words = card ? { title: "Edit this card", verb: "Save" } : { title: "Add a card", verb: "Add" };
  const saving = openForm(root, { name: "editor", shared: choices.shared, ...words }, body, save);
  use(mode);
  const id = await saving;
  clearTimeout(pause);
  previewing.abort();
  return id;
}
