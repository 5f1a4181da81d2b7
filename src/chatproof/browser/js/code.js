// Blocks of code: their exact text, and the header and line numbers that a widget draws around it.
import { BUTTONS, isClickable, nameList, wordsOf } from "./controls.js";
import { childrenOf, commonAncestor, encloses, isShown, lineage } from "./dom.js";
import { NOT_TEXT, textOf } from "./text.js";
import { CODE_HEADER_NAME, LANGUAGE, LINE_NUMBER_NAME, WORDS } from "./words.js";

/** @typedef {import("./reply_lines.js").Line} Line */

const NUMBERS = /^\s*(\d+[.:]?(\s+|$))+$/;
const CAPTION = /^(\S{1,60}|\S{1,20}( \S{1,20}){1,2})(?<![.,:!?…。：！？])$/u;
const WRITTEN_BY_MARKDOWN = "h1, h2, h3, h4, h5, h6, li, th, td, a, :is(p, strong, em, code):not([class], [style])";

/**
 * The element that holds a block's code and least else.
 * @param {Element[]} path
 */
export function codeBlockIn(path) {
  const code = path.findLast((one) => one.localName === "code");
  if (code && standsAlone(code)) return code;
  const pre = path.find((one) => one.localName === "pre");
  // Some widgets set every message in a <pre>, to keep its line breaks.
  const isForCode = pre && /mono|courier|consol|menlo/i.test(getComputedStyle(pre).fontFamily);
  return pre && !holdsCodeBlock(pre) && (isForCode || languagesOf([pre]).length) ? pre : undefined;
}

/** @param {Element} pre */
export const holdsCodeBlock = (pre) =>
  [...pre.querySelectorAll("pre, code")].some((one) => one.localName === "pre" || standsAlone(one));

/** @param {Element} code */
function standsAlone(code) {
  const parent = code.parentElement;
  if (!parent || [...parent.childNodes].some((one) => one instanceof Text && one.data.trim()))
    return getComputedStyle(code).display === "block" && code.textContent.trim().includes("\n");
  if (code.closest("pre") || getComputedStyle(code).display !== "inline") return true;
  return parent.localName === "div" && [...parent.children].every((one) => one.matches(`code, ${BUTTONS}`));
}

/**
 * A highlighter's boxes are no guide to white space: tokens may be flex items, and lines the rows of a table.
 * @param {Element} block
 * @returns {{code: string, extras: string[]}} `extras` are the line numbers and buttons in it
 */
export function codeOf(block) {
  const lines = [""];
  /** @type {string[]} */
  const extras = [];

  /** @param {string} text */
  function append(text) {
    const [rest, ...more] = text.split("\n");
    lines[lines.length - 1] += rest;
    for (const line of more) lines.push(line);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function readInside(element, style) {
    const isRow = style.display.includes("flex")
      ? style.flexDirection.startsWith("row")
      : style.display.includes("grid") && style.gridTemplateColumns.includes(" ");
    let isAfterLine = false;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) isAfterLine = readChild(child, isRow);
      else if (child instanceof Text && !(isAfterLine && /^\n\s*$/.test(child.data)))
        append(style.whiteSpaceCollapse === "collapse" ? child.data.replace(/[ \t\r\n]+/g, " ") : child.data);
    }
  }

  /**
   * @param {Element} element
   * @param {boolean} isInRow
   * @returns {boolean} whether it is a line of its own
   */
  function readChild(element, isInRow) {
    if (element.localName === "br") append("\n");
    const style = getComputedStyle(element);
    if (element.matches(`br, ${NOT_TEXT}`) || !isShown(element, style)) return false;
    const isAtStart = !lines.at(-1);
    if (isExtra(element, block, isAtStart ? lines.length : 0)) {
      extras.push(textOf(element));
      return false;
    }
    const isLine =
      !isInRow && !/^(inline|contents|table-cell)/.test(style.display) && !/absolute|fixed/.test(style.position);
    if (isLine && !isAtStart) append("\n");
    const count = lines.length;
    readInside(element, style);
    if (isLine && (lines.at(-1) || (count === lines.length && element.getBoundingClientRect().height))) append("\n");
    return isLine;
  }

  readInside(block, getComputedStyle(block));
  const code = lines.map((line) => line.replace(/^[ \u00a0]+/, (indent) => " ".repeat(indent.length))).join("\n");
  return { code: code.replace(/^\s*\n/, "").trimEnd(), extras: extras.filter(Boolean) };
}

/**
 * @param {Element} element
 * @param {Element} block
 * @param {number} line the number of the line that it would start, or 0
 */
function isExtra(element, block, line) {
  if (element.matches(BUTTONS)) return true;
  const text = element.textContent;
  if (text.length < 20 && WORDS.copy.test(text) && isClickable(element) && !element.matches("a[href]")) return true;
  if (line === 1 && element.querySelector(BUTTONS) && text.trim() !== block.textContent.trim()) {
    const [first, ...rest] = textOf(element).split(/\s+/);
    if (LANGUAGE.test(first) && rest.length <= 2 && (!rest.length || WORDS.copy.test(rest.join(" ")))) return true;
  }
  if (!line || !/^[\d\s.:]+$/.test(text) || !NUMBERS.test(textOf(element)) || text === block.textContent) return false;
  const style = getComputedStyle(element);
  const isSetOff = parseFloat(style.marginInlineEnd) + parseFloat(style.paddingInlineEnd) > 0;
  return (
    (style.userSelect === "none" && getComputedStyle(block).userSelect !== "none") ||
    element.matches("[aria-hidden=true]") ||
    nameList(element).some((name) => LINE_NUMBER_NAME.test(name)) ||
    (isSetOff && parseInt(textOf(element)) === line && Boolean(element.nextSibling) && !element.previousSibling)
  );
}

/**
 * The languages that attributes name.
 * @param {Element[]} elements
 */
function languagesOf(elements) {
  const names = elements.flatMap((one) => [
    ...["data-language", "data-lang"].flatMap((name) => one.getAttribute(name) ?? []),
    ...[...one.classList].flatMap((name) => /^lang(?:uage)?-(.+)/.exec(name)?.[1] ?? []),
  ]);
  return names.map((name) => name.toLowerCase());
}

/**
 * Mark each block's column of line numbers, and its header or footer.
 * @param {Line[]} lines
 */
export function markAroundCode(lines) {
  const isBare = (/** @type {Line} */ { runs }) => runs.every(({ mark }) => mark === "control" || mark === "ornament");
  for (const [index, { code, path }] of lines.entries()) {
    if (!code) continue;
    const before = lines.slice(0, index).reverse();
    for (const line of before) {
      if (!isBare(line) && !isGutter(line, code)) break;
      for (const run of line.runs) run.mark ??= "ornament";
    }
    for (const side of [before, lines.slice(index + 1)]) {
      const others = side.filter((line) => !isBare(line));
      const frame = others[0] && commonAncestor(others[0].runs[0].element, code);
      const bar = path.includes(frame) && lineage(others[0].runs[0].element, (one) => one === frame).at(-1);
      if (!bar) continue;
      const inBar = side.filter(({ runs }) => encloses(bar, runs[0].element));
      const mark = inBar.some((line) => line.code) ? null : markOfBar(inBar, frame, code, side === before);
      for (const run of inBar.flatMap(({ runs }) => runs)) if (mark && !run.control) run.mark = mark;
    }
  }
}

/**
 * @param {Line} line
 * @param {Element} code
 */
function isGutter({ runs }, code) {
  if (!runs.every(({ text }) => NUMBERS.test(text))) return false;
  const [own, beside] = [runs[0].element, code].map((one) => one.getBoundingClientRect());
  const inRow = commonAncestor(runs[0].element, code);
  const isLevel = own.top < beside.bottom && own.bottom - 4 > beside.top;
  return isLevel && own.width < inRow.getBoundingClientRect().width / 2 && !encloses(runs[0].element, code);
}

/**
 * A bot may write a word above its code too. With one sign, it is only a label, for which the traffic may yet vouch.
 * @param {Line[]} lines those of the element that stands next to the block
 * @param {Element} frame what holds both
 * @param {Element} code
 * @param {boolean} isAbove
 * @returns {import("./reply_lines.js").Mark}
 */
function markOfBar(lines, frame, code, isAbove) {
  const runs = lines.flatMap((line) => line.runs);
  const words = runs.filter(({ mark }) => mark !== "control" && mark !== "ornament");
  if (!words.length || words.length > 3 || !words.every(({ text }) => CAPTION.test(text))) return null;
  const around = words.flatMap(({ element }) => lineage(element, (one) => one === frame));
  const languages = languagesOf([...lineage(code, (one) => one === frame), frame]);
  const level = words[0].element.getBoundingClientRect();
  const isCopyButton = (/** @type {Element} */ one) => {
    const { top, bottom } = one.getBoundingClientRect();
    return top < level.bottom && bottom > level.top && (!textOf(one) || WORDS.copy.test(wordsOf(one)));
  };
  const signs = [
    words.some(({ text }) => LANGUAGE.test(text) || languages.includes(text.toLowerCase())),
    [...frame.querySelectorAll(BUTTONS), ...runs.flatMap(({ control }) => control ?? [])].some(isCopyButton),
    around.some((one) => nameList(one).some((name) => CODE_HEADER_NAME.test(name))),
  ].filter(Boolean).length;
  if (signs > 1) return "ornament";
  if (around.some((one) => one.matches(WRITTEN_BY_MARKDOWN))) return null;
  return signs || (isAbove && words.length === 1 && /^[a-z][\w+#./-]*$/.test(words[0].text)) ? "label" : null;
}
