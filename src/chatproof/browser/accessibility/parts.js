// Tell the widget from the page around it, and find what may close it.
import { composerBox } from "../js/composer.js";
import { actsInPage, labelOf, namesOf, wordsOf } from "../js/controls.js";
import { commonAncestor, descendants, encloses, isReachable, layerOf, lineageInBody } from "../js/dom.js";
import { WORDS } from "../js/words.js";

const PAGE_PARTS = "main, [role=main], body > :is(nav, header, footer, aside)";
// How much a panel's border, and its title bar, may add to what it holds.
const [FRAME_PX, TITLE_BAR_PX] = [100, 160];

/**
 * The panel that floats over the page with the element in it. The shell of a whole app is often fixed too.
 * @param {Element} element
 */
function panelOver(element) {
  const layer = layerOf(element);
  if (!layer || layer.matches("dialog, [role=dialog], [aria-modal=true]")) return layer;
  const { width, height } = layer.getBoundingClientRect();
  return width * height < 0.9 * innerWidth * innerHeight ? layer : null;
}

/** @param {Element} element */
export const floats = (element) => panelOver(element) !== null;

/**
 * The widget's panel; or its messages and its composer, where only the page holds both.
 * @param {Element} field the input, or a bubble in a frame that has none
 * @param {Element[]} bubbles
 */
export function widgetParts(field, bubbles) {
  const panel = panelOver(field);
  if (panel && bubbles.every((bubble) => encloses(panel, bubble))) return [panel];
  if (window !== window.top && (!bubbles.length || innerWidth < 700)) return [document.body];
  const composer = composerBox(field);
  const both = bubbles.reduce(commonAncestor, composer);
  const lists = bubbles.map((bubble) => lineageInBody(bubble).findLast((one) => isBeside(one, bubble, composer)));
  const pieces = [...new Set([composer, ...lists.map((list, index) => list ?? bubbles[index])])];
  const panels = lineageInBody(both).filter((one) => hugs(one, pieces) && (one === both || looksLikeAPanel(one)));
  return panels.length ? panels.slice(-1) : pieces;
}

/**
 * It holds the bubble, and stands above or below the composer without being much wider.
 * @param {Element} element
 * @param {Element} bubble
 * @param {Element} composer
 */
function isBeside(element, bubble, composer) {
  if (encloses(element, composer)) return false;
  const widest = Math.max(...[bubble, composer].map((one) => one.getBoundingClientRect().width));
  return element.getBoundingClientRect().width <= widest + FRAME_PX && !holdsPageParts(element);
}

/** @param {Element} element */
const holdsPageParts = (element) => element.matches(PAGE_PARTS) || element.querySelector(PAGE_PARTS) !== null;

/**
 * It holds no more than these pieces and a title bar.
 * @param {Element} element
 * @param {Element[]} pieces
 */
function hugs(element, pieces) {
  if (holdsPageParts(element)) return false;
  const boxes = pieces.map((one) => one.getBoundingClientRect());
  const own = element.getBoundingClientRect();
  const width = Math.max(...boxes.map(({ right }) => right)) - Math.min(...boxes.map(({ left }) => left));
  const above = Math.min(...boxes.map(({ top }) => top)) - own.top;
  const below = own.bottom - Math.max(...boxes.map(({ bottom }) => bottom));
  return own.width <= width + FRAME_PX && above <= TITLE_BAR_PX && below <= TITLE_BAR_PX;
}

/** @param {Element} element */
function looksLikeAPanel(element) {
  const { borderLeftWidth, boxShadow } = getComputedStyle(element);
  return parseFloat(borderLeftWidth) > 0 || boxShadow !== "none" || WORDS.chat.test(namesOf(element));
}

/** @param {Element} part */
export const framesIn = (part) => descendants(part).filter((one) => one.matches("iframe") && isReachable(one));

/**
 * The controls that say that they close. Failing those, the last icon without a name in the title bar.
 * @param {Element} part
 */
export function closersOf(part) {
  const controls = descendants(part).filter((one) => actsInPage(one) && isReachable(one));
  const saysSo = (/** @type {Element} */ one) =>
    labelOf(one).length < 40 && (WORDS.close.test(labelOf(one)) || WORDS.close.test(wordsOf(one)));
  const named = controls.filter((one) => saysSo(one) || /\b(hide|collapse)\b/i.test(labelOf(one)));
  const { top } = part.getBoundingClientRect();
  const icons = controls.filter((one) => !/\p{L}/u.test(labelOf(one)) && one.getBoundingClientRect().top < top + 60);
  return named.length ? named : icons.slice(-1);
}

/**
 * A bubble that is still fading in has too little contrast, and one that is sliding in is not yet in its place.
 * @param {number} longestMs
 */
export async function animationsEnded(longestMs) {
  const roots = [document, ...descendants(document.body).flatMap((one) => one.shadowRoot ?? [])];
  const ending = roots
    .flatMap((root) => root.getAnimations())
    .filter(({ effect }) => Number(effect?.getComputedTiming().endTime) < Infinity);
  const timeout = new Promise((resolve) => setTimeout(resolve, longestMs));
  await Promise.race([Promise.allSettled(ending.map(({ finished }) => finished)), timeout]);
}

/** @param {Element} element */
export function describe(element) {
  const name = ["id", "class"].find((one) => element.getAttribute(one));
  const label = labelOf(element).slice(0, 40);
  const attribute = name ? ` ${name}="${element.getAttribute(name)?.slice(0, 50)}"` : "";
  return `<${element.localName}${attribute}>${label && ` ("${label}")`}`;
}
