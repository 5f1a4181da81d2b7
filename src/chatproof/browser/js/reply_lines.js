// Describe the text after the question, line by line: what it is in, and what marks it as no part of a message.
import { codeBlockIn, codeOf, holdsCodeBlock, markAroundCode } from "./code.js";
import { BUTTONS, destinationOf, isClickable, nameList } from "./controls.js";
import { descendants, encloses, lineage, parentOf } from "./dom.js";
import { textOf } from "./text.js";
import { CARD_NAME, LABEL_NAME, saysOnly, WORDS } from "./words.js";

// A table without a head is layout.
const STRUCTURE = "pre, table:has(th), ul, ol, dl, blockquote, h1, h2, h3, h4, h5, h6, math";
const PROSE = `${STRUCTURE}, code, p:not([class], [style])`;
export const MARKUP = "a, sup, sub, code, strong, em";
const CURSOR = /^[▀-▟●⬤•|_❙❚]$/u;
export const TRAILING_CURSOR = new RegExp(PATTERNS.trailingCursor, "u");
// Room for a scroll bar or an icon on one side.
const SIDE_PX = 24;
// Digits after a unit or a single letter are no power, as in "m2". Python reads a backend's HTML by the same rule.
const UNIT = /(^|\P{L})([kcdm]m|ft|in|yd|mi|\p{L})$/u;
export const CLOCK =
  /^\P{L}*(\p{L}{2,9}\.?,? ){0,3}\d{1,2}:\d\d(:\d\d)?( ?[ap]\.?m\.?| Uhr)?\P{L}*$|^(just )?now$|^.{1,16} ago$/iu;

/**
 * @typedef {import("./text.js").Piece} Piece
 * @typedef {"control" | "ornament" | "cursor" | "label" | "time" | null} Mark
 * @typedef {{text: string, gap: string, mark: Mark, element: Element, control?: Element}} Run text of one style
 * @typedef {{runs: Run[], path: Element[], bubble: Element, card: Element | undefined, code?: Element}} Line
 */

/**
 * @param {Piece[]} pieces
 * @param {(element: Element) => boolean} isShared true for what holds other messages too
 * @param {Set<Element> | null} pinned the bot's bubbles, where a selector names them
 * @returns {Line[]}
 */
export function linesOf(pieces, isShared, pinned) {
  /** @type {Line[]} */
  const lines = [];
  // Asked anew for each line, this would walk a long bubble as often as it has lines.
  /** @type {Map<Element, boolean>} */
  const cards = new Map();
  const isKnownCard = (/** @type {Element} */ one) => cards.get(one) ?? cards.set(one, isCard(one)).get(one);
  pieces.forEach(({ text, gap, element, block }, index) => {
    const path = lineage(element, isShared);
    const bubbleOf = () =>
      lineage(element).findLast((one) => pinned?.has(one)) ?? path.findLast(isBubble) ?? path.at(-1) ?? element;
    const previous = lines.at(-1)?.code;
    if (previous && path.includes(previous)) return;
    const code = codeBlockIn(path);
    const outside = code ? path.slice(path.indexOf(code)) : [];
    if (code && !outside.some((one) => one.matches(BUTTONS))) {
      const card = outside.findLast(isKnownCard);
      lines.push({ runs: runsOfCode(code, gap), path: outside, bubble: bubbleOf(), card, code });
      return;
    }
    if (previous) gap = breaksIn(gap);
    const control = controlIn(path);
    const run = { text, gap, element, control, mark: control ? "control" : markIn(path, text) };
    const line = pieces[index - 1]?.block === block && !gap.includes("\n") ? lines.at(-1) : undefined;
    const last = line?.runs.at(-1);
    if (last && isPower(run, last)) run.text = text = `^${text}`;
    const isMarkedAlike = last && last.mark === run.mark && last.control === control;
    if (isMarkedAlike && (isSameStyle(last.element, element) || path.some(isCode))) last.text += gap + text;
    else if (line) line.runs.push(run);
    else {
      const outer = path.includes(block) ? path.slice(path.indexOf(block)) : path;
      lines.push({ runs: [run], path: outer, bubble: bubbleOf(), card: path.findLast(isKnownCard) });
    }
  });
  for (const { runs } of lines) {
    // A sentence may end in a time of its own, and have the message's behind it.
    if (runs.length > 1 && runs.every(({ mark }) => mark === "time") && /\p{L}{2} \p{L}{2}/u.test(runs[0].text))
      runs[0].mark = null;
    for (const run of runs.filter((one) => isCitation(one, runs))) [run.mark, run.control] = ["ornament", undefined];
    for (const run of runs.filter((one) => isInSentence(one, runs))) [run.mark, run.control] = [null, undefined];
  }
  markAroundCode(lines);
  for (const line of lines.filter(({ code }) => code)) dissolveCodeBox(line, lines);
  return lines;
}

/** @param {string} gap */
const breaksIn = (gap) => gap.replace(/[^\n]/g, "") || "\n";

/**
 * A block is one run, so that none of its lines can be taken for a label or a status.
 * @param {Element} element
 * @param {string} gap
 * @returns {Run[]}
 */
function runsOfCode(element, gap) {
  const { code, extras } = codeOf(element);
  const text = code.trimStart();
  /** @type {Run[]} */
  const runs = [
    { text, gap: breaksIn(gap) + code.slice(0, code.length - text.length), mark: null, element },
    { text: extras.join(" "), gap: " ", mark: "ornament", element },
  ];
  return text ? runs.filter((run) => run.text) : runs.slice(1);
}

/**
 * The box around a block and its header is no card, and no bubble of its own among the paragraphs of a message.
 * @param {Line} line
 * @param {Line[]} lines
 */
function dissolveCodeBox(line, lines) {
  const prose = lines.filter(({ code, runs }) => !code && runs.some(({ mark }) => !mark));
  const { card } = line;
  if (card && !prose.some((other) => other.card === card))
    for (const other of lines.filter((one) => one.card === card)) other.card = undefined;
  const beside = prose.filter(({ bubble }) => encloses(bubble, line.bubble));
  const level = line.path.findIndex((one) => beside.some(({ path }) => path.includes(one)));
  if (level < 1) return;
  line.bubble = beside.find(({ path }) => path.includes(line.path[level]))?.bubble ?? line.bubble;
  line.path = [line.path[0], ...line.path.slice(level)];
}

/** @param {Element} element */
function isRaised(element) {
  return lineage(element, (one) => !getComputedStyle(one).display.startsWith("inline")).some(
    (one) => one.localName === "sup" || /super|top/.test(getComputedStyle(one).verticalAlign),
  );
}

/**
 * Raised digits right after a figure or a word. They are written as in "10^3", unless they end a unit such as "m2".
 * @param {Run} run
 * @param {Run} last the one before it
 */
function isPower({ text, gap, element }, last) {
  const isAttached = !gap && /^\d/.test(text) && !UNIT.test(last.text.slice(-4));
  return isAttached && isRaised(element) && !isRaised(last.element) && sizeOf(element) < sizeOf(last.element);
}

/**
 * The number of a source: it can be clicked, and is set off from the sentence that it stands in.
 * @param {Run} run
 * @param {Run[]} runs its line
 */
function isCitation(run, runs) {
  if (!/^\^?\d{1,3}([ ,]+\d{1,3})*$/.test(run.text)) return false;
  const sentence = runs.slice(0, runs.indexOf(run)).find(({ mark }) => !mark);
  const link = sentence && (run.control ?? lineage(run.element).slice(0, 3).find(isClickable));
  if (!sentence || !link || encloses(link, sentence.element)) return false;
  // After a space and on the line, it may be a word of the sentence, such as a telephone number.
  return isRaised(run.element) || (!run.gap && (isPainted(link) || sizeOf(run.element) < sizeOf(sentence.element)));
}

/**
 * Words that can be clicked may still be words of the reply.
 * @param {Run} run
 * @param {Run[]} runs its line
 */
function isInSentence(run, runs) {
  if (!run.control || !/\p{L}{2}/u.test(run.text) || runs.every(({ mark }) => mark)) return false;
  if (run === runs.at(-1) && (saysOnly(WORDS.showMore, run.text) || WORDS.showLess.test(run.text))) return false;
  const isPlain =
    !run.control.matches(BUTTONS) && getComputedStyle(run.control).display === "inline" && !isPainted(run.control);
  const place = runs.indexOf(run);
  const isSurrounded = [runs.slice(0, place), runs.slice(place + 1)].every((side) =>
    side.some(({ mark, text }) => !mark && /\p{L}/u.test(text)),
  );
  return isPlain || isSurrounded;
}

/**
 * @param {Element} one
 * @param {Element} other
 */
function isSameStyle(one, other) {
  return one.localName === other.localName && one.className === other.className && one.localName !== "a";
}

/** @param {Element} element */
const isCode = (element) => element.localName === "pre";

/** @param {Element} element */
function hasBullet(element) {
  const { display, listStyleType } = getComputedStyle(element);
  return display === "list-item" && listStyleType !== "none";
}

/** @param {Element[]} path */
function controlIn(path) {
  if (path.some(destinationOf)) return undefined;
  // A whole message may show a hand, to copy it or to show its time.
  const isChip = (/** @type {Element} */ one) =>
    isClickable(one) &&
    !one.matches("a[href^='#']:not([href='#'])") &&
    one !== path.at(-1) &&
    !hasBullet(one) &&
    one.textContent.length < 120 &&
    !one.querySelector("p:not([class])");
  const row = path.at(-1);
  const neighbours = [row?.previousElementSibling, row?.nextElementSibling];
  const isLoneChip = row && isClickable(row) && neighbours.some((one) => one && isClickable(one));
  const control = path.findLast((one) => one.matches(BUTTONS) || isChip(one));
  return control ?? (isLoneChip && row.textContent.length < 120 ? row : undefined);
}

/**
 * @param {Element[]} path
 * @param {string} text
 * @returns {Mark}
 */
function markIn(path, text) {
  if (path.some((one) => one.matches("pre, code"))) return isAroundCode(path) ? "ornament" : null;
  if (CURSOR.test(text) && path[0]?.textContent.trim() === text && !path[0].nextSibling) return "cursor";
  if (path.slice(0, 3).some((one) => isPicture(one, text))) return "ornament";
  if (path.some((one) => one.localName === "details" || nameList(one).some((name) => LABEL_NAME.test(name))))
    return "label";
  const isSetOff = () => path.length > 1 && !path[0].matches(MARKUP) && sizeOf(path[0]) < sizeOf(path[1]);
  const isClock = CLOCK.test(text) && (!path.some((one) => one.matches(`${PROSE}, ${MARKUP}`)) || isSetOff());
  return isClock || path.some((one) => one.localName === "time") ? "time" : null;
}

/**
 * A header that Markdown's <pre> holds together with the block.
 * @param {Element[]} path
 */
function isAroundCode(path) {
  const isText = isCode(path[0]) || path.some((one) => one.matches("code, li, p:not([class], [style])"));
  return !isText && path.some((one) => isCode(one) && holdsCodeBlock(one));
}

/**
 * Initials in a square, or a word that an icon font draws as a picture.
 * @param {Element} element
 * @param {string} text
 */
function isPicture(element, text) {
  if (text.length > 24 || element.children.item(8) || element.textContent.trim() !== text) return false;
  const isIconFont = /icon|symbols|awesome/i.test(getComputedStyle(element).fontFamily.split(",")[0]);
  if (isIconFont && /^[a-z_\d]+$|^\p{Co}$/u.test(text)) return true;
  const { width, height } = element.getBoundingClientRect();
  const isSmallSquare = Math.abs(width - height) < 0.01 && width >= 14 && width <= 72;
  return [...text].length <= 3 && !/^\d+$/.test(text) && isSmallSquare && isPainted(element);
}

/** @param {Element} element */
export function isPainted(element) {
  const style = getComputedStyle(element);
  const hasBorder = [style.borderTopWidth, style.borderLeftWidth].every((width) => parseFloat(width) > 0);
  const isClear = /^rgba.*, 0\)$|\/ 0\)$/.test(style.backgroundColor);
  return hasBorder || !isClear || style.backgroundImage !== "none" || style.boxShadow !== "none";
}

/** @param {Element} element */
const isBubble = (element) => !element.matches("pre, code, table, tr, th, td, blockquote, mark") && isPainted(element);

/** @param {Element} element */
function isCard(element) {
  if (element.matches("pre, table, p") || !element.firstElementChild) return false;
  const inside = descendants(element);
  const hasPicture = inside.some((one) => one.localName === "img" && one.getBoundingClientRect().width > 72);
  const isNamed = nameList(element).some((name) => CARD_NAME.test(name));
  if (!hasPicture && !isNamed) return false;
  const hasAction = [element, ...inside].some((one) => (destinationOf(one) || one.matches(BUTTONS)) && textOf(one));
  const boxes = inside.filter((one) => one.firstElementChild && isPainted(one) && !one.matches(BUTTONS));
  return !boxes.some(isCard) && (isNamed ? hasPicture || hasAction : hasAction && isPainted(element));
}

/**
 * How a line looks. Lines with one `slot` play one part: a message's text, its sender, its time.
 * @param {Line} line
 * @param {Set<string>} old the texts from before the question; a tag beside every reply is one
 */
export function appearanceOf({ runs, path, code }, old) {
  const own = runs.filter(({ text, mark }) => !mark && !old.has(text));
  const longestFirst = (own.length ? own : runs).toSorted((a, b) => b.text.length - a.text.length);
  const { element } = longestFirst.find((run) => !destinationOf(run.element)) ?? longestFirst[0];
  const holder =
    path.find((one) => !one.matches(`${PROSE}, li, table, tr, td, th, tbody, thead`)) ?? path.at(-1) ?? element;
  const isProse = code !== undefined || path.slice(0, -1).some((one) => one.matches(STRUCTURE));
  const size = sizeOf(lineage(element).find((one) => !one.matches(MARKUP)) ?? element);
  // Where the messages are the rows of a table, each column has its part.
  const cell = path.slice(-2).find((one) => one instanceof HTMLTableCellElement);
  const column = cell ? ` ${cell.cellIndex}` : "";
  return {
    slot: `${holder.localName}.${holder.getAttribute("class") ?? holder.getAttribute("style") ?? ""} ${isProse ? sizeOf(holder) : size}${column}`,
    size,
    is_bold: Number(getComputedStyle(element).fontWeight) >= 600,
    is_link: runs.every((run) => lineage(run.element).slice(0, 3).some(destinationOf)),
    is_prose: isProse,
    is_code: code !== undefined,
    contrast: contrastOf(element),
  };
}

/**
 * Whether the text is set in the middle of the list, where neither side's messages stand.
 * @param {Element[]} path from its element to its row
 * @param {number} echoSize the font size of the question
 */
export function isCentred(path, echoSize = Infinity) {
  const list = path.length ? parentOf(path[path.length - 1]) : null;
  const isSetSo = (/** @type {Element} */ one) => {
    const { textAlign, alignSelf, justifyContent, marginLeft, marginRight } = getComputedStyle(one);
    const hasEqualMargins = marginLeft === marginRight && parseFloat(marginLeft) > SIDE_PX;
    return hasEqualMargins || [textAlign, alignSelf, justifyContent].some((value) => value.endsWith("center"));
  };
  if (!list || !path.some(isSetSo)) return false;
  const range = document.createRange();
  range.selectNodeContents(path[0]);
  const [text, around] = [range.getBoundingClientRect(), list.getBoundingClientRect()];
  const [left, right] = [text.left - around.left, around.right - text.right];
  // A message that fills its bubble may happen to have like margins.
  const isAligned = getComputedStyle(path[0]).textAlign.endsWith("center");
  return Math.abs(left - right) < SIDE_PX && (isAligned || (left > 2 * SIDE_PX && sizeOf(path[0]) < echoSize));
}

/** @param {Element} element */
export const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize) || 0;

/**
 * From 0, for text in the colour of its background, to 1.
 * @param {Element} element
 */
function contrastOf(element) {
  const styles = lineage(element).map((one) => getComputedStyle(one));
  const behind = styles.map((style) => shadeOf(style.backgroundColor)).find(({ alpha }) => alpha > 0.5)?.light ?? 1;
  const { light, alpha } = shadeOf(styles[0].color);
  return Math.abs(light - behind) * alpha;
}

/** @param {string} colour as computed, in any notation */
function shadeOf(colour) {
  const [first = 0, second = 0, third = 0, alpha = 1] = (colour.match(/-?[\d.]+/g) ?? []).map(Number);
  if (/^(ok)?l/.test(colour)) return { light: first > 1 ? first / 100 : first, alpha };
  return { light: (0.3 * first + 0.59 * second + 0.11 * third) / (colour.startsWith("rgb") ? 255 : 1), alpha };
}
