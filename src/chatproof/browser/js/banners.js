// Consent banners and pop-ups, and the button by which to be rid of each.
import { transcriptAbove } from "./composer.js";
import { destinationOf, hiddenLabelOf, labelOf, namesOf } from "./controls.js";
import { encloses, layerOf, layersOver, lineageInBody } from "./dom.js";
import { textOf } from "./text.js";
import {
  ACCEPT_WORDS,
  CHAT_WORDS,
  CLOSE_WORDS,
  COOKIE_WORDS,
  DECLINE_WORDS,
  PRIVACY_WORDS,
  SAVE_WORDS,
  SETTINGS_WORDS,
} from "./words.js";

/**
 * @param {Element[]} controls
 * @param {Element[]} all the page's fields
 * @param {import("./composer.js").Surroundings} frame
 * @returns {{layer: Element, button: Element, action: string, isConsent: boolean}[]} each banner's buttons, the best first
 */
export function banners(controls, all, frame) {
  const layers = Map.groupBy(
    controls.filter((control) => !destinationOf(control) || DECLINE_WORDS.test(labelOf(control).slice(0, 20))),
    (control) => bannerAround(control, frame),
  );
  return [...layers].flatMap(([layer, buttons]) => {
    if (!layer || all.some((field) => encloses(layer, field) && transcriptAbove(field, all))) return [];
    const names = `${namesOf(layer)} , ${hiddenLabelOf(layer)} , ${frame.names}`;
    const text = textOf(layer);
    const isChat = CHAT_WORDS.test(names) && !/cookie/i.test(text);
    // A fixed app shell with a privacy link is no banner, and its buttons may delete something.
    const prose = buttons.reduce((rest, button) => rest.replace(labelOf(button), ""), text);
    const isOfCookies = COOKIE_WORDS.test(`${prose} , ${names}`);
    const isConsent =
      !isChat && buttons.length <= 16 && prose.length > 15 && (isOfCookies || PRIVACY_WORDS.test(prose));
    const box = layer.getBoundingClientRect();
    const isModal =
      layer.matches(":modal, [aria-modal=true]") || (box.width > innerWidth * 0.9 && box.height > innerHeight * 0.9);
    if (!isConsent && (!isModal || isChat)) return [];
    return dismissingButtons(buttons, isConsent).map(([action, button]) => ({
      layer,
      button,
      action,
      isConsent: isConsent && isOfCookies,
    }));
  });
}

/**
 * @param {Element} control
 * @param {import("./composer.js").Surroundings} frame
 */
function bannerAround(control, frame) {
  const isBanner = (/** @type {Element} */ one) =>
    one.matches("[role=dialog], [role=alertdialog]") ||
    /cookie|consent/.test(namesOf(one)) ||
    getComputedStyle(one).position === "sticky";
  const inPage = lineageInBody(control).slice(1);
  return layerOf(control) ?? inPage.findLast(isBanner) ?? (frame.isFloating ? document.body : null);
}

/**
 * @param {Element[]} buttons
 * @param {boolean} isConsent
 * @returns {[string, Element][]}
 */
function dismissingButtons(buttons, isConsent) {
  const innermost = buttons.filter((outer) => !buttons.some((inner) => inner !== outer && encloses(outer, inner)));
  const pushed = innermost.filter(
    (button) => !button.matches("label, input[type=checkbox], [role=switch], [role=checkbox], [role=tab], summary"),
  );
  /** @param {RegExp} words */
  const called = (words) => {
    const byLabel = pushed.filter(
      (button) =>
        labelOf(button).length < 60 && [labelOf(button), hiddenLabelOf(button)].some((text) => words.test(text)),
    );
    return byLabel.length ? byLabel : pushed.filter((button) => words.test(namesOf(button)));
  };
  const [declining, closing, settings, saving] = [DECLINE_WORDS, CLOSE_WORDS, SETTINGS_WORDS, SAVE_WORDS].map(called);
  const accepting = called(ACCEPT_WORDS).filter((button) => !declining.includes(button));
  const unknown = pushed.filter(
    (button) => ![declining, closing, settings, saving, accepting].flat().includes(button) && textOf(button),
  );
  /** @type {Record<string, Element[]>} */
  const ways = isConsent
    ? {
        decline: declining,
        close: closing,
        guess: unknown.length + accepting.length > 1 ? unknown.toSorted((a, b) => paintOf(a) - paintOf(b)) : [],
        save: saving,
        settings,
        accept: [...accepting, ...unknown],
      }
    : { close: closing };
  return Object.entries(ways).flatMap(([action, [button]]) =>
    button ? [/** @type {[string, Element]} */ ([action, button])] : [],
  );
}

/**
 * How much a button stands out. Sites paint the one that accepts.
 * @param {Element} button
 */
function paintOf(button) {
  const [red, green, blue, alpha = 1] = (getComputedStyle(button).backgroundColor.match(/[\d.]+/g) ?? []).map(Number);
  return alpha * (255 - Math.min(red, green, blue));
}

/**
 * Whether a click on the element would land on a layer above it.
 * @param {Element} element
 */
export function isCovered(element) {
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  return layersOver(element).length > 0;
}
