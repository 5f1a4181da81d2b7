// What a visitor can press after a reply: quick replies, and the controls that bring the rest of its text.
import { destinationOf, isClickable, isDisabled, labelOf } from "./controls.js";
import { encloses, lineage } from "./dom.js";
import { CONTINUE_WORDS, saysOnly, SHOW_MORE_WORDS } from "./words.js";

/** @typedef {import("./view.js").View} View */

const TOGGLES = "summary, [aria-expanded], [aria-haspopup]:not([aria-haspopup=false])";
const MEASUREMENT = /^[\d.,]+ ?(tokens?|t(ok(ens)?)?\/s(ec)?|m?s)$/i;

/**
 * Quick replies may stand in a bubble, below it, or above the composer.
 * @param {View} view
 */
export function buttonLabels({ lines, elsewhere, isShared, isEarlier }) {
  const inThread = lines.flatMap(({ runs }) => runs.flatMap(({ control }) => control ?? []));
  const outside = elsewhere
    .filter((piece) => !isEarlier(piece))
    .flatMap(
      ({ element }) => lineage(element, isShared).findLast((one) => isClickable(one) && !destinationOf(one)) ?? [],
    );
  return [...new Set([...inThread, ...outside])]
    .filter(canBePressed)
    .map(labelOf)
    .filter((label) => label && !MEASUREMENT.test(label));
}

/**
 * Not what only folds something out, or shows a tip when it is pointed at.
 * @param {Element} control
 */
function canBePressed(control) {
  const { cursor, pointerEvents } = getComputedStyle(control);
  const isInert = isDisabled(control) || pointerEvents === "none" || /help|text|not-allowed/.test(cursor);
  return !isInert && !control.matches(TOGGLES);
}

/**
 * The control that unfolds the rest of a message. It stands in that message's row, as a quick reply need not.
 * @param {View} view
 * @param {Set<Element>} tried
 */
export function expanderIn({ lines }, tried) {
  const rows = lines.flatMap(({ runs, path }) => (runs.some(({ mark }) => !mark) ? (path.at(-1) ?? []) : []));
  return lines
    .flatMap(({ runs }) => runs.flatMap(({ control }) => control ?? []))
    .find((one) => !tried.has(one) && isExpander(one) && rows.some((row) => encloses(row, one)));
}

/** @param {Element} control */
function isExpander(control) {
  return saysOnly(SHOW_MORE_WORDS, labelOf(control)) && !control.matches("[aria-expanded=true]");
}

/**
 * The label of a button that has the bot go on writing.
 * @param {string[]} labels
 */
export function continueLabel(labels) {
  return labels.find((label) => saysOnly(CONTINUE_WORDS, label)) ?? null;
}
