// Say what keeps a visitor from seeing certain spots of the input and of the reply.
import { buttonsBeside } from "../js/composer.js";
import { childrenOf, encloses, isShown, lineage, middleOf, parentOf, rootOf, scrolls } from "../js/dom.js";
import { describe } from "./parts.js";

/** @typedef {{x: number, y: number, hidden_by: "side" | "edge" | "cover" | null, cover?: string}} Spot */

/**
 * All that lies at a point, from the top down, through shadow roots.
 * @param {Document | ShadowRoot} root
 * @param {number} x
 * @param {number} y
 * @returns {Element[]}
 */
function stackAt(root, x, y) {
  const own = root.elementsFromPoint(x, y).filter((one) => rootOf(one) === root);
  return own.flatMap((one) => [...(one.shadowRoot ? stackAt(one.shadowRoot, x, y) : []), one]);
}

/** @param {Element} element */
function hidesWhatIsBehind(element) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  const alpha = Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1);
  return (
    isShown(element) && (alpha > 0.5 || backgroundImage.startsWith("url") || element.matches("img, iframe, video"))
  );
}

/**
 * @param {Element} element what is drawn at the point, unless something is in the way
 * @param {number} x
 * @param {number} y
 * @returns {Spot}
 */
function spotOf(element, x, y) {
  const { offsetLeft, offsetTop, width, height } = /** @type {VisualViewport} */ (visualViewport);
  if (x < offsetLeft || x > offsetLeft + width) return { x, y, hidden_by: "side" };
  if (y < offsetTop || y > offsetTop + height) return { x, y, hidden_by: "edge" };
  const around = lineage(element);
  const canBeHit = (/** @type {Element} */ one) =>
    getComputedStyle(one).pointerEvents !== "none" && getComputedStyle(one).display !== "contents";
  const [target = element] = around.filter(canBeHit);
  const stack = rootOf(target).elementsFromPoint(x, y);
  const index = stack.indexOf(target);
  if (index < 0) {
    const cuts = (/** @type {Element} */ one) => {
      const { left, right } = one.getBoundingClientRect();
      return getComputedStyle(one).overflowX !== "visible" && (x < left || x > right);
    };
    if (around.some(cuts)) return { x, y, hidden_by: "side" };
    const modal = document.querySelector(":modal");
    return modal && !encloses(modal, target)
      ? { x, y, hidden_by: "cover", cover: describe(modal) }
      : { x, y, hidden_by: "edge" };
  }
  const over = stack
    .slice(0, index)
    .flatMap((one) => [...(one.shadowRoot && !encloses(one, target) ? stackAt(one.shadowRoot, x, y) : []), one]);
  const cover = over.find((one) => !encloses(target, one) && !encloses(one, target) && hidesWhatIsBehind(one));
  return cover ? { x, y, hidden_by: "cover", cover: describe(cover) } : { x, y, hidden_by: null };
}

/**
 * The start, the middle and the end of a line.
 * @param {Element} element
 * @param {{left: number, right: number, top: number, bottom: number}} line
 */
function spotsOf(element, { left, right, top, bottom }) {
  const inset = Math.min(4, (right - left) / 2);
  return [left + inset, (left + right) / 2, right - inset].map((x) => spotOf(element, x, (top + bottom) / 2));
}

/**
 * The spots of the input. The browser pans to a focused field, which fits while its buttons may not.
 * @param {Element} field
 */
export function inputSpots(field) {
  const buttons = buttonsBeside(field).map((button) => spotOf(button, ...middleOf(button)));
  const cutOff = buttons.filter(({ hidden_by }) => hidden_by === "side");
  return [[...spotsOf(field, field.getBoundingClientRect()), ...cutOff]];
}

/**
 * @param {Node} node
 * @returns {Text[]}
 */
function shownTexts(node) {
  if (node instanceof Text) return node.data.trim() ? [node] : [];
  if (!(node instanceof Element && isShown(node))) return [];
  // Code and tables may well scroll sideways by themselves.
  const scrollsSideways = /auto|scroll/.test(getComputedStyle(node).overflowX) && node.scrollWidth > node.clientWidth;
  return scrollsSideways && node.querySelector("code, tr") ? [] : childrenOf(node).flatMap(shownTexts);
}

/**
 * Scroll the list of messages on a little, as a reader does.
 * @param {Element} bubble
 */
export function readOn(bubble) {
  for (const list of lineage(bubble).filter(scrolls)) list.scrollBy({ top: 60, behavior: "instant" });
}

/**
 * The spots of each line of the reply.
 * @param {Element[]} bubbles
 */
export function replySpots(bubbles) {
  return bubbles.flatMap(shownTexts).flatMap((text) => {
    const range = document.createRange();
    range.setStart(text, text.data.search(/\S/));
    range.setEnd(text, text.data.trimEnd().length);
    const lines = [...range.getClientRects()].filter(({ width }) => width > 1);
    return lines.map((line) => spotsOf(/** @type {Element} */ (parentOf(text)), line));
  });
}

/**
 * Follow the spots of a frame's document out into the document around it.
 * @param {HTMLIFrameElement} iframe
 * @param {Spot[][]} lines
 */
export function spotsOutside(iframe, lines) {
  const { left, top, width } = iframe.getBoundingClientRect();
  const scale = width / iframe.offsetWidth;
  const outside = (/** @type {Spot} */ spot) => {
    const seen = spotOf(iframe, left + (iframe.clientLeft + spot.x) * scale, top + (iframe.clientTop + spot.y) * scale);
    return spot.hidden_by ? { ...spot, x: seen.x, y: seen.y } : seen;
  };
  return lines.map((line) => line.map(outside));
}
