// Find the signs on the screen that the bot is at work, such as typing dots or a stop button, and follow how they come
// and go during a turn.
import { buttonsBeside, takesText } from "./composer.js";
import { BUTTONS, hiddenLabelOf, isDisabled, labelOf, nameList, wordsOf } from "./controls.js";
import { allRoots, descendants, encloses, isReachable, queryAll, takesSpace } from "./dom.js";
import { isPainted, TRAILING_CURSOR } from "./reply_lines.js";
import { describe } from "./selectors.js";
import { textOf, valueOf } from "./text.js";
import { WORDS } from "./words.js";

/**
 * @typedef {"stop" | "composer" | "indicator" | "marker" | "motion"} Kind
 * @typedef {{kind: string, name: string, moves?: boolean, text?: string}} Sign
 */

const MARKED_BUSY = "[role=progressbar], progress, [aria-busy=true], [data-streaming=true], [data-is-streaming=true]";
const NEGATED = /(^| )(not|no|done|finished|complete|completed|loaded|hidden|idle|false|off)( |$)/;
const ELLIPSIS = /^.{0,60}(\.\.\.|…)$/u;

/** @param {{kind: string, name: string}} sign */
const keyOf = ({ kind, name }) => `${kind} ${name}`;

export class BusySigns {
  /** @param {Element} field idle and empty */
  constructor(field) {
    this.idleField = field;
    this.idleFaces = [buttonFaces(field)];
    /** @type {Map<string, unknown[]>} */
    this.before = new Map();
    /** @type {Set<Element>} */
    this.shownBefore = new Set();
    /** @type {Map<Element, string>} */
    this.textsBefore = new Map();
    /** @type {Map<string, {kind: string, name: string, text?: string, moves: boolean, last: number, isOn: boolean}>} */
    this.seen = new Map();
  }

  /**
   * Call with the question typed. What shows now is no sign.
   * @param {ReturnType<typeof import("./view.js").contentsOf>} contents
   * @param {Element} field
   */
  begin({ shown, pieces }, field) {
    this.before = Map.groupBy(signsIn(shown, field), keyOf);
    this.shownBefore = new Set(shown);
    this.textsBefore = new Map(pieces.map(({ element, text }) => [element, text]));
    this.idleFaces.push(buttonFaces(field));
  }

  /**
   * @param {import("./view.js").View} view
   * @param {Element} field
   * @param {Set<Element> | null} pinned
   * @param {number} now
   */
  note(view, field, pinned, now) {
    const found = [...signsIn(view.shown, field), ...this.#inText(view)];
    const isPicture = (/** @type {Element} */ one) =>
      one.localName === "img" && !this.shownBefore.has(one) && view.isBesideList(one);
    for (const picture of view.shown.filter(isPicture)) found.push({ kind: "status", name: describe(picture) });
    if ([...(pinned ?? [])].some(takesSpace)) found.push({ kind: "pinned", name: "" });
    const isComparable = field === this.idleField && field.isConnected && !valueOf(field).trim();
    if (isComparable && !this.idleFaces.includes(buttonFaces(field))) found.push({ kind: "button", name: "" });
    for (const sign of this.seen.values()) sign.isOn = false;
    for (const [key, alike] of Map.groupBy(found, keyOf)) {
      if (alike.length <= (this.before.get(key)?.length ?? 0)) continue;
      const { kind, name, text, moves } = alike[alike.length - 1];
      // Words and dots say that work goes on, as motion does.
      const says =
        /\p{L}|\.\.|…|[·•●].*[·•●]/su.test(text ?? "") || (text ?? "") !== (this.seen.get(key)?.text ?? text ?? "");
      this.seen.set(key, { kind, name, text, moves: Boolean(moves) || says, last: now, isOn: true });
    }
  }

  /** @param {number} time */
  extendTo(time) {
    for (const sign of this.seen.values()) if (sign.isOn) sign.last = Math.max(sign.last, time);
  }

  /**
   * A cursor behind the text, and a status line outside the list.
   * @param {import("./view.js").View} view
   */
  #inText({ lines, echo, elsewhere, isInList }) {
    /** @type {Sign[]} */
    const found = [];
    const last = lines.flatMap(({ runs }) => runs).findLast(({ mark }) => !mark || mark === "cursor");
    if (last?.mark || TRAILING_CURSOR.test(last?.text ?? "")) found.push({ kind: "marker", name: "a cursor" });
    for (const { element, text } of echo.length ? elsewhere.filter((piece) => piece.text.length < 60) : []) {
      const earlier = this.textsBefore.get(element) ?? text;
      const isReworded = earlier.replace(/\d/g, "") !== text.replace(/\d/g, "") && !isInList(element);
      const kind = ELLIPSIS.test(text) ? "marker" : isReworded || WORDS.typing.test(text) ? "status" : null;
      if (kind) found.push({ kind, name: describe(element), moves: kind === "marker" });
    }
    return found;
  }
}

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
  for (const { effect, playState } of allRoots().flatMap((root) => root.getAnimations())) {
    if (!(effect instanceof KeyframeEffect) || effect.getTiming().iterations !== Infinity) continue;
    const element = effect.target?.closest("svg") ?? effect.target;
    if (element && playState === "running" && inWidget.has(element) && (effect.pseudoElement || isDrawn(element)))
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
  const isInline = getComputedStyle(element).display.startsWith("inline");
  return isInline && Boolean(element.previousSibling?.textContent?.trim());
}

/** @param {Element} element */
function isDrawn(element) {
  const isPicture = (/** @type {Element} */ one) =>
    (one.matches("svg, img, canvas") || isPainted(one)) && takesSpace(one);
  return [element, ...descendants(element)].some(isPicture) || textOf(element) !== "";
}

/** @param {Element} element */
function isCalledBusy(element) {
  if (element.matches(MARKED_BUSY)) return true;
  if (element.matches(BUTTONS) || element.closest("pre, code")) return false;
  const states = ["data-status", "data-state"].map((name) => element.getAttribute(name) ?? "");
  const label = element.matches("[role=status], [role=img], img") ? hiddenLabelOf(element) : "";
  const names = [...nameList(element), ...states, label].filter((name) => WORDS.busy.test(name));
  return names.some((name) => !NEGATED.test(name) && !/^caret |(down|up|left|right)$/.test(name));
}

/**
 * Some apps have theirs in a toolbar, far from the conversation.
 * @param {Element} field
 */
function stopButtons(field) {
  const beside = field.isConnected ? buttonsBeside(field) : [];
  const near = beside.filter((button) => WORDS.stop.test(wordsOf(button)) || /cancel/i.test(wordsOf(button)));
  const isStop = (/** @type {Element} */ button) => {
    const label = `${button.textContent.trim()} ${hiddenLabelOf(button)}`.trim();
    return /^stop( (generat|respon|stream|answer)\w*( \w+)?)?$/i.test(label) && isReachable(button);
  };
  return [...new Set([...near, ...queryAll(BUTTONS).filter(isStop)])].filter((button) => !isDisabled(button));
}

/**
 * How the composer's prompt and buttons look. In any language, Send turns into something else while the bot is at work.
 * @param {Element} field
 */
function buttonFaces(field) {
  const faces = buttonsBeside(field).map((button) => {
    const shapes = descendants(button).map((part) => part.localName + (part.getAttribute("d") ?? "").slice(0, 30));
    return [labelOf(button), hiddenLabelOf(button), isDisabled(button), ...shapes].join();
  });
  return [field.getAttribute("placeholder"), ...faces].join();
}
