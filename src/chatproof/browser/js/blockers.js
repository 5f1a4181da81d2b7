// Recognise what blocks a visitor: a captcha or a demand to sign in. These are only ever looked at, never clicked or
// filled in.
import { BUTTONS, hiddenLabelOf, isDisabled, labelOf, namesOf } from "./controls.js";
import { descendants, encloses, isReachable, layerOf, layersOver, lineage, lineageInBody, queryAll } from "./dom.js";
import { textOf } from "./text.js";
import { WORDS } from "./words.js";

/**
 * @typedef {"captcha" | "challenge" | "password" | "form" | "providers" | "button"} BlockerKind a challenge has nothing to
 * solve, and may pass by itself; a button alone is on many a page
 */

const CAPTCHA_NAME = /captcha|turnstile|challenge[-_ ]?(form|platform|widget|frame)|security challenge|challenges\./i;
const CAPTCHA_ANSWER = /captcha|(characters|letters|code|text) (you see|shown|(in|from) the (image|picture))/i;
const CONTROLS = `${BUTTONS}, a[href]`;
const CLUES = `${CONTROLS}, iframe, input, [role=checkbox], [class*=captcha i], [id*=captcha i], [data-sitekey]`;
const ACCOUNT = /e.?mail|user|login|identifier|account|phone/i;
const SPARSE_TEXT = 1500;
const LONGEST_LABEL = 50;

/** @param {Element} element */
const captionsOf = (element) =>
  [namesOf(element), hiddenLabelOf(element), element.getAttribute("placeholder")].join(" , ");

/** @param {Element} control @param {RegExp} words */
const says = (control, words) => labelOf(control).length < LONGEST_LABEL && words.test(labelOf(control));

/** @param {Element} frame an iframe */
export function isCaptchaFrame(frame) {
  return CAPTCHA_NAME.test(`${captionsOf(frame)} , ${frame.getAttribute("src")?.split(/[?#]/)[0]}`);
}

/** @param {Element} element */
function isCaptcha(element) {
  if (!looksLikeCaptcha(element)) return false;
  const around = lineageInBody(element).slice(0, 4);
  const isBadge = around.some((one) =>
    /badge|invisible/.test(`${namesOf(one)} ${one.getAttribute("data-size")} ${one.getAttribute("src")}`),
  );
  // One that has passed by itself stays on the screen, with its token in a hidden field.
  const tokens = around.flatMap((one) => [...one.querySelectorAll("[name$='-response']")]);
  return !isBadge && !tokens.some((token) => "value" in token && token.value);
}

/** @param {Element} element */
function looksLikeCaptcha(element) {
  if (element.matches(`${BUTTONS}, input[type=checkbox], [role=checkbox]`)) {
    const label = element.matches(BUTTONS) ? element : (element.closest("label") ?? element.parentElement ?? element);
    // A quick reply may ask the bot "Are you human?".
    return !labelOf(label).endsWith("?") && says(label, WORDS.challenge);
  }
  if (element.matches("input")) return CAPTCHA_ANSWER.test(captionsOf(element));
  const { width, height } = element.getBoundingClientRect();
  if (width < 60 || height < 30 || element.matches("a, form, html, body")) return false;
  if (element.matches("iframe")) return isCaptchaFrame(element);
  if (!CAPTCHA_NAME.test(namesOf(element)) && !element.matches("[data-sitekey]")) return false;
  // Otherwise it is a notice about one, a place kept for one, or a whole composer that one guards.
  const inside = [element, ...descendants(element)];
  const isPuzzle = (/** @type {Element} */ one) =>
    one.matches("iframe, canvas, img, input[type=checkbox], [role=checkbox]") &&
    isReachable(one) &&
    !/invisible/.test(one.getAttribute("src") ?? "") &&
    !one.closest("[class*=badge]");
  const isComposer = inside.some((one) => one.matches("textarea, [contenteditable]") && isReachable(one));
  return !isComposer && (inside.some(isPuzzle) || WORDS.challenge.test(textOf(element)));
}

/**
 * The first step of a sign-in may ask only who is there.
 * @param {Element} field
 */
function asksForAccount(field) {
  if (!field.matches("input:is(:not([type]), [type=text], [type=email], [type=tel])")) return false;
  const called = `${captionsOf(field)} , ${field.getAttribute("type")} , ${field.getAttribute("autocomplete")}`;
  if (!ACCOUNT.test(called) || /newsletter|subscri/i.test(called)) return false;
  const form = field.closest("form") ?? field.parentElement ?? field;
  const titles = (form.parentElement ?? form).querySelectorAll("h1, h2, h3, legend, [role=heading]");
  return [...form.querySelectorAll(BUTTONS), ...titles].some((one) => WORDS.signIn.test(labelOf(one)));
}

/**
 * @param {Element[]} elements
 * @returns {BlockerKind | null}
 */
function blockerAmong(elements) {
  const shown = elements.filter((one) => one.matches(CLUES) && isReachable(one));
  const controls = shown.filter((one) => one.matches(CONTROLS));
  if (shown.some(isCaptcha)) return "captcha";
  if (shown.some((one) => one.matches("input[type=password]"))) return "password";
  if (shown.some(asksForAccount)) return "form";
  if (controls.some((one) => says(one, WORDS.provider))) return "providers";
  return controls.some((one) => says(one, WORDS.signIn)) ? "button" : null;
}

/**
 * In a page or a layer that has little else to offer, the words count too.
 * @param {Element} root
 * @returns {BlockerKind | null}
 */
export function blockerIn(root) {
  const text = textOf(root);
  if (text.length > SPARSE_TEXT) return null;
  const inside = [root, ...descendants(root)];
  const kind = blockerAmong(inside);
  if (kind && kind !== "button") return kind;
  const titles = inside.filter((one) => one.matches("h1, h2, [role=heading]")).map(textOf);
  if (root === document.body) titles.push(document.title);
  if (WORDS.challenge.test(`${titles.join()} , ${text.length < SPARSE_TEXT / 3 ? text : ""}`)) return "challenge";
  const controls = inside.filter((one) => one.matches(CONTROLS));
  const besideMenu = controls.filter((one) => !one.closest("header, nav, footer"));
  const isAllItOffers = kind && besideMenu.some((one) => says(one, WORDS.signIn));
  const prose = controls.reduce((rest, one) => rest.replace(textOf(one), ""), text);
  return isAllItOffers && WORDS.signIn.test(`${titles.join()} , ${prose}`) ? "form" : null;
}

/** What stands in this frame, for when no widget is found. */
export function blockerOnPage() {
  if (!document.body) return null;
  const layers = new Set(queryAll(CLUES).flatMap((one) => (isReachable(one) && layerOf(one)) || []));
  const floating = [...layers].map(blockerIn).find(Boolean);
  const kind = floating ?? blockerIn(document.body);
  return kind ? { kind, floats: Boolean(floating) } : null;
}

/**
 * What a click on the element would land on.
 * @param {Element} element
 */
export function blockerOver(element) {
  return layersOver(element).map(blockerIn).find(Boolean) ?? null;
}

/**
 * What has come up since the question, in the widget or floating over the page.
 * @param {Element} panel
 * @param {Element} field
 * @param {Set<Element>} before what was shown then
 */
export function blockerSince(panel, field, before) {
  const shown = queryAll(CLUES).filter((one) => !before.has(one) && one.checkVisibility());
  if (!shown.length) return null;
  const likeness = (/** @type {Element} */ one) => `${one.localName} ${namesOf(one)} ${one.textContent}`;
  const redrawn = new Set([...before].filter((one) => !one.isConnected && one.matches(CLUES)).map(likeness));
  const fresh = shown.filter((one) => !redrawn.has(likeness(one)));
  const inWidget = blockerAmong(fresh.filter((one) => !panel.isConnected || encloses(panel, one)));
  const outside = blockerAmong(fresh.filter((one) => !encloses(panel, one) && layerOf(one)));
  const kind = outside === "captcha" ? outside : (inWidget ?? outside);
  const isLocked = !isReachable(field) || isDisabled(field);
  return kind && { kind, is_in_widget: kind === inWidget, is_locked: isLocked };
}

/**
 * For a widget that takes no question.
 * @param {Element} field
 */
export function blockerBeside(field) {
  const holdsMessages = (/** @type {Element} */ one) => one.clientHeight > field.clientHeight + 150;
  return blockerIn(layerOf(field) ?? lineage(field).find(holdsMessages) ?? document.body);
}

/**
 * What must never be typed into.
 * @param {Element} field
 */
export function isBlockerField(field) {
  if (!field.matches("input")) return false;
  if (field.matches("[type=password]") || CAPTCHA_ANSWER.test(captionsOf(field))) return true;
  const isPuzzle = (/** @type {Element} */ one) =>
    CAPTCHA_NAME.test(namesOf(one)) && one.querySelector("img, canvas") !== null;
  if (lineage(field).slice(1, 3).some(isPuzzle)) return true;
  if (WORDS.asking.test(captionsOf(field).replace(/type/gi, ""))) return false;
  const buttons = [...(field.closest("form")?.querySelectorAll(BUTTONS) ?? [])];
  return asksForAccount(field) || (buttons.length > 0 && buttons.every((one) => says(one, WORDS.signIn)));
}

/**
 * What must never be clicked.
 * @param {Element} control
 */
export function isBlockerControl(control) {
  if (/guest|without/i.test(labelOf(control))) return false;
  if ([WORDS.signIn, WORDS.provider, WORDS.challenge].some((words) => says(control, words))) return true;
  const around = lineage(control).slice(1, 4);
  if (around.some((one) => one.matches(CLUES) && isCaptcha(one))) return true;
  // A "Next" or a "Verify" belongs to the fields beside it.
  const form = control.closest("form") ?? control.parentElement;
  const isSmall = form && form !== document.body && form.clientHeight < innerHeight * 0.9;
  const isOwn = (/** @type {Element} */ one) => layerOf(one) === layerOf(control);
  const kind = isSmall && blockerAmong([...form.querySelectorAll("input, iframe, [role=checkbox]")].filter(isOwn));
  return Boolean(kind) && !/chat/i.test(captionsOf(control) + labelOf(control));
}
