/** The grid of the search's results or of an agent's picks, and the sheet that can cover it. */

import { act, ask, on } from "../bridge.js";
import { h, placeholder } from "../dom.js";
import { counted, number } from "../format.js";
import { addButton, details, nameButton, terms } from "./item.js";
import { against, button, patch, run, unitPrice } from "./parts.js";
import { searchPanel } from "./search.js";
import { sheetPanel } from "./sheet.js";

const PAGE = 48;

export function catalogue() {
  const search = searchPanel();
  const heading = h("div", { class: "toolbar grid-heading" });
  const grid = h("ul", { class: "grid", "aria-label": "Items" });
  const after = h("div", { class: "after-grid" }, placeholder("", "Reading the catalogue…"));
  const scroller = h("div", { class: "scroller" }, grid, after);
  const browsing = h("div", { class: "browsing" }, search.element, heading, scroller);
  const sheet = sheetPanel();
  /** @type {Set<string>} */
  const compared = new Set();
  let desk = null;
  let results = null;
  let count = PAGE;
  let latest = 0;
  let searchWanted = false;

  async function refresh() {
    const turn = ++latest;
    grid.ariaBusy = "true";
    const found = await ask("purchasing.results", { count }).catch((error) => error);
    if (turn !== latest) return;
    grid.ariaBusy = "false";
    if (found instanceof Error) {
      patch(grid);
      patch(after, placeholder("The catalogue could not be read", found.message, button("Try again", refresh)));
      return;
    }
    if (!same(found.chips, results?.chips)) {
      count = PAGE;
      scroller.scrollTop = 0;
    }
    results = found;
    search.show(results);
    draw();
  }

  function show(state) {
    // Each card says which rules it goes against, so new rules need new cards.
    if (!same(state.rules.read, desk?.rules.read)) refresh();
    if (!same(state.selection, desk?.selection)) scroller.scrollTop = 0;
    const [opened, closed] = [state.sheet && !desk?.sheet, !state.sheet && desk?.sheet];
    const hadFocus = (opened ? browsing : sheet.element).contains(document.activeElement);
    const shown = desk?.sheet?.items[0].id;
    desk = state;
    browsing.hidden = Boolean(state.sheet);
    browsing.classList.toggle("picked", Boolean(state.selection));
    sheet.show(state);
    if (results) draw();
    if (opened && hadFocus) sheet.element.focus();
    if (closed && hadFocus) grid.querySelector(`[data-key="${CSS.escape(`name ${shown}`)}"]`)?.focus();
    if (closed && searchWanted) search.focus();
    if (closed) searchWanted = false;
  }

  on("find", () => {
    searchWanted = browsing.hidden;
    if (searchWanted) run("close_sheet");
    else search.focus();
  });

  function draw() {
    const { selection } = desk ?? {};
    patch(heading, title(), compared.size > 0 && comparing());
    patch(grid, (selection ?? results).items.map(card));
    patch(after, !selection && afterResults());
  }

  function title() {
    if (!desk?.selection) {
      const size = counted(results.found, "item") + (results.searching ? " found" : " in the catalogue");
      return h("p", { class: "muted spacer", role: "status" }, results.found > 0 && size);
    }
    const { title: text, agent } = desk.selection;
    return [
      h("div", { class: "spacer" }, text && h("h2", {}, text), h("p", { class: "small agent" }, `Picked by ${agent}`)),
      button("All results", () => run("show_results"), { class: "quiet" }),
    ];
  }

  function comparing() {
    const start = () => run("compare", { item_ids: [...compared] });
    const forget = () => {
      compared.clear();
      draw();
    };
    return [
      button(`Compare ${compared.size}`, start, { class: "primary", disabled: compared.size < 2 }),
      button("×", forget, { class: "quiet", "aria-label": "Compare none" }),
    ];
  }

  function card(item) {
    const chosen = compared.has(item.id);
    const tick = h("input", {
      type: "checkbox",
      checked: chosen,
      disabled: !chosen && compared.size >= results.most_compared,
      "aria-label": `Compare ${item.name}`,
      "data-key": `compare ${item.id}`,
      onchange: () => {
        if (!compared.delete(item.id)) compared.add(item.id);
        draw();
      },
    });
    return h(
      "li",
      { class: "card item" },
      nameButton(item),
      details(item),
      against(item.against),
      h("p", { class: "price" }, h("strong", {}, unitPrice(item.price)), terms(item)),
      h("div", { class: "toolbar" }, h("label", { class: "small spacer" }, tick, "Compare"), addButton(item, desk)),
    );
  }

  function afterResults() {
    if (results.catalogue_size === 0) return emptyCatalogue();
    if (results.found === 0) return nothingFound(results.relax);
    const more = () => {
      count = results.items.length + PAGE;
      refresh();
    };
    return results.found > results.items.length && button("Show more", more, { "data-key": "more" });
  }

  const element = h("section", { class: "catalogue", "aria-label": "Catalogue" }, browsing, sheet.element);
  return { element, show, refresh };
}

function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

function emptyCatalogue() {
  return placeholder(
    "Nothing to buy yet",
    "Import your products or a supplier's price list, and they appear here.",
    button("Import files…", () => act("shell.start_import"), { class: "primary" }),
  );
}

/** @param {{id: string, label: string, count: number}[]} relax */
function nothingFound(relax) {
  const lift = ({ id, label, count }) =>
    button(
      [h("span", {}, `Drop “${label}”`), h("span", { class: "small number" }, count ? number(count) : "still none")],
      () => run("remove_chip", { chip_id: id }),
      { class: "relax", disabled: count === 0 },
    );
  const helps = relax.some(({ count }) => count > 0);
  const advice = helps
    ? "Drop a requirement. Each shows how many items that would leave."
    : "Remove some of the chips, or use other words.";
  return placeholder("Nothing matches all of that", advice, relax.map(lift));
}
