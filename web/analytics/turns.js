/** Paces the cards' queries: a few run at a time, and one that turns out slow gives up its place to the next. */

import { ask } from "../bridge.js";

const AT_ONCE = 3;
const AT_ONCE_WITH_SLOW = 16;
const SLOW_MS = 400;

/** @type {(() => void)[]} */
const waiting = [];
/** @type {Set<{slow: boolean}>} */
const running = new Set();

/**
 * Like `ask`, but it waits for a free place first.
 * @param {string} action
 * @param {object} args
 * @param {AbortSignal} signal
 */
export function askInTurn(action, args, signal) {
  return new Promise((resolve, reject) => {
    waiting.push(async () => {
      const turn = { slow: false };
      running.add(turn);
      const timer = setTimeout(() => {
        turn.slow = true;
        startNext();
      }, SLOW_MS);
      await ask(action, args, signal).then(resolve, reject);
      clearTimeout(timer);
      running.delete(turn);
      startNext();
    });
    startNext();
  });
}

function startNext() {
  const hasRoom = () => running.size < AT_ONCE_WITH_SLOW && [...running].filter(({ slow }) => !slow).length < AT_ONCE;
  while (waiting.length && hasRoom()) waiting.shift()();
}
