// Read text as a visitor sees it: in reading order, without what is hidden, and with spaces where the screen has them.
import { childrenAsRead, editableOf, innerBodyOf, isShown } from "./dom.js";

const CLOSES = /^[.,;:!?)\]}…%»”’。、，]/u;
const OPENS = /[([{«“‘]$/u;
// In ems. A space is about a quarter of one.
const NARROWEST_SPACE = 0.15;
const FORMULA = ".katex, math";
const EMOJI = /^(?![#*\d]+$)[\p{Extended_Pictographic}\p{Emoji_Component}]+$/u;
export const NOT_TEXT =
  "script, style, template, noscript, svg, select, textarea, input, [contenteditable]:not([contenteditable=false])";

/**
 * @typedef {object} Piece the text of one text node
 * @property {string} text
 * @property {string} gap the white space that parts it from the piece before
 * @property {Element} element
 * @property {Element} block the nearest element around it that starts a line
 */

/**
 * Letters and digits only, as text may be rendered from Markdown.
 * @param {string} text
 */
export const gist = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * The shown text under the root, in reading order.
 * @param {Element} root
 * @param {(element: Element) => void} onShown called for each shown element, as one walk is all that a page should bear
 * @param {Set<Element>} trusted the input and what holds it, where a conversation is read; they always count as shown
 */
export function piecesOf(root, onShown = () => {}, trusted = new Set()) {
  /** @type {Piece[]} */
  const pieces = [];
  const spacing = new Spacing();
  let gap = "";

  /** @param {string} separator what must stand before the next text; a line break outranks a space */
  const separate = (separator) => (gap = gap.includes("\n") ? gap : separator);

  /**
   * @param {string} data
   * @param {string} collapse the CSS white-space-collapse that applies to it
   * @param {Element} element
   * @param {Element} block
   */
  function write(data, collapse, element, block) {
    const keepsSpaces = collapse === "preserve" || collapse === "break-spaces";
    const shown = keepsSpaces ? data : data.replace(collapse === "preserve-breaks" ? /[ \t]+/g : /[ \t\r\n]+/g, " ");
    const text = shown.trim();
    const space = (/** @type {string} */ white) =>
      white && (white === " " && !keepsSpaces ? separate(" ") : (gap += white));
    space(shown.slice(0, shown.length - shown.trimStart().length));
    if (!text) return;
    pieces.push({ text, gap, element, block });
    gap = "";
    space(shown.slice(shown.trimEnd().length));
  }

  /**
   * A whole conversation in one text has a piece for each line.
   * @param {string} data
   * @param {Element} element
   */
  function writeLog(data, element) {
    for (const line of data.split(/(?=\n)/)) write(line, "preserve", element, element);
  }

  /**
   * @param {Element} element
   * @param {Element} outerBlock
   * @param {"cells" | "words" | null} row what its parent lays out side by side, if it does
   */
  function visit(element, outerBlock, row) {
    if (element.localName === "br") return void (gap = `${gap.replaceAll(" ", "")}\n`);
    const style = getComputedStyle(element);
    if (element !== root && !trusted.has(element) && !isShown(element, style)) return;
    onShown(element);
    const inner = trusted.size ? innerBodyOf(element) : null; // the messages may be in a frame beside the input
    if (inner) return void (inner.isContentEditable || visit(inner, element, null));
    // The reply may be a draft that can be edited, or a log in a text area.
    const isOtherField = trusted.size > 0 && !trusted.has(element);
    if (isOtherField && element instanceof HTMLTextAreaElement) return writeLog(element.value, element);
    if (element !== root && element.matches(NOT_TEXT) && !(isOtherField && element.matches("[contenteditable]")))
      return;
    // The glyphs of a formula stand in no order that can be read: a fraction's lower half may come first.
    const source = element.matches(FORMULA) && element.querySelector("annotation")?.textContent;
    if (source) return write(source, "collapse", element, outerBlock);
    const isInline = row === "words" || /^(inline|contents|ruby|math)/.test(style.display);
    const emoji = isInline && emojiOf(element, style);
    if (emoji) return write(emoji, "collapse", element, outerBlock);
    const isCell = style.display === "table-cell" || (row !== null && element.localName === "span");
    const separator = isInline ? "" : isCell ? " " : "\n";
    const block = isInline ? outerBlock : element;
    const isCollapsed = element instanceof HTMLDetailsElement && !element.open;
    const isRow = style.display.includes("flex") && style.flexDirection === "row";
    if (separator) separate(separator);
    const children = childrenAsRead(element, style);
    const ownRow = isRow ? (areWordBoxes(children) ? "words" : "cells") : null;
    for (const child of children) {
      if (child instanceof Element) visit(child, block, ownRow);
      else if (child instanceof Text && !isCollapsed && style.fontSize !== "0px") {
        if (child.data.trim() && spacing.standsApart(child, style, !gap && /^\S/.test(child.data))) gap = " ";
        if (holdsLog(element, style)) writeLog(child.data, element);
        else write(child.data, style.whiteSpaceCollapse, element, block);
      }
    }
    if (separator) separate(separator);
  }

  visit(root, root, null);
  return pieces;
}

/**
 * Whether its own text is a conversation, as it scrolls and keeps line breaks.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function holdsLog(element, style) {
  const mayScroll = element.localName === "pre" || element.role === "log" || /auto|scroll/.test(style.overflowY);
  return mayScroll && style.whiteSpaceCollapse === "preserve";
}

/**
 * The character that a picture in a line of text stands for.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function emojiOf(element, style) {
  const isPicture = element.localName === "img" || (element.role === "img" && !element.textContent);
  const name = isPicture && (element.getAttribute("alt") ?? element.ariaLabel);
  if (!name || !EMOJI.test(name)) return null;
  return element.getBoundingClientRect().height <= 3 * parseFloat(style.fontSize) ? name : null;
}

/** @param {Element} element */
export const textOf = (element) => joined(piecesOf(element));

/** @param {{gap: string, text: string}[]} pieces */
export function joined(pieces) {
  return pieces.reduce((whole, { gap, text }) => whole + gap + text, "").trim();
}

/** @param {Element} field */
export function valueOf(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return editableOf(field).innerText ?? "";
}

/** Follows the texts of one walk that have no white space between them. */
class Spacing {
  /** @type {Text | null} */
  #last = null;
  #wereApart = false;
  #range = document.createRange();

  /**
   * @param {Text} node the next text
   * @param {CSSStyleDeclaration} style
   * @param {boolean} isInDoubt false if white space parts it from the last text anyway
   */
  standsApart(node, style, isInDoubt) {
    const last = this.#last;
    this.#last = node;
    if (!isInDoubt || !last || last.nextSibling === node || CLOSES.test(node.data) || OPENS.test(last.data))
      return false;
    // Measuring each letter of a long conversation would slow the page down.
    if (!this.#wereApart && areLikeLetters(last, node)) return false;
    if (isStyledPart(last, node) || isStyledPart(node, last)) return false;
    const [before, after] = [this.#boxesOf(last).at(-1), this.#boxesOf(node).at(0)];
    if (!before || !after) return false;
    // Where the line wraps, the last two on one line tell what kind of boxes these are.
    if (after.top >= before.bottom - before.height / 4) return this.#wereApart;
    const distance = Math.max(after.left - before.right, before.left - after.right);
    return (this.#wereApart = distance > NARROWEST_SPACE * parseFloat(style.fontSize));
  }

  /** @param {Text} node */
  #boxesOf(node) {
    this.#range.selectNodeContents(node);
    return [...this.#range.getClientRects()];
  }
}

/**
 * @param {Text} one
 * @param {Text} next
 */
function areLikeLetters({ data, parentElement: box }, next) {
  const nextBox = next.parentElement;
  const areNeighbours = box?.nextSibling === nextBox && box?.parentElement?.firstChild !== box;
  return data.length === 1 && next.data.length === 1 && areNeighbours && box?.className === nextBox?.className;
}

/**
 * A part of the other text's sentence, such as code on a padded background.
 * @param {Text} one
 * @param {Text} other
 */
function isStyledPart({ parentElement: inner }, { parentElement: outer }) {
  if (!inner || inner === outer || !outer?.contains(inner)) return false;
  const { display, marginLeft, marginRight } = getComputedStyle(inner);
  return display === "inline" && !parseFloat(marginLeft) && !parseFloat(marginRight);
}

/**
 * Whether a flexible row lays out a text word by word, or letter by letter, as against a name beside a message.
 * @param {Node[]} children
 */
function areWordBoxes(children) {
  const boxes = children.filter((one) => one instanceof Element).filter((one) => one.textContent.trim());
  const hasWords = (/** @type {string} */ text) => /\S\s+\S/.test(text);
  // A box may hide a tooltip.
  const isMore = (/** @type {Element} */ one) =>
    hasWords(one.textContent) && hasWords(Reflect.get(one, "innerText") ?? "");
  if (boxes.length < 2 || boxes.some(isMore)) return false;
  const [name] = boxes[0].classList;
  const areAlike = boxes.every((one) => one.classList[0] === name);
  return areAlike && (Boolean(name) || boxes.length > 2 || boxes.every((one) => one.textContent.length === 1));
}
