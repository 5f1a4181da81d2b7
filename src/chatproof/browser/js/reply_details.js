// Find what a reply holds besides its text: links, cards, quick replies and "Show more". Also locate and outline its
// bubbles.
import { destinationOf, isClickable, isDisabled, labelOf } from "./controls.js";
import { descendants, encloses, lineage } from "./dom.js";
import { selectorFor } from "./selectors.js";
import { textOf } from "./text.js";
import { CONTINUE_WORDS, saysOnly, SHOW_MORE_WORDS } from "./words.js";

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
  const buttons = inside
    .slice(1)
    .filter((one) => isClickable(one) && !destinationOf(one))
    .map(labelOf)
    .filter(Boolean);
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
 */
export function replyContentOf(view, bubbles, cards) {
  const around = view.lines.flatMap(({ runs }) => runs.flatMap(({ element }) => lineage(element, view.isShared)));
  return {
    raw: [...bubbles, ...cards.filter((card) => !bubbles.some((bubble) => encloses(bubble, card)))]
      .map((one) => one.outerHTML)
      .join("\n"),
    links: linksIn([...new Set([...around, ...[...bubbles, ...cards].flatMap(descendants)])]),
    buttons: buttonLabels(view),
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
  /** @param {Element[][]} options @param {Element[]} others */
  const first = (options, others) => {
    const isApart = (/** @type {Element[]} */ matches) =>
      matches.every(
        (match) =>
          encloses(view.panel, match) && !others.some((other) => encloses(match, other) || encloses(other, match)),
      );
    // An id belongs to one message, and a modifier is a passing state unless it names the speaker.
    const selectors = options.map((elements) =>
      selectorFor(
        elements,
        isApart,
        (selector) =>
          !/#[^ ]*$|title=/.test(selector) && (!/--|aria-label/.test(selector) || SPEAKER_NAME.test(selector)),
      ),
    );
    return selectors.find(Boolean) ?? null;
  };
  const own = lineage(echo.element, (one) => encloses(one, bubbles[0]));
  const rows = bubbles.map((bubble) => lineage(bubble, view.isShared));
  const levels = rows[0].map((_, level) => [...new Set(rows.map((row) => row[level] ?? row[0]))]);
  return {
    bot_message: first(levels, [echo.element]),
    user_message: first(
      own.toReversed().map((one) => [one]),
      bubbles,
    ),
  };
}

/**
 * Drawn by an animation, which needs no style sheet and leaves the DOM alone.
 * @param {Element[]} bubbles
 */
export function outline(bubbles) {
  bubbles.at(-1)?.scrollIntoView({ block: "nearest", behavior: "instant" });
  const frame = { outline: "3px solid #e6007e", outlineOffset: "-1px" };
  for (const bubble of bubbles) bubble.animate([frame, frame], { duration: 1, fill: "both" });
}

/**
 * Quick replies may stand in a bubble, below it, or above the composer.
 * @param {View} view
 */
export function buttonLabels({ lines, elsewhere, isShared, isEarlier }) {
  const inThread = lines.flatMap(({ runs }) => runs.flatMap(({ control }) => control ?? []));
  const outside = elsewhere
    .filter((piece) => !isEarlier(piece))
    .flatMap(
      ({ element }) => lineage(element, isShared).findLast((one) => isClickable(one) && !destinationOf(one)) ?? [],
    );
  return [...new Set([...inThread, ...outside])]
    .filter(canBePressed)
    .map(labelOf)
    .filter((label) => label && !MEASUREMENT.test(label));
}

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
  return lines
    .flatMap(({ runs }) => runs.flatMap(({ control }) => control ?? []))
    .find((one) => !tried.has(one) && isExpander(one) && rows.some((row) => encloses(row, one)));
}

/** @param {Element} control */
function isExpander(control) {
  return saysOnly(SHOW_MORE_WORDS, labelOf(control)) && !control.matches("[aria-expanded=true]");
}

/**
 * The label of a button that has the bot go on writing.
 * @param {string[]} labels
 */
export function continueLabel(labels) {
  return labels.find((label) => saysOnly(CONTINUE_WORDS, label)) ?? null;
}
