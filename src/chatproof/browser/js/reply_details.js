// Find what a reply holds besides its text: links, cards, quick replies and "Show more". Also locate its bubbles, and
// any messages of the visitor's that this conversation did not send.
import { actsInPage, isClickable, isDisabled, labelOf } from "./controls.js";
import { commonAncestor, descendants, encloses, lineage } from "./dom.js";
import { isPainted } from "./reply_lines.js";
import { selectorFor } from "./selectors.js";
import { textOf } from "./text.js";
import { saysOnly, WORDS } from "./words.js";

/** @typedef {import("./view.js").View} View */

const TOGGLES = "summary, [aria-expanded], [aria-haspopup]:not([aria-haspopup=false])";
const MEASUREMENT = /^[\d.,]+ ?(tokens?|t(ok(ens)?)?\/s(ec)?|m?s)$/i;
const SPEAKER_NAME = /(user|visitor|guest|outgoing|sent|bot|assistant|agent|host|incoming|received)"?\]?$/;
// What widgets put in the href of a button. Any other script may be the bot's.
const INERT_ADDRESS = /^(#?|javascript:(void(\((0|null|false)?\)|0)|(return)?false|null|undefined|\/\/)?;*)$/i;

/** @param {Element[]} elements */
function linksIn(elements) {
  return elements.flatMap((element) => {
    const url = addressOf(element);
    if (!url) return [];
    // A link around a picture or a card may have no box of its own.
    const box =
      getComputedStyle(element).display === "contents" ? (element.firstElementChild ?? element.parentElement) : element;
    return box?.checkVisibility({ opacityProperty: true }) ? { text: textOf(element), url } : [];
  });
}

/** @param {Element} element */
function addressOf(element) {
  if (!(element instanceof HTMLAnchorElement || element instanceof SVGAElement)) return null;
  const written = element instanceof SVGAElement ? element.href.baseVal : (element.getAttribute("href") ?? "");
  if (INERT_ADDRESS.test(written.replace(/\s|%20/g, ""))) return null;
  return URL.canParse(written, element.baseURI) ? new URL(written, element.baseURI).href : written;
}

/**
 * @param {Element} card
 * @param {View} view
 */
function cardData(card, { isShared }) {
  const inside = [card, ...descendants(card)];
  const buttons = inside.slice(1).filter(actsInPage).map(labelOf).filter(Boolean);
  const [title = "", ...rest] = textOf(card)
    .split("\n")
    .filter((line) => line.replaceAll(" ", "") !== buttons.join("").replaceAll(" ", "") && !buttons.includes(line));
  const image = inside.find((one) => one instanceof HTMLImageElement)?.src;
  return {
    title,
    text: rest.join("\n"),
    image: image && !image.startsWith("data:") ? image : null,
    links: linksIn([...lineage(card, isShared), ...inside.slice(1)]),
    buttons,
  };
}

/**
 * @param {View} view
 * @param {Element[]} bubbles those that hold the reply's text
 * @param {Element[]} cards
 * @param {import("./forms.js").ChatForm | undefined} form
 */
export function replyContentOf(view, bubbles, cards, form) {
  const around = view.lines.flatMap(({ runs }) => runs.flatMap(({ element }) => lineage(element, view.isShared)));
  const looseCards = cards.filter((card) => !bubbles.some((bubble) => encloses(bubble, card)));
  return {
    raw: [...bubbles, ...looseCards].map((one) => one.outerHTML).join("\n"),
    links: linksIn([...new Set([...around, ...[...bubbles, ...cards].flatMap(descendants)])]),
    buttons: buttonLabels(view, form),
    form: form?.fields() ?? [],
    cards: cards.map((card) => cardData(card, view)),
  };
}

/**
 * Lasting selectors for both sides' bubbles, each of which leaves out the other side.
 * @param {View} view
 * @param {Element[]} bubbles
 */
export function bubbleSelectors(view, bubbles) {
  const [echo] = view.echo;
  if (!echo || !bubbles.length) return {};
  // An id belongs to one message, and a modifier is a passing state unless it names the speaker.
  const lasts = (/** @type {string} */ selector) =>
    !/#[^ ]*$|title=/.test(selector) && (!/--|aria-label/.test(selector) || SPEAKER_NAME.test(selector));
  /** @param {Element[][]} options @param {Element[]} others */
  const first = (options, others) => {
    const isApart = (/** @type {Element} */ match) =>
      encloses(view.panel, match) && !others.some((other) => encloses(match, other) || encloses(other, match));
    return options.map((elements) => selectorFor(elements, (all) => all.every(isApart), lasts)).find(Boolean) ?? null;
  };
  const own = lineage(echo.element, (one) => encloses(one, bubbles[0]));
  const rows = bubbles.map((bubble) => lineage(bubble, view.isShared));
  const levels = rows[0].map((_, level) => [...new Set(rows.map((row) => row[level] ?? row[0]))]);
  const ownLevels = own.toReversed().map((one) => [one]);
  return { bot_message: first(levels, [echo.element]), user_message: first(ownLevels, bubbles) };
}

/**
 * Quick replies may stand in a bubble, below it, or above the composer. A form's fields and the button that sends it
 * are none.
 * @param {View} view
 * @param {import("./forms.js").ChatForm | undefined} form
 */
export function buttonLabels({ lines, elsewhere, isShared, isEarlier, isOfComposer }, form) {
  const later = elsewhere.filter((piece) => !isEarlier(piece));
  const outside = later.flatMap(({ element }) => lineage(element, isShared).findLast(actsInPage) ?? []);
  const controls = [...new Set([...controlsIn(lines), ...outside])].filter(
    (one) => !form?.hasControl(one) && !isOfComposer(one),
  );
  const labels = controls.filter(canBePressed).map(labelOf);
  return labels.filter((label) => label && !MEASUREMENT.test(label));
}

/** @param {View["lines"]} lines */
const controlsIn = (lines) => lines.flatMap(({ runs }) => runs.flatMap(({ control }) => control ?? []));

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
  const folded = controlsIn(lines).filter((one) => !tried.has(one) && !one.matches("[aria-expanded=true]"));
  return folded.find((one) => saysOnly(WORDS.showMore, labelOf(one)) && rows.some((row) => encloses(row, one)));
}

/**
 * Call after the first question, whose bubble shows how the visitor's messages are set.
 * @param {View} view
 * @param {number[]} kept the lines that are the reply's text
 * @returns {"above" | "below" | null} where they stand, seen from the question
 */
export function historyIn(view, kept) {
  const [echo] = view.echo;
  const longestRuns = kept.map((index) => view.lines[index].runs.toSorted((a, b) => b.text.length - a.text.length)[0]);
  const reply = longestRuns.map(({ element }) => element);
  if (!echo || !reply.length) return null;
  const list = commonAncestor(echo.element, /** @type {Element} */ (reply.at(-1)));
  const path = lineage(echo.element, (one) => one === list);
  const frame = path.slice(Math.max(path.findLastIndex(isPainted), 0));
  if (!frame.length) return null;
  const [row, settings] = [frame[frame.length - 1], frame.map(settingOf)];
  const isSetAlike = (/** @type {Element} */ element) =>
    lineage(element).some(
      (one, at, around) =>
        one.localName === frame[0].localName &&
        settings.every((setting, level) => around[at + level] && settingOf(around[at + level]) === setting),
    );
  // A suggested question is often drawn like one that was asked.
  const isChip = (/** @type {Element} */ element) =>
    !path.some(isClickable) && lineage(element, view.isShared).some(isClickable);
  const isVisitors = (/** @type {Element} */ one) => !encloses(row, one) && isSetAlike(one) && !isChip(one);
  if (reply.every(isSetAlike)) return null;
  if (view.lines.some(({ runs }) => runs.some(({ mark, element }) => !mark && isVisitors(element)))) return "below";
  return view.above().some(({ element }) => isVisitors(element)) ? "above" : null;
}

/**
 * Later classes are passing states, such as "last" or "sending".
 * @param {Element} element
 */
function settingOf(element) {
  const { backgroundColor, color, fontSize, alignSelf, justifyContent, flexDirection, textAlign } =
    getComputedStyle(element);
  const role = element.getAttribute("data-role") ?? element.getAttribute("data-testid");
  const placing = [alignSelf, justifyContent, flexDirection, textAlign];
  return [element.localName, element.classList[0], role, backgroundColor, color, fontSize, ...placing].join();
}
