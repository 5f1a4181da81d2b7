// The faults that make the widget hard to use. The server names the fault in the page.

/**
 * @param {string} selector
 * @param {(element: HTMLElement) => void} change
 */
const each = (selector, change) => document.querySelectorAll(selector).forEach((one) => change(/** @type {HTMLElement} */ (one)));

export const fault = document.body.dataset.fault;

if (fault === "unlabelled") {
  for (const name of ["aria-label", "placeholder"]) each("#chat-form *", (control) => control.removeAttribute(name));
}
if (fault === "mouse-only") each("#chat-launcher, #chat button", (button) => (button.tabIndex = -1));
if (fault === "unannounced") each("#chat-log", (log) => (log.role = "group"));
if (fault === "wider-than-phone") each("#chat", (panel) => (panel.style.width = "720px"));
