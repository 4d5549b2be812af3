/** The open board: its toolbar, its period, its filter and its cards. */

import { act, ask } from "../bridge.js";
import { fill, h, offer, placeholder } from "../dom.js";
import { menu } from "../menu.js";
import { watchArrivals } from "./arrivals.js";
import { CardView } from "./card.js";
import { scopeOf } from "./content.js";
import { editCard } from "./editor.js";
import { editFilter } from "./filter.js";
import { printBoard } from "./print.js";

/**
 * @typedef {object} Definition As in enclave/board/cards.py.
 * @property {"kpi" | "chart" | "table" | "note"} kind
 * @property {string} [title]
 * @property {number} span
 *
 * @typedef {{id: string, agent: string | null, definition: Definition}} Card
 *
 * @typedef {object} Board
 * @property {number} id
 * @property {string} name
 * @property {{id: number, name: string, ready_made: boolean}[]} boards
 * @property {boolean} starts_elsewhere Nobody has used Analytics yet, and a ready-made board is waiting.
 * @property {string | null} undoable
 * @property {string | null} redoable
 * @property {string} period
 * @property {[string, string][]} periods Each a name and its title.
 * @property {string | null} days The period's dates, in words.
 * @property {string} filter
 * @property {string} filter_words
 * @property {string | null} filter_agent
 * @property {boolean} filter_shared
 * @property {Card[]} cards
 *
 * @callback Change Runs an action on the board, and resolves once its outcome is on screen.
 * @param {string} action
 * @param {() => object | null} [args] Called once earlier changes are done. Returning null cancels this one.
 */

const SHOP_DATA = ["orders", "products", "offers", "settings"];

/** @type {import("../app.js").Mount} */
export function mount(root) {
  /** @type {Board | undefined} */
  let board;
  /** @type {Map<string, CardView>} */
  const views = new Map();
  let [dataVersion, lastRead, lastShown] = [0, 0, 0];
  let changing = Promise.resolve();

  /** @type {Change} */
  const change = (action, args = () => ({})) => {
    changing = changing.then(async () => {
      const given = args();
      if (given) await act(`analytics.${action}`, given).then(refresh);
    });
    return changing;
  };
  const undo = () => change("undo", () => board.undoable && {});
  const redo = () => change("redo", () => board.redoable && {});
  const edit = async (card) => {
    const id = await editCard(root, board, card);
    if (id) await refresh().then(() => views.get(id)?.focus());
  };

  const picker = h("select", { "aria-label": "Open board", onchange: switchBoard });
  const undoButton = h("button", { class: "quiet", "aria-keyshortcuts": "Control+Z", onclick: undo }, "Undo");
  const redoButton = h("button", { class: "quiet", "aria-keyshortcuts": "Control+Y", onclick: redo }, "Redo");
  const toolbar = h(
    "header",
    { class: "toolbar", hidden: true },
    h("h1", {}, "Analytics"),
    picker,
    menu(h("button", { class: "opens" }, "Board"), boardMenu),
    h("span", { class: "spacer" }),
    undoButton,
    redoButton,
    h("button", { onclick: () => editFilter(root, board) }, "Filter"),
    h("button", { class: "primary", onclick: () => edit() }, "Add card"),
  );
  const periods = h("select", { "aria-label": "Period", onchange: choosePeriod });
  const days = h("span", { class: "muted" });
  const periodLine = h("div", { class: "period toolbar", hidden: true }, periods, days);
  const filterLine = h("div", { class: "filter note toolbar", hidden: true });
  const state = h("div", {}, placeholder("", "Opening the board…"));
  const grid = h("div", { class: "board" });
  fill(root, toolbar, periodLine, filterLine, state, grid);
  const arrived = watchArrivals(root);
  document.addEventListener("keydown", onShortcut);
  refresh();

  function switchBoard() {
    const wanted = { board_id: Number(picker.value) };
    change("switch_board", () => wanted);
  }

  function choosePeriod() {
    const wanted = { board_id: board.id, period: periods.value };
    change("set_period", () => wanted);
  }

  function boardMenu() {
    const hasCards = board.cards.length > 0;
    return [
      ["New board…", () => act("analytics.new_board")],
      ["Rename…", () => act("analytics.rename_board", { board_id: board.id, name: board.name })],
      ["Share…", hasCards && (() => act("analytics.share_board"))],
      ["Open a shared board…", () => act("analytics.open_shared_board")],
      ["Save as PDF…", hasCards && (() => printBoard(board, views))],
      ["Delete…", () => act("analytics.delete_board")],
    ];
  }

  /** @param {KeyboardEvent} event */
  function onShortcut(event) {
    if (!board || root.hidden || root.querySelector("dialog") || !(event.ctrlKey || event.metaKey)) return;
    const key = event.key.toLowerCase();
    if (key === "z" && !event.shiftKey) undo();
    else if (key === "z" || key === "y") redo();
  }

  async function refresh() {
    const read = ++lastRead;
    try {
      let found = await ask("analytics.board");
      // A store that cannot be written to still shows the board that it has open.
      if (found.starts_elsewhere)
        found = await ask("analytics.start").then(
          () => ask("analytics.board"),
          () => found,
        );
      if (read < lastShown) return;
      lastShown = read;
      show(found);
    } catch (error) {
      fill(
        state,
        placeholder("The board cannot be read", error.message, h("button", { onclick: refresh }, "Try again")),
      );
    }
  }

  /** @param {Board} found */
  function show(found) {
    const earlier = board;
    board = found;
    toolbar.hidden = false;
    // Rebuilding a list would close it under the operator's pointer.
    const isNew = (field) => JSON.stringify(board[field]) !== JSON.stringify(earlier?.[field]);
    if (isNew("boards")) fill(picker, boardGroup("Ready-made", true), boardGroup("Yours", false));
    if (isNew("periods")) offer(periods, board.periods);
    [picker.value, periods.value, days.textContent] = [board.id, board.period, board.days];
    periodLine.hidden = !board.days;
    Object.assign(undoButton, { disabled: !board.undoable, title: board.undoable ? `Undo: ${board.undoable}` : "" });
    Object.assign(redoButton, { disabled: !board.redoable, title: board.redoable ? `Redo: ${board.redoable}` : "" });
    if (["filter_words", "filter_agent"].some(isNew)) showFilter();
    fill(state, !board.cards.length && emptyBoard());
    const added = showCards();
    if (earlier?.id === board.id) arrived(added.filter(({ card }) => card.agent).map(({ element }) => element));
  }

  function boardGroup(label, isReadyMade) {
    const group = board.boards.filter(({ ready_made }) => ready_made === isReadyMade);
    const options = group.map(({ id, name }) => h("option", { value: id }, name));
    return options.length > 0 && h("optgroup", { label }, options);
  }

  function emptyBoard() {
    const text = "Add a card, or ask an agent to look into something. What it finds appears here, for your eyes only.";
    return placeholder(
      "Nothing on this board yet",
      text,
      h("button", { onclick: () => edit() }, "Add your first card"),
    );
  }

  function showFilter() {
    filterLine.hidden = !board.filter;
    fill(
      filterLine,
      h("span", { class: "spacer" }, board.filter_words),
      board.filter_agent && h("span", { class: "tag agent", title: `Set by ${board.filter_agent}` }, "Agent"),
      h(
        "button",
        { class: "quiet", onclick: () => change("set_filter", () => ({ board_id: board.id, where: "" })) },
        "Clear",
      ),
    );
  }

  /** Cards that stay keep their elements, and with them their focus and how far they are scrolled. */
  function showCards() {
    for (const [id, view] of views) {
      if (board.cards.some((card) => card.id === id)) continue;
      view.remove();
      views.delete(id);
    }
    const added = [];
    for (const [place, card] of board.cards.entries()) {
      if (!views.has(card.id)) added.push(views.set(card.id, new CardView(change, edit)).get(card.id));
      const { element } = views.get(card.id);
      const occupant = grid.children[place] ?? null;
      if (occupant !== element) grid[element.isConnected ? "moveBefore" : "insertBefore"](element, occupant);
      views.get(card.id).show(card, scopeOf(board), dataVersion);
    }
    return added;
  }

  return {
    changed(topics) {
      const dataChanged = SHOP_DATA.some((topic) => topics.has(topic));
      if (dataChanged) dataVersion += 1;
      if (dataChanged || topics.has("board")) refresh();
    },
  };
}
