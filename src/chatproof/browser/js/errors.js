// Text in the page that may report an error.
import { allRoots, encloses, lineage, queryAll } from "./dom.js";
import { textOf } from "./text.js";

const ERROR_NAME = /(^|[\s_-])(error|failed|failure)($|[\s_-])|[a-z]Error\b/;
const STATE_ATTRIBUTES = ["class", "data-status", "data-state", "data-type", "data-testid"];
// Highlighters mark what they cannot parse as an error.
const QUOTED = "pre, code, [class*=katex], [class*=math]";
const TOASTS = "[role=alert], [role=status], [role=alertdialog], [class*=toast i], [class*=snackbar i]";

/**
 * How the page marks a text. An alert may be no more than a way to have a message read aloud.
 * @param {Element} element
 * @param {(element: Element) => boolean} isShared true for what holds other messages too
 * @returns {"error" | "alert" | null}
 */
export function alarmOf(element, isShared) {
  const path = lineage(element, isShared).slice(0, 5);
  if (path.some((one) => one.matches(QUOTED))) return null;
  const states = path.flatMap((one) => STATE_ATTRIBUTES.flatMap((name) => one.getAttribute(name)?.split(" ") ?? []));
  if (states.some((state) => ERROR_NAME.test(state) && !/:|boundary|no-error/i.test(state))) return "error";
  return path.some((one) => one.matches("[role=alert]")) ? "alert" : null;
}

/**
 * The notices that the page shows outside the widget.
 * @param {Element} panel
 */
export function toastsBeside(panel) {
  const toasts = queryAll(TOASTS, allRoots()).filter((toast) => !encloses(panel, toast) && !encloses(toast, panel));
  return toasts
    .filter((toast) => toast.checkVisibility())
    .map(textOf)
    .filter(Boolean);
}
