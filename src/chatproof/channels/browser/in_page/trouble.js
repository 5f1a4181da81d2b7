// Signs in the page that a turn went wrong: error notices, and sockets that broke.
import { childrenOf, encloses, isShown, parentOf, queryAll } from "./dom.js";
import { readContent } from "./text.js";

const ERROR_NAME = /(^|[\s_-])(error|failed|failure)($|[\s_-])|[a-z]Error\b/;
const STATE_ATTRIBUTES = ["class", "data-status", "data-state", "data-type", "data-testid"];
// Highlighters mark what they cannot parse as an error.
const QUOTED = "pre, code, [class*=katex], [class*=math]";
const TOASTS = "[role=alert], [role=status], [role=alertdialog], [class*=toast i], [class*=snackbar i]";

/** @typedef {"error" | "alert" | null} Mark an alert may be no more than a way to have a message read aloud */

/**
 * How the element, or its wrapper, is marked.
 * @param {Element} element
 * @returns {Mark}
 */
export function markOf(element) {
  const both = [element, parentOf(element)].filter((one) => one !== null);
  if (both.some((one) => STATE_ATTRIBUTES.some((name) => ERROR_NAME.test(one.getAttribute(name) ?? "")))) return "error";
  return both.some((one) => one.matches("[role=alert]")) ? "alert" : null;
}

/**
 * The marked parts of a bubble, which may be all of it.
 * @param {Element} element
 * @returns {{text: string, mark: Mark}[]}
 */
export function noticesIn(element) {
  if (element.matches(QUOTED) || !isShown(element)) return [];
  const mark = markOf(element);
  if (mark) return [{ text: readContent(element).text, mark }].filter(({ text }) => text);
  return childrenOf(element).flatMap((child) => (child instanceof Element ? noticesIn(child) : []));
}

/**
 * Where a page shows a notice outside the widget.
 * @param {Element} panel
 * @param {(Document | ShadowRoot)[]} roots
 */
export function toastsBeside(panel, roots) {
  return queryAll(TOASTS, roots).filter((toast) => !encloses(panel, toast) && !encloses(toast, panel));
}

/**
 * Playwright tells that a socket closed, but not whether it broke.
 * @param {() => void} onBreak called when one that sends from now on does
 * @returns {() => void} stops the watching
 */
export function watchSockets(onBreak) {
  const send = WebSocket.prototype.send;
  const onClose = (/** @type {CloseEvent} */ event) => (!event.wasClean || event.code === 1011) && onBreak();
  WebSocket.prototype.send = function (data) {
    this.addEventListener("close", onClose);
    return send.call(this, data);
  };
  return () => void (WebSocket.prototype.send = send);
}
