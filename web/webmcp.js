/** Offers Enclave's tools to the browser's agent. No other file touches `modelContext`. */

import { ask, on, send } from "./bridge.js";

/** The part of WebMCP that Enclave uses, for the embedded Chromium, which has none of its own. */
class StandIn extends EventTarget {
  #tools = new Map();

  async registerTool(tool, { signal } = {}) {
    if (this.#tools.has(tool.name)) throw new DOMException("Duplicate tool name", "InvalidStateError");
    signal?.throwIfAborted();
    this.#tools.set(tool.name, tool);
    signal?.addEventListener("abort", () => {
      this.#tools.delete(tool.name);
      this.dispatchEvent(new Event("toolchange"));
    });
    this.dispatchEvent(new Event("toolchange"));
  }

  async getTools() {
    const tools = [...this.#tools.values()].map(({ execute: _, ...described }) => described);
    return tools.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  async executeTool({ name }, input = {}, { signal = new AbortController().signal } = {}) {
    const tool = this.#tools.get(name);
    if (!tool) throw new DOMException("The tool is not registered", "UnknownError");
    signal.throwIfAborted();
    return JSON.stringify(await tool.execute(input, { signal }));
  }
}

/**
 * Keeps `modelContext` in step with the registry for as long as the page lives.
 * @param {(tools: {name: string, title?: string}[]) => void} [show] Given what is really registered, on each change.
 */
export async function offerTools(show) {
  document.modelContext ??= navigator.modelContext ?? new StandIn();
  const context = document.modelContext;
  /** @type {Map<string, AbortController>} */
  const registered = new Map();

  async function update() {
    const offered = await ask("tools.list");
    for (const [name, controller] of registered) {
      if (offered.some((tool) => tool.name === name)) continue;
      registered.delete(name);
      controller.abort();
    }
    for (const tool of offered.filter(({ name }) => !registered.has(name))) {
      const controller = new AbortController();
      const execute = (input, options) => callTool(tool.name, input, options?.signal);
      await context.registerTool({ ...tool, execute }, { signal: controller.signal });
      registered.set(tool.name, controller);
    }
    const tools = await context.getTools();
    send({ registered: tools.map(({ name }) => name) });
    show?.(tools);
  }

  let updating = update();
  on("tools", () => {
    updating = updating.then(update, update);
  });
  await updating;
}

/**
 * @param {string} name
 * @param {unknown} input
 * @param {AbortSignal} [signal]
 */
export async function callTool(name, input, signal) {
  const text = await ask("tools.call", { name, input }, signal);
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
}
