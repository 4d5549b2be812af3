/** Moving and resizing a card with the pointer. Esc cancels a drag. */

export const FULL_WIDTH = 12;
export const NARROWEST = 3;

const SLACK = 5;
const SCROLL_ZONE = 48;

/**
 * The card's position on the board, counted from 1.
 * @param {Element} card
 */
export function placeOf(card) {
  return [...card.parentElement.children].indexOf(card) + 1;
}

/**
 * @param {HTMLElement} card
 * @param {HTMLElement} handle
 * @param {(position: number) => Promise<void>} moveTo
 */
export function dragToMove(card, handle, moveTo) {
  onDrag(handle, (start) => {
    const from = { x: start.x + scrollX, y: start.y + scrollY };
    let target;
    const clearTarget = () => target?.removeAttribute("data-drop");
    card.classList.add("moving");
    return {
      follow({ x, y }) {
        scrollBy(0, (Math.min(y - SCROLL_ZONE, 0) + Math.max(y - innerHeight + SCROLL_ZONE, 0)) / 4);
        card.style.translate = `${x + scrollX - from.x}px ${y + scrollY - from.y}px`;
        clearTarget();
        target = document.elementsFromPoint(x, y).find((it) => it !== card && it.parentElement === card.parentElement);
        target?.setAttribute("data-drop", placeOf(target) < placeOf(card) ? "before" : "after");
      },
      async end(dropped) {
        if (dropped && target?.isConnected) await moveTo(placeOf(target));
        clearTarget();
        card.classList.remove("moving");
        card.style.translate = "";
      },
    };
  });
}

/**
 * @param {HTMLElement} card
 * @param {HTMLElement} handle
 * @param {(span: number) => Promise<void>} resizeTo
 */
export function dragToResize(card, handle, resizeTo) {
  onDrag(handle, (start) => {
    const before = Number(card.style.getPropertyValue("--span"));
    const twelfth = card.parentElement.clientWidth / FULL_WIDTH;
    let span = before;
    return {
      follow({ x }) {
        span = Math.min(Math.max(before + Math.round((x - start.x) / twelfth), NARROWEST), FULL_WIDTH);
        card.style.gridColumnEnd = `span ${span}`;
      },
      async end(dropped) {
        if (dropped && span !== before) await resizeTo(span);
        card.style.gridColumnEnd = "";
      },
    };
  });
}

/**
 * @typedef {{x: number, y: number}} Point
 * @param {HTMLElement} handle
 * @param {(start: Point) => {follow: (pointer: Point) => void, end: (dropped: boolean) => void}} begin
 */
function onDrag(handle, begin) {
  handle.addEventListener("pointerdown", (start) => {
    if (start.button !== 0 || start.target.closest("button, [popover]")) return;
    const listening = new AbortController();
    const listen = (name, listener) => addEventListener(name, listener, { signal: listening.signal });
    let [drag, pointer] = [undefined, start];
    // Once a frame, and not once a move, so that the page keeps scrolling under a pointer that rests at its edge.
    const follow = () => {
      if (listening.signal.aborted) return;
      drag?.follow(pointer);
      requestAnimationFrame(follow);
    };
    const end = (dropped) => {
      listening.abort();
      drag?.follow(pointer);
      drag?.end(dropped);
    };
    listen("pointermove", (event) => {
      pointer = event;
      if (Math.hypot(event.x - start.x, event.y - start.y) > SLACK) drag ??= begin(start);
    });
    listen("pointerup", () => end(true));
    listen("pointercancel", () => end(false));
    listen("keydown", ({ key }) => key === "Escape" && end(false));
    follow();
  });
}
