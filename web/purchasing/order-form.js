/**
 * The declarative WebMCP form for an outside browser. It is blank, because a browser's agent can read whatever a page
 * shows. Without `toolautosubmit`, an agent fills it and a person submits it. Script can submit a form too, so that
 * approves nothing: it only brings up the dialog in Enclave's own window.
 */

/** @typedef {{ok: boolean, error?: string, [field: string]: unknown}} Reply */
/** @typedef {(name: string, args: object) => Promise<Reply>} CallTool */

const FIELDS = [
  ["name", "Recipient", "Who receives the goods."],
  ["address", "Street address", "Street and number of the shop's own address."],
  ["city", "City", "City."],
  ["region", "State or region", "State or region, where the address has one."],
  ["postal_code", "Postal code", "Postal code."],
  ["country", "Country", "Country."],
  ["phone", "Phone", "A phone number for the carrier."],
];
const SPEEDS = [
  ["", "As it is"],
  ["standard", "Standard"],
  ["express", "Express"],
];

/**
 * @param {CallTool} callTool
 * @returns {HTMLFormElement}
 */
export function orderForm(callTool) {
  const form = Object.assign(document.createElement("form"), { className: "order-form", autocomplete: "off" });
  form.setAttribute("toolname", "request_order");
  form.setAttribute(
    "tooldescription",
    "Fills in the delivery details for the purchasing cart. A person submits the form, and the operator is then asked " +
      "to approve the cart in Enclave's window. Leave a field blank to keep what the shop already has.",
  );

  const speed = document.createElement("select");
  speed.append(...SPEEDS.map(([value, text]) => new Option(text, value)));
  const submit = Object.assign(document.createElement("button"), { type: "submit", textContent: "Request approval" });
  const status = Object.assign(document.createElement("p"), { role: "status" });
  form.append(
    ...FIELDS.map((field) => labelled(textInput(120), ...field)),
    labelled(speed, "speed", "Delivery speed", "Express costs more, and counts against the budget."),
    labelled(textInput(1000), "reason", "Reason", "Why this order is needed. The operator reads it."),
    submit,
    status,
  );

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const filled = [...new FormData(form)].filter(([, value]) => value.trim());
    submit.disabled = true;
    status.textContent = "Waiting for the operator in Enclave's window. Nothing has been ordered.";
    const outcome = requestOrder(callTool, Object.fromEntries(filled)).then((reply) => {
      submit.disabled = false;
      status.textContent = reply.ok ? "Approved. The checkout tool is offered now." : reply.error;
      return reply;
    });
    if (event.agentInvoked) event.respondWith(outcome);
  });
  return form;
}

/**
 * Never rejects, since a browser drops the message of a tool's error.
 * @param {CallTool} callTool
 * @param {Record<string, string>} fields
 * @returns {Promise<Reply>}
 */
async function requestOrder(callTool, { reason, ...details }) {
  try {
    const saved = Object.keys(details).length ? await callTool("set_shipping_details", details) : { ok: true };
    return saved.ok ? await callTool("request_approval", { reason }) : saved;
  } catch {
    return { ok: false, code: "failed", error: "The link to Enclave broke. Check in its window what was approved." };
  }
}

/** @param {number} maxLength */
function textInput(maxLength) {
  return Object.assign(document.createElement("input"), { type: "text", maxLength });
}

/**
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} name
 * @param {string} text
 * @param {string} description
 */
function labelled(control, name, text, description) {
  control.name = name;
  control.setAttribute("toolparamdescription", description);
  const label = document.createElement("label");
  label.append(text, control);
  return label;
}
