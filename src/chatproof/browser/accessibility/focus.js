// Say where the keyboard's focus is.
import { descendants, encloses, lineage } from "../js/dom.js";

// In these, Tab stops once, and the arrow keys lead to the other items.
const GROUPS = "[role=tablist], [role=menu], [role=menubar], [role=toolbar], [role=radiogroup], [role=listbox]";
const CONTROLS = "button, a[href], summary, [role=button], [role=tab], [role=menuitem], [role=link]";

/** The focused element of this document, also inside a shadow root. */
export function focusedElement() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused === document.body ? null : focused;
}

/**
 * "on" if a key would go to the control, and "near" if the arrow keys may lead there.
 * @param {Element} control what a mouse would click, which may be a button's icon, wrapper or label
 */
export function focusSeenFrom(control) {
  const focused = focusedElement();
  if (!focused) return "away";
  const own = /** @type {HTMLLabelElement} */ (control).control ?? control;
  const isItsButton = encloses(focused, own) && (focused.matches(CONTROLS) || descendants(focused).length < 6);
  if (encloses(own, focused) || isItsButton) return "on";
  const isOfOneChoice = [own, focused].every((one) => one.matches("input[type=radio]"));
  const group = lineage(focused).find((one) => one.matches(GROUPS));
  if (isOfOneChoice) return own.getAttribute("name") === focused.getAttribute("name") ? "near" : "away";
  return group && encloses(group, own) ? "near" : "away";
}
