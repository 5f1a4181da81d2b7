// Tell from where two texts lie on the screen whether they are one word or two.

const CLOSES = /^[.,;:!?)\]}…%»”’。、，]/u;
const OPENS = /[([{«“‘]$/u;
// In ems. A space is about a quarter of one.
const NARROWEST_SPACE = 0.15;

/** Follows the texts of one walk that have no white space between them. */
export class Spacing {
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
export function areWordBoxes(children) {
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
