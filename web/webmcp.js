/** Offers Enclave's tools to the browser's agent. No other file touches `modelContext`. */

import { ask, on, send } from "./bridge.js";
import { StandIn } from "./webmcp-stand-in.js";

const LINK_LOST = JSON.stringify({
  ok: false,
  code: "failed",
  error: "The link to Enclave ended before it answered. Do not send this again: its window shows what was done.",
});

// Older hosts have it on `navigator`.
document.modelContext ??= navigator.modelContext ?? new StandIn();
const context = document.modelContext;
/** @type {Map<string, AbortController>} */
const registered = new Map();
const link = new AbortController();
let updating = Promise.resolve();
let showTools;

export const isNative = !(context instanceof StandIn);

/**
 * Keeps `modelContext` in step with the registry, until `withdrawTools`.
 * @param {(tools: {name: string, title?: string}[]) => void} [show] Given what is really registered, on each change.
 */
export function offerTools(show) {
  showTools = show;
  on("tools", update);
  // A form declares a tool too. Some hosts' `modelContext` has no events.
  if (show) context.addEventListener?.("toolchange", async () => show(await context.getTools()));
  return update();
}

/** For when the link to Enclave has ended. Calls that are still waiting are answered. */
export function withdrawTools() {
  link.abort();
  return update();
}

/**
 * An error is a reply like any other, since a browser drops the message of one that is thrown.
 * @param {string} name
 * @param {unknown} input
 * @param {AbortSignal} [signal]
 */
export async function callTool(name, input, signal) {
  const until = AbortSignal.any(signal ? [signal, link.signal] : [link.signal]);
  const text = await ask("tools.call", { name, input }, until).catch((error) => {
    if (signal?.aborted) throw error;
    return link.signal.aborted ? LINK_LOST : JSON.stringify({ ok: false, code: error.code, error: error.message });
  });
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
}

function update() {
  updating = updating.then(matchRegistry, matchRegistry);
  return updating;
}

async function matchRegistry() {
  const offered = await ask("tools.list", {}, AbortSignal.any([link.signal])).catch((error) => {
    if (link.signal.aborted) return [];
    throw error;
  });
  for (const [name, controller] of registered) {
    if (offered.some((tool) => tool.name === name)) continue;
    registered.delete(name);
    controller.abort();
  }
  await Promise.all(offered.filter(({ name }) => !registered.has(name)).map(register));
  const tools = await context.getTools();
  if (!link.signal.aborted) send({ registered: tools.map(({ name }) => name) });
  showTools?.(tools);
}

/** @param {{name: string, annotations: {readOnlyHint: boolean}}} tool */
async function register(tool) {
  const controller = new AbortController();
  async function execute(input, options) {
    const result = await callTool(tool.name, input, options?.signal);
    // If this call made another tool available, that one is registered before the agent gets the reply.
    if (!tool.annotations.readOnlyHint) await update().catch(() => {});
    return result;
  }
  await context.registerTool({ ...tool, execute }, { signal: controller.signal });
  registered.set(tool.name, controller);
}
