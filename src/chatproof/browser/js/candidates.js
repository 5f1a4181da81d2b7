// List one frame's fields, launchers and banner buttons, with the evidence for each. Python chooses among those of all
// frames (finding/candidates.py).
import { blockerIn, isBlockerControl, isCaptchaFrame } from "./blockers.js";
import {
  asksForAName,
  buttonsBeside,
  composerBox,
  fields,
  isForAnotherForm,
  namesThatHold,
  promptOf,
  rateField,
  transcriptAbove,
  TYPED_INTO,
} from "./composer.js";
import {
  destinationOf,
  hiddenLabelOf,
  isClickable,
  isDisabled,
  labelOf,
  labelsOf,
  namesOf,
  wordsOf,
} from "./controls.js";
import { allRoots, encloses, isReachable, layerOf, layersOver, lineageInBody, rootOf } from "./dom.js";
import { numberOf } from "./registry.js";
import { describe } from "./selectors.js";
import { textOf } from "./text.js";
import { WORDS } from "./words.js";

/** @param {import("./composer.js").Surroundings} frame */
export function findCandidates(frame) {
  if (!document.body) return { fields: [], launchers: [], banner_buttons: [], floating_area: 0 };
  const all = fields();
  const elements = allRoots().flatMap((root) => [...root.querySelectorAll("*")]);
  const floating = elements.filter((element) => getComputedStyle(element).position === "fixed" && isReachable(element));
  // A launcher may be drawn as the field that it opens.
  const looksLikeAField = (/** @type {Element} */ one) =>
    one.matches("div[tabindex='0']:not([contenteditable], [role])") && getComputedStyle(one).cursor === "text";
  const controls = elements.filter((one) => (isClickable(one) || looksLikeAField(one)) && isReachable(one));
  const buttons = bannerButtons(controls, all, frame);
  return {
    floating_area: floating.reduce((area, one) => area + one.clientWidth * one.clientHeight, 0),
    fields: all.map((field) => ({ ...entryOf(field, promptOf(field)), ...rateField(field, all, frame) })),
    launchers: controls.flatMap((control) => {
      if (buttons.some(({ layer, isConsent }) => isConsent && encloses(layer, control))) return [];
      const evidence = rateLauncher(control, all, frame);
      const isTelling = evidence?.some((name) => !["far_side", "worded", "question"].includes(name));
      return isTelling && !isBlockerControl(control) ? { ...entryOf(control), evidence } : [];
    }),
    banner_buttons: buttons.filter(isSafeToClick).map(({ button, action, isConsent }) => ({
      ...entryOf(button),
      evidence: [action, ...(isConsent ? ["consent"] : [])],
    })),
  };
}

/** @param {Element} element */
function entryOf(element, label = labelOf(element)) {
  return { number: numberOf(element), selector: describe(element), label: label.slice(0, 60) };
}

/**
 * A sign-in form speaks of privacy, as a banner does. An invitation to sign in may be closed, and a captcha may not.
 * @param {ReturnType<typeof bannerButtons>[number]} found
 */
function isSafeToClick({ layer, button, action, isConsent }) {
  if (isConsent && action === "decline") return true;
  const blocker = blockerIn(layer);
  if (blocker === "captcha" || blocker === "challenge") return false;
  return action === "close" || (!isBlockerControl(button) && (!blocker || (isConsent && blocker !== "password")));
}

/**
 * @param {Element} frame an iframe
 * @returns {import("./composer.js").Surroundings | null} null if no visitor sees it, or it must be left alone
 */
export function surroundingsOf(frame) {
  if (!isReachable(frame) || isCaptchaFrame(frame)) return null;
  const around = lineageInBody(frame).slice(0, 3);
  const names = around.flatMap((one) => [namesOf(one), hiddenLabelOf(one)]);
  return { isFloating: layerOf(frame) !== null, names: names.join(" , ") };
}

/**
 * @param {Element} control
 * @param {Element[]} every the page's fields
 * @param {import("./composer.js").Surroundings} frame
 * @returns {string[] | null} the evidence, or null for what must not be clicked
 */
function rateLauncher(control, every, frame) {
  // A name that is optional may be left out on the way into a chat.
  const isEntrance = WORDS.start.test(labelOf(control));
  const all = every.filter((field) => !(isEntrance && asksForAName(field) && !field.matches("[required]")));
  const isButton = control instanceof HTMLButtonElement || control instanceof HTMLInputElement;
  const form = isButton && control.type === "submit" && control.form;
  if (isDisabled(control) || (form && all.some((field) => encloses(form, field)))) return null;
  const label = labelOf(control);
  const said = labelsOf(control);
  const own = wordsOf(control);
  const isChat = WORDS.chat.test(said);
  // On a home screen, "Send us a message" may stand right below a search box.
  const inItsForm = all.filter((field) => field.closest("form")?.contains(control) !== false);
  const owners = inItsForm.filter((field) => !(WORDS.asking.test(label) && isForAnotherForm(promptOf(field))));
  const isButtonOf = (/** @type {Element} */ field) =>
    encloses(composerBox(field), control) && buttonsBeside(field).includes(control);
  if (!isChat && owners.some(isButtonOf)) return null;
  const called = `${said} , ${namesOf(control).replace(/top \d+/g, "")}`;
  const isForSomethingElse = !isChat && !/\bask\b/i.test(said) && WORDS.otherButton.test(called);
  if (label.length > 120 || isForSomethingElse || /whatsapp|telegram|facebook|clear|delete/i.test(said)) return null;
  const closes = WORDS.close.test(label) || (WORDS.close.test(namesOf(control)) && !isChat);
  if (closes || control.matches("[aria-expanded=true]")) return null;
  const destination = destinationOf(control);
  const isChatPage = destination && isChat && new URL(destination).origin === location.origin;
  if (destination && (!isChatPage || control.matches("[target=_blank]"))) return null;
  const layer = layerOf(control);
  const box = control.getBoundingClientRect();
  const isSmall = (/** @type {DOMRect} */ one) => one.height <= 160 && one.width <= 420;
  const isLow = box.bottom > innerHeight * 0.6 || box.right > innerWidth - 8 || box.left < 8;
  const wrappers = lineageInBody(control).slice(1, 4).map(namesOf).join(" , ");
  const behind = sectionBehind(control);
  return namesThatHold({
    chat: isChat || WORDS.chat.test(own),
    in_chat: WORDS.chat.test(`${wrappers} , ${frame.names}`),
    reveals: Boolean(behind?.querySelector("[role=log], [role=feed]")),
    unfolds: behind !== null,
    asks: WORDS.asking.test(said),
    helps: WORDS.help.test(own),
    starts: WORDS.start.test(said) || WORDS.accept.test(label),
    corner: layer ? isLow && isSmall(box) && textOf(layer).length < 200 : frame.isFloating && innerHeight <= 260,
    far_side: box.left + box.right > innerWidth !== (getComputedStyle(control).direction === "rtl"),
    floats: layer !== null || frame.isFloating,
    worded: /\p{L}{2}/u.test(textOf(control)),
    question: /[?？؟]/.test(label) && label.length > 1,
    leaves: destination !== null,
  });
}

/**
 * The folded section, tab or pop-up that the control names or stands before, if it has just one field and is no other form.
 * @param {Element} control
 */
function sectionBehind(control) {
  const root = rootOf(control);
  const id = ["aria-controls", "popovertarget", "commandfor"].map((name) => control.getAttribute(name)).find(Boolean);
  const named = root.getElementById(id ?? control.getAttribute("href")?.slice(1) ?? "");
  const place = [...root.querySelectorAll("[role=tab]")].indexOf(control);
  const panel = place < 0 ? null : root.querySelectorAll("[role=tabpanel]")[place];
  const next = control.nextElementSibling?.checkVisibility() === false ? control.nextElementSibling : null;
  const held = control.localName === "summary" ? control.closest("details:not([open])") : (named ?? panel ?? next);
  const [field, ...others] = held?.querySelectorAll(TYPED_INTO) ?? [];
  return field && !others.length && !field.checkVisibility() && !isForAnotherForm(promptOf(field)) ? held : null;
}

/**
 * @param {Element[]} controls
 * @param {Element[]} all the page's fields
 * @param {import("./composer.js").Surroundings} frame
 * @returns {{layer: Element, button: Element, action: string, isConsent: boolean}[]} each banner's buttons, the best first
 */
function bannerButtons(controls, all, frame) {
  const staying = controls.filter((one) => !destinationOf(one) || WORDS.decline.test(labelOf(one).slice(0, 20)));
  const isBanner = (/** @type {Element} */ one) =>
    one.matches("[role=dialog], [role=alertdialog]") ||
    /cookie|consent/.test(namesOf(one)) ||
    getComputedStyle(one).position === "sticky";
  const bannerAround = (/** @type {Element} */ control) =>
    layerOf(control) ?? lineageInBody(control).slice(1).findLast(isBanner) ?? (frame.isFloating ? document.body : null);
  const layers = Map.groupBy(staying, bannerAround);
  return [...layers].flatMap(([layer, buttons]) => {
    if (!layer || all.some((field) => encloses(layer, field) && transcriptAbove(field, all))) return [];
    const names = `${namesOf(layer)} , ${hiddenLabelOf(layer)} , ${frame.names}`;
    const text = textOf(layer);
    const isChat = WORDS.chat.test(names) && !/cookie/i.test(text);
    // A fixed app shell with a privacy link is no banner, and its buttons may delete something.
    const prose = buttons.reduce((rest, button) => rest.replace(labelOf(button), ""), text);
    const isOfCookies = WORDS.cookie.test(`${prose} , ${names}`);
    const isConsent =
      !isChat && buttons.length <= 16 && prose.length > 15 && (isOfCookies || WORDS.privacy.test(prose));
    const box = layer.getBoundingClientRect();
    const isModal =
      layer.matches(":modal, [aria-modal=true]") || (box.width > innerWidth * 0.9 && box.height > innerHeight * 0.9);
    if (!isConsent && (!isModal || isChat)) return [];
    const ways = Object.entries(waysToDismiss(buttons, isConsent)).filter(([, found]) => found.length);
    return ways.map(([action, [button]]) => ({ layer, button, action, isConsent: isConsent && isOfCookies }));
  });
}

/**
 * @param {Element[]} buttons
 * @param {boolean} isConsent
 * @returns {Record<string, Element[]>} the buttons for each action, the best action first
 */
function waysToDismiss(buttons, isConsent) {
  const innermost = buttons.filter((outer) => !buttons.some((inner) => inner !== outer && encloses(outer, inner)));
  const pushed = innermost.filter(
    (button) => !button.matches("label, input[type=checkbox], [role=switch], [role=checkbox], [role=tab], summary"),
  );
  const brief = pushed.filter((button) => labelOf(button).length < 60);
  /** @param {RegExp} words */
  const called = (words) => {
    const byLabel = brief.filter((button) => words.test(labelOf(button)) || words.test(hiddenLabelOf(button)));
    return byLabel.length ? byLabel : pushed.filter((button) => words.test(namesOf(button)));
  };
  const [decline, close, settings, save] = [WORDS.decline, WORDS.close, WORDS.settings, WORDS.save].map(called);
  if (!isConsent) return { close };
  const accept = called(WORDS.accept).filter((button) => !decline.includes(button));
  const known = [decline, close, settings, save, accept].flat();
  const unknown = pushed.filter((button) => !known.includes(button) && textOf(button));
  const guess = unknown.length + accept.length > 1 ? unknown.toSorted((a, b) => paintOf(a) - paintOf(b)) : [];
  return { decline, close, guess, save, settings, accept: [...accept, ...unknown] };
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
