// What can be clicked and what an element is called, and how to ready one for the mouse or the keyboard.
import { descendants, editableOf, encloses, middleOf, parentOf, rootOf } from "./dom.js";
import { textOf } from "./text.js";

export const BUTTONS =
  "button, summary, [role=button], [role=option], [role=menuitem], input[type=button], input[type=submit], input[type=image]";
export const TEST_IDS = ["data-testid", "data-test-id", "data-test"];
const NAMING = ["id", "name", "part", ...TEST_IDS, "data-role", "data-slot", "data-action", "aria-controls"];
const OF_A_CLICK = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];

/**
 * Each name that the page's authors gave the element, as lower-case words.
 * @param {Element} element
 */
export function nameList(element) {
  // Utility classes with a condition or a value, such as "disabled:opacity-50", say nothing of what it is.
  const classes = [...element.classList].filter((name) => !/[:[/]/.test(name));
  const customTag = element.localName.includes("-") && element.localName;
  const names = [customTag, ...NAMING.map((name) => element.getAttribute(name)), ...classes];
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

/** @param {Element} control */
export const labelsOf = (control) => `${labelOf(control)} , ${hiddenLabelOf(control)}`;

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
  const showsHand = (/** @type {Element} */ one) => getComputedStyle(one).cursor === "pointer";
  const parent = parentOf(element);
  return showsHand(element) && parent !== null && !showsHand(parent);
}

/**
 * The address of a link that leads away from the page.
 * @param {Element} element
 */
export function destinationOf(element) {
  const staysOnPage = /^(#|javascript:|$)/i.test(element.getAttribute("href") ?? "");
  return element instanceof HTMLAnchorElement && !staysOnPage ? element.href : null;
}

/** @param {Element} element */
export const actsInPage = (element) => isClickable(element) && !destinationOf(element);

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(":disabled, [aria-disabled=true], [readonly], [contenteditable=false]");
}

/** @type {() => boolean} */
let endGuard = () => false;

/**
 * Where to click, or null if that is not plain. Until `hasHit` is called, a click elsewhere is swallowed.
 * @param {Element} element
 */
export async function aimAt(element) {
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const before = middleOf(element);
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const [x, y] = middleOf(element);
  const top = element.isConnected && rootOf(element).elementFromPoint(x, y);
  const isZoomed = visualViewport?.scale !== 1 || visualViewport.offsetLeft || visualViewport.offsetTop;
  if (before.join() !== [x, y].join() || !top || !encloses(element, top) || isDisabled(element) || isZoomed)
    return null;
  /** @type {boolean | undefined} */
  let isOnIt;
  const guard = (/** @type {Event} */ event) => {
    if (!event.isTrusted || (isOnIt ??= event.composedPath().includes(element))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  endGuard();
  for (const type of OF_A_CLICK) addEventListener(type, guard, true);
  endGuard = () => {
    for (const type of OF_A_CLICK) removeEventListener(type, guard, true);
    // With no event seen, the page's own listener took it first, and a second click could send a question twice.
    return isOnIt !== false;
  };
  return [x, y];
}

export const hasHit = () => endGuard();

/**
 * False if something else keeps the focus.
 * @param {HTMLElement} field
 */
export function takeFocus(field) {
  field.focus();
  editableOf(field).focus();
  return field.contains(rootOf(field).activeElement);
}

/**
 * So that what is typed replaces it. False if there is nothing to replace.
 * @param {HTMLElement} field
 */
export function selectText(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    field.select();
    return field.value !== "";
  }
  const editable = editableOf(field);
  editable.ownerDocument.getSelection()?.selectAllChildren(editable);
  return editable.textContent !== "";
}
