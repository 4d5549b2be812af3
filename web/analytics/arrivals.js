/** Shows the operator an agent's new cards, and moves the page only when they are not using it. */

import { h } from "../dom.js";
import { counted } from "../format.js";

const IDLE_MS = 5000;

/**
 * @param {HTMLElement} root
 * @returns {(cards: HTMLElement[]) => void} To be called with each batch of new cards.
 */
export function watchArrivals(root) {
  /** @type {Set<HTMLElement>} */
  const unseen = new Set();
  let lastUsed = -Infinity;
  const reveal = (card) => card?.scrollIntoView({ block: "nearest" });
  const pill = h("button", { class: "arrivals agent", hidden: true, onclick: () => reveal([...unseen][0]) });
  root.append(h("div", { "aria-live": "polite" }, pill));

  const sight = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (!isIntersecting) continue;
        sight.unobserve(target);
        unseen.delete(target);
        target.classList.add("arrived");
      }
      showCount();
    },
    { rootMargin: "0px 0px -60px 0px" },
  );
  for (const name of ["pointerdown", "wheel", "keydown"]) {
    addEventListener(name, () => (lastUsed = performance.now()), { passive: true });
  }

  function showCount() {
    for (const card of unseen) if (!card.isConnected) unseen.delete(card);
    Object.assign(pill, { hidden: !unseen.size, textContent: `Show ${counted(unseen.size, "new card")}` });
  }

  return (cards) => {
    showCount();
    for (const card of cards) {
      unseen.add(card);
      sight.observe(card);
    }
    const isBusy = performance.now() - lastUsed < IDLE_MS || root.querySelector("dialog, .moving, :popover-open");
    if (!isBusy) reveal(cards.at(-1));
  };
}
