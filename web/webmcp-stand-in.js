/**
 * WebMCP's imperative API, for a browser without its own, such as the embedded Chromium.
 * scripts/verify_native_webmcp.py checks that it behaves as native Chromium does.
 */

const NAME = /^[\w.-]{1,128}$/;
const HINTS = ["consequentialHint", "debugging", "readOnlyHint", "untrustedContentHint"];

export class StandIn extends EventTarget {
  #tools = new Map();
  /** @type {((event: Event) => void) | null} */
  ontoolchange = null;

  constructor() {
    super();
    this.addEventListener("toolchange", (event) => this.ontoolchange?.(event));
  }

  async registerTool({ name, title = "", description, inputSchema, annotations, execute }, { signal } = {}) {
    if (name === undefined || description === undefined || typeof execute !== "function") {
      throw new TypeError("A tool needs a name, a description and an execute function.");
    }
    if (inputSchema !== undefined && !isObject(inputSchema)) throw new TypeError("inputSchema is not an object.");
    if (this.#tools.has(name)) throw new DOMException("That name is already registered.", "InvalidStateError");
    if (!NAME.test(name) || !description) throw new DOMException("Bad name or description.", "InvalidStateError");
    signal?.throwIfAborted();
    const hints = annotations && Object.fromEntries(HINTS.map((hint) => [hint, Boolean(annotations[hint])]));
    const listing = copy({ name, title, description, inputSchema, annotations: hints, origin: location.origin });
    this.#tools.set(name, { listing, execute });
    signal?.addEventListener("abort", () => {
      this.#tools.delete(name);
      this.#announce();
    });
    await this.#announce();
  }

  async getTools() {
    const tools = [...this.#tools.values()].map(({ listing }) => ({ ...copy(listing), window }));
    return tools.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  async executeTool(handle, input = {}, { signal } = {}) {
    if (handle?.description === undefined) throw new TypeError("Pass one of the tools that getTools() gave.");
    if (!isObject(input)) throw new TypeError("The input is not an object.");
    signal?.throwIfAborted();
    const tool = this.#tools.get(handle.name);
    if (!tool) throw new DOMException("The tool is no longer registered.", "UnknownError");
    const call = new AbortController();
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => {
        reject(signal.reason);
        call.abort();
      });
      run(tool, copy(input), call.signal).then(resolve, () => {
        reject(new DOMException("The tool failed.", "UnknownError"));
      });
    });
  }

  async #announce() {
    await null; // listeners never run inside the call that made the change
    this.dispatchEvent(new Event("toolchange"));
  }
}

async function run({ execute }, input, signal) {
  const result = await execute(input, { signal });
  return (isObject(result) ? JSON.stringify(result) : String(result)) || "Operation succeeded";
}

function isObject(value) {
  return Object(value) === value;
}

function copy(value) {
  return JSON.parse(JSON.stringify(value));
}
