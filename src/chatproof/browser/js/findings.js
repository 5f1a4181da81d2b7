// What a reply holds besides its text, and where it is.
import { destinationOf, isClickable, labelOf } from "./controls.js";
import { descendants, encloses, lineage } from "./dom.js";
import { buttonLabels } from "./offers.js";
import { selectorFor } from "./selectors.js";
import { textOf } from "./text.js";

/** @typedef {import("./view.js").View} View */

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
export function findingsIn(view, bubbles, cards) {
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
