/** The shop's address, the speed, and the shop's own estimates of what delivery costs. */

import { h } from "../dom.js";
import { shop } from "../format.js";
import { agentTag, button, patch, run, savedAsTyped } from "./parts.js";

const SPEEDS = { standard: "Standard", express: "Express" };

export function deliverySection() {
  const discard = button("Undo agent's changes", () => run("discard_written"), {
    class: "quiet small",
    title: "Goes back to what you typed",
  });
  const address = h("div", { class: "address" });
  const speeds = Object.entries(SPEEDS).map(([speed, label]) => speedRow(speed, label));
  const estimates = h("p", { class: "small" });
  const element = h(
    "section",
    { class: "delivery", "aria-label": "Delivery" },
    h("div", { class: "toolbar" }, h("h2", { class: "spacer" }, "Delivery"), discard),
    address,
    h("div", { role: "radiogroup", "aria-label": "Delivery speed" }, ...speeds.map((row) => row.element)),
    estimates,
  );
  let fields = null;

  function show({ delivery }) {
    if (!fields) {
      fields = delivery.fields.map((field) => addressField(field, delivery.longest));
      address.append(...fields.map((field) => field.element));
    }
    for (const [place, { name, value }] of delivery.fields.entries()) fields[place].show(value, delivery.writers[name]);
    for (const row of speeds) row.show(delivery);
    discard.hidden = Object.keys(delivery.writers).length === 0;
    const amounts = shop.currency ? `, in ${shop.currency},` : "";
    estimates.textContent = `Your own estimates${amounts} for each supplier in the cart. No supplier is asked.`;
  }

  function reveal() {
    element.scrollIntoView();
    (address.querySelector("input:invalid") ?? address.querySelector("input")).focus();
  }

  return { element, show, reveal };
}

/**
 * @param {{name: string, label: string, required: boolean}} field
 * @param {number} longest
 */
function addressField({ name, label, required }, longest) {
  const input = h("input", { name, required, maxlength: longest, placeholder: !required && "Optional" });
  const showValue = savedAsTyped(input, (value) => run("fill_in", { field: name, value }));
  const tag = h("span");
  return {
    element: h("label", { "data-field": name }, h("span", { class: "small" }, label, tag), input),
    show(value, agent) {
      showValue(value, Boolean(agent));
      input.classList.toggle("by-agent", Boolean(agent));
      patch(tag, agent && agentTag(agent));
    },
  };
}

/**
 * @param {string} speed
 * @param {string} label
 */
function speedRow(speed, label) {
  const onclick = () => run("fill_in", { field: "speed", value: speed });
  const choice = h("input", { type: "radio", name: "speed", value: speed, onclick });
  const tag = h("span");
  const rate = h("input", {
    class: "number",
    inputmode: "decimal",
    "aria-label": `Estimate for ${speed} delivery`,
    onchange: async () => {
      if (!(await run("set_rate", { speed, rate: rate.value }))) rate.value = rate.defaultValue;
    },
  });
  const element = h("div", { class: "speed" }, h("label", { class: "spacer" }, choice, label, tag), rate);
  return {
    element,
    show({ speed: chosen, writers, rates }) {
      const agent = chosen === speed && writers.speed;
      choice.checked = chosen === speed;
      element.classList.toggle("by-agent", Boolean(agent));
      patch(tag, agent && agentTag(agent));
      const stored = rates[speed].toFixed(2);
      if (stored !== rate.defaultValue) rate.value = rate.defaultValue = stored;
    },
  };
}
