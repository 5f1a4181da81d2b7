// Note what a screen reader would be told: new text in live regions, text that gets the focus, and ariaNotify().
import { childrenOf, encloses, lineage } from "../js/dom.js";
import { focusedElement } from "./focus.js";
import { describe } from "./parts.js";

const LIVE =
  "[aria-live=polite i], [aria-live=assertive i], :is([role=log], [role=status], [role=alert], output):not([aria-live=off i])";
const LISTEN_EVERY_MS = 30;

/** @type {{node: Node | null, text: string}[]} */
const heard = [];
/** @type {Map<Element, Map<Node, string>>} each live region, with its text at the last look */
let regions = new Map();
/** @type {Map<Element, Map<Node, string>>} those that came with their text in them, which no screen reader reads */
const cameFilled = new Map();

/** @param {Element} element */
function isHiddenFromReaders(element) {
  const { display, visibility } = getComputedStyle(element);
  return element.matches("[aria-hidden=true], [inert], script, style") || display === "none" || visibility === "hidden";
}

/**
 * Every element that a screen reader can get at, from this one down.
 * @param {Element} element
 * @returns {Element[]}
 */
const exposed = (element) =>
  isHiddenFromReaders(element)
    ? []
    : [element, ...childrenOf(element).flatMap((one) => (one instanceof Element ? exposed(one) : []))];

/**
 * The texts in an element by their nodes, without the parts that have a live setting of their own.
 * @param {Element} element
 * @param {string} leftOut a selector
 */
function textsIn(element, leftOut, found = new Map()) {
  for (const child of childrenOf(element)) {
    if (child instanceof Text) found.set(child, child.data);
    if (!(child instanceof Element) || child.matches(leftOut) || isHiddenFromReaders(child)) continue;
    if (child.ariaLabel) found.set(child, child.ariaLabel);
    textsIn(child, leftOut, found);
  }
  return found;
}

/** @param {Map<Node, string>} texts @param {Map<Node, string>} before */
function hear(texts, before = new Map()) {
  for (const [node, text] of texts) {
    if (before.get(node) === text) continue;
    const grown = heard.findLast((one) => one.node === node && text.startsWith(one.text));
    if (grown) grown.text = text;
    else heard.push({ node, text });
  }
}

/** @param {boolean} isFirst */
function lookAtRegions(isFirst) {
  const before = regions;
  regions = new Map();
  for (const region of exposed(document.documentElement).filter((one) => one.matches(LIVE))) {
    const known = before.get(region);
    // What comes while a region is busy is read once it no longer is.
    const isBusy = known && region.ariaBusy === "true";
    const texts = isBusy ? known : textsIn(region, `${LIVE}, [aria-live=off i]`);
    regions.set(region, texts);
    if (isFirst || !/additions|text|all/.test(region.getAttribute("aria-relevant") ?? "all")) continue;
    if (known || region.role === "alert") hear(texts, known);
    else cameFilled.set(region, texts);
  }
}

/** @param {Element | null} field the input, if it is in this document */
export function listen(field) {
  const old = new Set(exposed(document.documentElement));
  let lastFocused = focusedElement();
  lookAtRegions(true);
  setInterval(() => {
    lookAtRegions(false);
    const focused = focusedElement();
    // An old element is read as the focus comes to it. A new one is the reply's own, and may still be filling.
    const isRead = focused && (focused !== lastFocused || !old.has(focused));
    if (isRead && !focused.matches("button") && !(field && encloses(focused, field)))
      hear(textsIn(focused, "textarea"));
    lastFocused = focused;
  }, LISTEN_EVERY_MS);
  for (const prototype of [window.Element.prototype, window.Document.prototype]) {
    const notify = Reflect.get(prototype, "ariaNotify");
    if (!notify) continue;
    /** @this {Node} @param {unknown[]} given */
    function noting(...given) {
      heard.push({ node: null, text: String(given[0]) });
      return notify.apply(this, given);
    }
    Reflect.set(prototype, "ariaNotify", noting);
  }
}

/** @param {Element | null} bubble the reply's, if it is in this document */
export function heardSoFar(bubble) {
  const around = bubble ? lineage(bubble) : [];
  const muting = around.find((one) => one.matches("[aria-live=off i], [aria-busy=true], [aria-hidden=true]"));
  const late = [...cameFilled].filter(([, texts]) => texts.size);
  return {
    texts: heard.map(({ text }) => text),
    came_filled: late.map(([region, texts]) => [describe(region), [...texts.values()].join("")]),
    muted_by: muting ? describe(muting) : null,
  };
}
