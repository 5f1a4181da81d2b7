// A form in the chat. It is sent as a message, with a line for each field.

/** @typedef {{label: string, kind: string, options: string[], value: string}} Field */

/** @param {Field} field */
function createControl({ label, kind, options, value }) {
  const control = document.createElement(kind === "choice" ? "select" : "input");
  if (control instanceof HTMLInputElement) control.type = kind;
  else control.append(new Option("Choose one", ""), ...options.map((option) => new Option(option)));
  const isCheckbox = kind === "checkbox";
  return Object.assign(control, { name: label, value: isCheckbox ? "yes" : value, required: !isCheckbox });
}

/**
 * @param {Field[]} fields
 * @param {(message: string) => void} send
 */
export function createForm(fields, send) {
  const form = document.createElement("form");
  for (const field of fields) {
    const label = Object.assign(document.createElement("label"), { className: field.kind });
    label.append(field.label, createControl(field));
    form.append(label);
  }
  form.append(Object.assign(document.createElement("button"), { textContent: "Submit" }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send([...new FormData(form)].map(([label, value]) => `${label}: ${value}`).join("\n"));
  });
  return form;
}
