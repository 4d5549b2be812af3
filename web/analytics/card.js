/** One card on the board. It runs its own query, and runs it again only when the answer may have changed. */

import { act } from "../bridge.js";
import { chartPicture } from "../charts.js";
import { h } from "../dom.js";
import { menu } from "../menu.js";
import { dragToMove, dragToResize, FULL_WIDTH, NARROWEST, placeOf } from "./arranging.js";
import { showDrawing, showProblem, showWaiting } from "./content.js";
import { askInTurn } from "./turns.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class CardView {
  /** @type {import("./view.js").Card} */
  card;
  /** @type {Promise<{drawing?: object, problem?: string}>} */
  outcome;
  #change;
  #edit;
  #question;
  #chart;
  #asking = new AbortController();
  #title = h("h2");
  #mark = h("span", { class: "tag agent" }, "Agent");
  #options = h("button", { class: "quiet options", onkeydown: (event) => this.#onKey(event) }, "•••");
  #body = h("div", { class: "content" });

  /**
   * @param {import("./view.js").Change} change
   * @param {(card: import("./view.js").Card) => void} edit
   */
  constructor(change, edit) {
    this.#change = (action, args = () => ({})) => change(action, () => ({ card_id: this.card.id, ...args() }));
    this.#edit = () => edit(this.card);
    const header = h(
      "header",
      {},
      this.#title,
      this.#mark,
      menu(this.#options, () => this.#menu()),
    );
    const edge = h("div", { class: "edge", title: "Drag to resize" });
    this.element = h("article", { class: "card" }, header, this.#body, edge);
    this.#options.title = "Arrow keys move the card. With Shift, they resize it.";
    dragToMove(this.element, header, (position) => this.#change("move_card", () => ({ position })));
    dragToResize(this.element, edge, (span) => this.#change("resize_card", () => ({ span })));
  }

  /**
   * @param {import("./view.js").Card} card
   * @param {import("./content.js").Scope} scope
   * @param {number} dataVersion
   */
  show(card, scope, dataVersion) {
    this.card = card;
    const { title, span, ...definition } = card.definition;
    const name = title ?? "Note";
    Object.assign(this.element.dataset, { id: card.id, kind: definition.kind });
    this.element.style.setProperty("--span", Math.max(span, NARROWEST));
    this.element.ariaLabel = name;
    Object.assign(this.#title, { textContent: name, title: name });
    Object.assign(this.#mark, { hidden: !card.agent, title: `Made by ${card.agent}` });
    this.#options.ariaLabel = `Options for ${name}`;
    const question = JSON.stringify([definition, definition.sql && [scope, dataVersion]]);
    if (question !== this.#question) {
      this.#question = question;
      this.#draw(scope);
    }
  }

  focus() {
    this.element.scrollIntoView({ block: "nearest" });
    this.#options.focus();
  }

  remove() {
    this.#asking.abort();
    const neighbour = this.element.nextElementSibling ?? this.element.previousElementSibling;
    if (this.element.contains(document.activeElement)) neighbour?.querySelector(".options").focus();
    this.element.remove();
  }

  /** @param {import("./content.js").Scope} scope */
  async #draw(scope) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    const { definition } = this.card;
    showWaiting(this.#body);
    this.outcome = askInTurn("analytics.draw", { definition, ...scope }, signal).then(
      (drawing) => ({ drawing }),
      (error) => ({ problem: error.message }),
    );
    const { drawing, problem } = await this.outcome;
    if (signal.aborted) return;
    this.#chart = drawing?.chart;
    if (drawing) showDrawing(this.#body, drawing, definition.title, scope);
    else {
      const again = h("button", { onclick: () => this.#draw(scope) }, "Try again");
      showProblem(this.#body, problem, h("button", { onclick: this.#edit }, "Edit"), again);
    }
  }

  #menu() {
    const { id, definition } = this.card;
    const { previousElementSibling: earlier, nextElementSibling: later } = this.element;
    const saveRows = (ending) => () => act("analytics.save_rows", { card_id: id, ending });
    return [
      ["Edit…", this.#edit],
      definition.highlights && ["Clear highlights", () => this.#change("clear_highlights")],
      ["Move earlier", earlier && (() => this.#move(-1))],
      ["Move later", later && (() => this.#move(1))],
      ["Wider", definition.span < FULL_WIDTH && (() => this.#resize(3))],
      ["Narrower", definition.span > NARROWEST && (() => this.#resize(-3))],
      ["Save as CSV…", saveRows("csv")],
      ["Save as Excel…", saveRows("xlsx")],
      definition.kind === "chart" && ["Save as PNG…", this.#chart && (() => this.#savePicture())],
      ["Remove", () => this.#change("remove_card")],
    ];
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    if (event.shiftKey) this.#resize(STEPS[event.key]);
    else this.#move(STEPS[event.key]);
  }

  async #move(step) {
    await this.#change("move_card", () => ({ position: placeOf(this.element) + step }));
    this.focus();
  }

  #resize(step) {
    const span = () => Math.max(this.card.definition.span, NARROWEST) + step;
    this.#change("resize_card", () => ({ span: Math.min(Math.max(span(), NARROWEST), FULL_WIDTH) }));
  }

  async #savePicture() {
    const { title } = this.card.definition;
    act("analytics.save_picture", { title, png: await chartPicture(this.#chart, title) });
  }
}
