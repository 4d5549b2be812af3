/** The page's one connection to Python. */

const events = new EventTarget();
/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let port;
let lastId = 0;

/** @param {object} transport `qt.webChannelTransport`, or an open WebSocket. */
export async function connect(transport) {
  const channel = await new Promise((resolve) => new QWebChannel(transport, resolve));
  port = channel.objects.enclave;
  port.received.connect((text) => receive(JSON.parse(text)));
}

/**
 * Runs an action in Python. It rejects with an Error that has a `code`, and a message for the operator.
 * @param {string} action
 * @param {object} [args]
 * @param {AbortSignal} [signal] Aborting it interrupts the action.
 * @returns {Promise<any>}
 */
export function ask(action, args = {}, signal = undefined) {
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    waiting.set(id, { resolve, reject });
    signal?.addEventListener("abort", () => {
      if (waiting.delete(id)) send({ cancel: id });
      reject(signal.reason);
    });
    send({ id, action, args });
  });
}

/**
 * Like `ask`, for a click: a failure is shown to the operator, and the promise then gives undefined.
 * @param {string} action
 * @param {object} [args]
 */
export function act(action, args = {}) {
  return ask(action, args).catch((error) => void ask("shell.tell", { message: error.message, bad: true }));
}

/**
 * @param {string} event
 * @param {(detail: any) => void} listener
 */
export function on(event, listener) {
  events.addEventListener(event, ({ detail }) => listener(detail));
}

/** @param {object} message */
export function send(message) {
  port.send(JSON.stringify(message));
}

/** @param {{id?: number, result?: any, error?: string, code?: string, event?: string, detail?: any}} message */
function receive(message) {
  if (message.event) {
    events.dispatchEvent(new CustomEvent(message.event, { detail: message.detail }));
    return;
  }
  const request = waiting.get(message.id);
  waiting.delete(message.id);
  if ("error" in message) request?.reject(Object.assign(new Error(message.error), { code: message.code }));
  else request?.resolve(message.result);
}
