// What can be clicked, and what an element is called.
import { descendants, parentOf } from "./dom.js";
import { textOf } from "./text.js";

export const BUTTONS =
  "button, summary, [role=button], [role=option], [role=menuitem], input[type=button], input[type=submit], input[type=image]";
const NAMING = [
  "id",
  "name",
  "part",
  "data-testid",
  "data-test-id",
  "data-test",
  "data-role",
  "data-slot",
  "data-action",
  "aria-controls",
];

/**
 * Each name that the page's authors gave the element, as lower-case words.
 * @param {Element} element
 */
export function nameList(element) {
  // Utility classes with a condition or a value, such as "disabled:opacity-50", say nothing of what it is.
  const classes = [...element.classList].filter((name) => !/[:[/]/.test(name));
  const names = [
    element.localName.includes("-") && element.localName,
    ...NAMING.map((name) => element.getAttribute(name)),
    ...classes,
  ];
  const toWords = (/** @type {string} */ name) => name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[\W_]+/g, " ");
  return names.flatMap((name) => (name ? toWords(name).trim().toLowerCase() : []));
}

/** @param {Element} element */
export const namesOf = (element) => nameList(element).join(" , ");

/**
 * What a control says to a visitor, or else to a screen reader.
 * @param {Element} control
 */
export function labelOf(control) {
  const shown = control instanceof HTMLInputElement ? control.value : textOf(control);
  return (shown || hiddenLabelOf(control) || control.textContent || "").replace(/\s+/g, " ").trim();
}

/** @param {Element} element */
export function hiddenLabelOf(element) {
  const labels = ["aria-label", "title", "alt"].map((name) => element.getAttribute(name));
  return labels.filter(Boolean).join(" , ");
}

/**
 * All that a control and its icon are called.
 * @param {Element} control
 */
export function wordsOf(control) {
  const parts = [control, ...descendants(control).slice(0, 8)];
  return [labelOf(control).slice(0, 200), ...parts.flatMap((part) => [hiddenLabelOf(part), namesOf(part)])].join(" , ");
}

/**
 * A button, a link, or the outermost element that shows a hand.
 * @param {Element} element
 */
export function isClickable(element) {
  if (element.matches(`${BUTTONS}, a[href], [onclick]`)) return true;
  const parent = parentOf(element);
  return (
    getComputedStyle(element).cursor === "pointer" && parent !== null && getComputedStyle(parent).cursor !== "pointer"
  );
}

/**
 * The address of a link that leads away from the page.
 * @param {Element} element
 */
export function destinationOf(element) {
  const isLink =
    element instanceof HTMLAnchorElement && !/^(#|javascript:|$)/i.test(element.getAttribute("href") ?? "");
  return isLink ? element.href : null;
}

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(":disabled, [aria-disabled=true], [readonly], [contenteditable=false]");
}
