// Prepare for the mouse and the keyboard, which act on whatever is under the pointer or has the focus.
import { isDisabled } from "./controls.js";
import { editableOf, encloses, middleOf, rootOf } from "./dom.js";

const OF_A_CLICK = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];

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
