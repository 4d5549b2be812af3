/** The page for an outside browser: the live list of tools and the order form, and nothing of the shop. */

import { ask, connect, on } from "../bridge.js";
import { fill, h } from "../dom.js";
import { orderForm } from "../purchasing/order-form.js";
import { callTool, isNative, offerTools, withdrawTools } from "../webmcp.js";

const part = (id) => document.getElementById(id);

/** @param {{name: string, title?: string, description: string, annotations?: Record<string, boolean>}[]} tools */
function showTools(tools) {
  part("offer").hidden = !tools.length;
  part("count").textContent = `${tools.length} tools offered now`;
  const entries = tools.map(({ name, title, description, annotations }) =>
    h(
      "li",
      { title: description },
      h("code", {}, name),
      h("span", { class: "muted spacer" }, title),
      annotations?.consequentialHint && h("span", { class: "tag agent" }, "Needs your approval"),
    ),
  );
  fill(part("tools"), entries);
}

/** @param {boolean} wanted */
function showForm(wanted) {
  const form = part("order").querySelector("form");
  part("order").hidden = !wanted;
  if (!wanted) form?.remove();
  else if (!form) part("order").append(orderForm(async (...call) => (await callTool(...call)).structuredContent));
}

/**
 * @param {string} text
 * @param {"good" | "warn"} tone
 */
function showState(text, tone) {
  Object.assign(part("state"), { textContent: text, className: `tag ${tone}` });
}

// The address holds the secret, and so does every address relative to it.
const socket = new WebSocket(new URL("../link", location.href.replace(/^http/, "ws")));
socket.addEventListener("open", async () => {
  await connect(socket);
  on("order_form", showForm);
  showForm(await ask("order_form.shown"));
  await offerTools(showTools);
  part("no-webmcp").hidden = isNative;
  showState("Connected", "good");
});
socket.addEventListener("close", async () => {
  await withdrawTools();
  showForm(false);
  part("disconnected").hidden = false;
  showState("Disconnected", "warn");
});
