// Signs on the screen that the bot is at work.
import { buttonsBeside, takesText } from "./composer.js";
import { BUTTONS, hiddenLabelOf, isDisabled, labelOf, nameList, wordsOf } from "./controls.js";
import { allRoots, descendants, encloses, isReachable, queryAll, takesSpace } from "./dom.js";
import { isPainted } from "./lines.js";
import { describe } from "./selectors.js";
import { textOf } from "./text.js";
import { BUSY_WORDS, STOP_WORDS } from "./words.js";

/**
 * @typedef {"stop" | "composer" | "indicator" | "marker" | "motion"} Kind
 * @typedef {{kind: string, name: string, moves?: boolean, text?: string}} Sign
 */

const NEGATED = /(^| )(not|no|done|finished|complete|completed|loaded|hidden|idle|false|off)( |$)/;

/**
 * @param {Element[]} shown the widget's elements
 * @param {Element} field
 * @returns {Sign[]}
 */
export function signsIn(shown, field) {
  /** @type {[Kind, Element][]} */
  const found = stopButtons(field).map((button) => ["stop", button]);
  const isLocked = !field.isConnected || !takesText(field) || !field.checkVisibility();
  const inWidget = new Set(shown);
  for (const element of shown.filter(isCalledBusy).filter(takesSpace)) {
    const text = textOf(element);
    const isBare = !/[\p{L}\p{N}]/u.test(text) || (text.length < 60 && /typing$|\.\.\.$|…$/.test(text));
    found.push([isBare && !encloses(element, field) && !endsALine(element) ? "indicator" : "marker", element]);
  }
  for (const animation of allRoots().flatMap((root) => root.getAnimations())) {
    const { effect } = animation;
    const target =
      effect instanceof KeyframeEffect && effect.getTiming().iterations === Infinity ? effect.target : null;
    const pseudo = effect instanceof KeyframeEffect && effect.pseudoElement;
    const element = target?.closest("svg") ?? target;
    if (element && animation.playState === "running" && inWidget.has(element) && (pseudo || isDrawn(element)))
      found.push(["motion", element]);
  }
  for (const drawing of shown.filter((one) => one.localName === "svg" && one.querySelector("[repeatCount=indefinite]")))
    found.push(["motion", drawing]);
  const moving = found.flatMap(([kind, element]) => (kind === "motion" ? element : []));
  const signs = found.map(([kind, element]) => ({
    kind,
    name: describe(element),
    // Nothing tells whether a picture moves.
    moves: moving.some((one) => encloses(element, one)) || [element, ...descendants(element)].some(isPictureFile),
    text: kind === "indicator" ? textOf(element) : "",
  }));
  return isLocked ? [{ kind: "composer", name: "" }, ...signs] : signs;
}

/** @param {Element} element */
const isPictureFile = (element) => element.matches("img, canvas, video, progress");

/**
 * As a cursor does. It belongs to the text before it, and announces no other.
 * @param {Element} element
 */
function endsALine(element) {
  return (
    getComputedStyle(element).display.startsWith("inline") && Boolean(element.previousSibling?.textContent?.trim())
  );
}

/** @param {Element} element */
function isDrawn(element) {
  const isPicture = (/** @type {Element} */ one) =>
    (one.matches("svg, img, canvas") || isPainted(one)) && takesSpace(one);
  return [element, ...descendants(element)].some(isPicture) || textOf(element) !== "";
}

/** @param {Element} element */
function isCalledBusy(element) {
  if (
    element.matches("[role=progressbar], progress, [aria-busy=true], [data-streaming=true], [data-is-streaming=true]")
  )
    return true;
  if (element.matches(BUTTONS) || element.closest("pre, code")) return false;
  const names = [
    ...nameList(element),
    ...["data-status", "data-state"].map((name) => element.getAttribute(name) ?? ""),
  ];
  const label = element.matches("[role=status], [role=img], img") ? hiddenLabelOf(element) : "";
  return [...names, label].some(
    (name) => BUSY_WORDS.test(name) && !NEGATED.test(name) && !/^caret |(down|up|left|right)$/.test(name),
  );
}

/**
 * Some apps have theirs in a toolbar, far from the conversation.
 * @param {Element} field
 */
function stopButtons(field) {
  const beside = field.isConnected
    ? buttonsBeside(field).filter((button) => STOP_WORDS.test(wordsOf(button)) || /cancel/i.test(wordsOf(button)))
    : [];
  const isStop = (/** @type {Element} */ button) => {
    const label = `${button.textContent.trim()} ${hiddenLabelOf(button)}`.trim();
    return /^stop( (generat|respon|stream|answer)\w*( \w+)?)?$/i.test(label) && isReachable(button);
  };
  return [...new Set([...beside, ...queryAll(BUTTONS, allRoots()).filter(isStop)])].filter(
    (button) => !isDisabled(button),
  );
}

/**
 * How the composer's prompt and buttons look. In any language, Send turns into something else while the bot is at work.
 * @param {Element} field
 */
export function buttonFaces(field) {
  const faces = buttonsBeside(field).map((button) => {
    const shapes = descendants(button).map((part) => part.localName + (part.getAttribute("d") ?? "").slice(0, 30));
    return [labelOf(button), hiddenLabelOf(button), isDisabled(button), ...shapes].join();
  });
  return [field.getAttribute("placeholder"), ...faces];
}
