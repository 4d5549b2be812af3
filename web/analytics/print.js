/** Lays the board out for paper, out of sight and in light colours. The print style shows nothing else. */

import { act } from "../bridge.js";
import { h } from "../dom.js";
import { day, shop } from "../format.js";
import { FULL_WIDTH, NARROWEST } from "./arranging.js";
import { scopeOf, showDrawing, showProblem } from "./content.js";

const PRINTED_ROWS = 100;

/**
 * @param {import("./view.js").Board} board
 * @param {Map<string, import("./card.js").CardView>} views
 */
export async function printBoard(board, views) {
  const outcomes = await Promise.all(board.cards.map(({ id }) => views.get(id).outcome));
  const colours = Object.entries(await act("analytics.paper_colours"));
  const bodies = board.cards.map(() => h("div", { class: "content" }));
  const cards = board.cards.map(({ definition: { kind, title, span }, agent }, place) => {
    const header = h("header", {}, h("h2", {}, title ?? "Note"), agent && h("span", { class: "tag agent" }, "Agent"));
    // Paper cannot be scrolled sideways.
    const twelfths = Math.ceil((outcomes[place].drawing?.table?.columns.length ?? 0) * 1.5);
    const style = `--span: ${Math.min(Math.max(span, NARROWEST, twelfths), FULL_WIDTH)}`;
    return h("article", { class: "card", "data-kind": kind, style }, header, bodies[place]);
  });
  const today = day(new Date().toLocaleDateString("sv")); // Swedish writes the local day as 2025-03-01
  const about = [shop.name, board.days, board.filter_words, `Printed ${today}`].filter(Boolean).join(" · ");
  const style = colours.map(([name, colour]) => `--${name.replaceAll("_", "-")}: ${colour}`).join(";");
  const heading = [h("h1", {}, board.name), h("p", { class: "muted" }, about)];
  const sheet = h("div", { id: "sheet", inert: true, style }, heading, h("div", { class: "board" }, cards));
  document.getElementById("sheet")?.remove();
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  for (const [place, { drawing }] of outcomes.entries()) {
    if (drawing) await showDrawing(bodies[place], abridged(drawing), "", scopeOf(board));
    // The reason may quote a customer's details, and a PDF gets passed on.
    else showProblem(bodies[place], "Enclave's window says why.");
  }
  await act("analytics.save_pdf", { name: board.name });
}

function abridged(drawing) {
  if (!drawing.table || drawing.table.rows.length <= PRINTED_ROWS) return drawing;
  const table = { ...drawing.table, rows: drawing.table.rows.slice(0, PRINTED_ROWS) };
  return { table, remarks: [`Only the first ${PRINTED_ROWS} rows are printed.`] };
}
