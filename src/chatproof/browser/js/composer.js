// Tell a chat's composer from the page's other fields, and find its send button. A field of a search, log-in, contact
// or other form gets a veto, as that must never be submitted.
import { isBlockerControl, isBlockerField } from "./blockers.js";
import { actsInPage, hiddenLabelOf, isDisabled, labelOf, labelsOf, namesOf, wordsOf } from "./controls.js";
import {
  descendants,
  encloses,
  innerBodyOf,
  isReachable,
  layerOf,
  lineage,
  parentOf,
  queryAll,
  scrolls,
} from "./dom.js";
import { textOf, valueOf } from "./text.js";
import { WORDS } from "./words.js";

export const TYPED_INTO = `textarea, [contenteditable]:not([contenteditable=false]), [role=textbox],
  input:is(:not([type]), [type=""], [type=text], [type=search], [type=email], [type=tel], [type=password], [type=number], [type=url])`;
const TALLEST_COMPOSER = 110;
const ENDS_AS_QUESTION = /[?？؟]\s*$/;
const NEAR_PX = 120;
const SPARSE_PAGE = 1500;

/** @typedef {{isFloating: boolean, names: string}} Surroundings what is known of a frame from outside */

/** @type {{list: Element, composer: Element} | null} where the messages scroll, if the composer stands outside that */
let knownList = null;

/**
 * @param {Element | null | undefined} list
 * @param {Element} composer
 */
export function noteMessageList(list, composer) {
  if (list && composer.isConnected && !encloses(list, composer)) knownList = { list, composer };
}

export const knownMessageList = () => (knownList?.list.isConnected ? knownList.list : null);

/**
 * A field among the messages belongs to a form of the bot's, unless the composer has gone and this invites a message.
 * @param {Element} field
 * @param {Element[]} all
 */
function isInAMessage(field, all) {
  const { list, composer } = knownList ?? {};
  if (!list || !composer || !encloses(list, field)) return false;
  const prompt = promptOf(field);
  const invites = !prompt || WORDS.asking.test(prompt.replace(/type|write/gi, ""));
  const isAlone = !holdsOtherField(list, field, all.filter(takesText));
  return composer.checkVisibility() || !(invites && isAlone);
}

export function fields() {
  if (window.frameElement && document.body.isContentEditable) return []; // the page around this editor has it
  const editors = queryAll("iframe").filter((frame) => innerBodyOf(frame)?.isContentEditable);
  const found = [...queryAll(TYPED_INTO), ...editors].filter(
    (field) => !field.matches("[aria-hidden=true]") && !isLog(field) && isReachable(field),
  );
  const innermost = found.filter((outer) => !found.some((inner) => inner !== outer && encloses(outer, inner)));
  return innermost.filter((field) => !isInAMessage(field, innermost));
}

/**
 * False for a field that is locked, or that the page has turned into plain text.
 * @param {Element} field
 */
export const takesText = (field) => field.matches(`${TYPED_INTO}, iframe`) && !isDisabled(field);

/** @param {Element} field */
const isLog = (field) => field.matches("textarea:is([readonly], :disabled)") && field.clientHeight > TALLEST_COMPOSER;

/**
 * Why a field may be the composer, and what rules it out.
 * @param {Element} field
 * @param {Element[]} every
 * @param {Surroundings} frame
 */
export function rateField(field, every, frame) {
  const all = every.filter((other) => !isSettingOf(field, other));
  const box = composerBox(field);
  const transcript = transcriptAbove(field, all);
  const layer = layerOf(field);
  const around = lineage(field, (one) => one === document.body || holdsOtherField(one, field, all));
  const prompt = promptOf(field);
  const isShort = field.getBoundingClientRect().height <= TALLEST_COMPOSER;
  const names = around.flatMap((one) => [namesOf(one), hiddenLabelOf(one)]);
  const isCalledChat = WORDS.chat.test([prompt, frame.names, ...names].join(" , "));
  const headings = around.map((one) => one.querySelector("h1, h2, h3, h4"));
  const title = headings.find((heading) => heading?.checkVisibility())?.textContent ?? "";
  const scrollers = around.slice(1).filter(scrolls);
  const isInput = field instanceof HTMLInputElement;
  const isFloating = layer !== null || frame.isFloating;
  const isIntroduced = !isInput && isShort && !isPartOfAPage() && WORDS.asking.test(document.body.innerText);
  const evidence = {
    transcript: transcript !== null,
    log: around.some((one) => one.querySelector("[role=log], [role=feed], [aria-live]")),
    named: isCalledChat && isShort,
    scrolls: scrollers.some((one) => one.clientHeight > 150 && one.clientHeight < innerHeight * 0.9),
    titled: isIntroduced || WORDS.chat.test(title) || WORDS.asking.test(title) || ENDS_AS_QUESTION.test(title),
    asks: WORDS.asking.test(`${prompt} , ${namesOf(field)}`) || ENDS_AS_QUESTION.test(prompt),
    floats: isFloating,
    multiline: !isInput && isShort,
    button: buttonsIn(box).length > 0,
    sends: buttonsIn(box).some((one) => [WORDS.send, WORDS.asking].some((words) => words.test(wordsOf(one)))),
  };
  const isInChat = transcript !== null && (isCalledChat || isFloating || transcript.matches("[role=log]"));
  // A thread of comments has the layout of a chat.
  const isOfComments = !isCalledChat && !isFloating && WORDS.comment.test(title) && !WORDS.chat.test(title);
  const veto =
    vetoOf(field, box, all, isInChat, transcript !== null) ??
    (every.some((other) => isSettingOf(other, field)) ? "it is filled in already" : null) ??
    (transcript && isOfComments ? `it stands under "${title.trim().slice(0, 40)}"` : null) ??
    (transcript ? null : (vetoByPlace(around, evidence, title) ?? vetoByPurpose(field, box, evidence)));
  return { evidence: namesThatHold(evidence), veto };
}

/** @type {(outer: Element, field: Element, all: Element[]) => boolean} */
const holdsOtherField = (outer, field, all) => all.some((other) => other !== field && encloses(outer, other));

/** @param {Record<string, boolean>} evidence */
export const namesThatHold = (evidence) => Object.keys(evidence).filter((name) => evidence[name]);

/**
 * A small field that is filled in already, such as a nickname. It does not make a form of the two.
 * @param {Element} field
 * @param {Element} other
 */
function isSettingOf(field, other) {
  const isPlain = other.matches("input:is(:not([type]), [type=text], [type=number])");
  return isPlain && valueOf(other) !== "" && other.clientWidth < field.clientWidth / 2;
}

/**
 * The one box beside the field that is not ticked, as for agreeing to the chat's terms.
 * @param {Element} field
 */
export function consentBoxOf(field) {
  const { top, bottom } = field.getBoundingClientRect();
  const boxes = queryAll("input[type=checkbox]:not(:checked), [role=checkbox][aria-checked=false]")
    .map((box) => (isReachable(box) ? box : (box.closest("label") ?? box)))
    .filter((box) => {
      const own = box.getBoundingClientRect();
      const isNear = own.bottom > top - NEAR_PX && own.top < bottom + NEAR_PX && layerOf(box) === layerOf(field);
      return isNear && isReachable(box);
    });
  const [box] = boxes;
  if (boxes.length !== 1 || isBlockerControl(box)) return null;
  const label = textOf(box.closest("label") ?? parentOf(box) ?? box);
  const isConsent = WORDS.accept.test(label) || WORDS.terms.test(label);
  return isConsent && !WORDS.offer.test(label) && !WORDS.challenge.test(label) ? box : null;
}

/** @param {Element} field */
export function promptOf(field) {
  const written = ["placeholder", "data-placeholder", "aria-placeholder"].map((name) => field.getAttribute(name));
  const labels =
    "labels" in field && field.labels instanceof NodeList ? [...field.labels].map((label) => label.textContent) : [];
  const inner = field.querySelector("[data-placeholder]")?.getAttribute("data-placeholder");
  const texts = [...written, inner, hiddenLabelOf(field), ...labels].map((text) => text?.trim());
  return [...new Set(texts)].filter(Boolean).join(" , ");
}

/**
 * The area that the messages scroll in: right above the field, and about as wide.
 * @param {Element} field
 * @param {Element[]} all
 */
export function transcriptAbove(field, all) {
  const own = field.getBoundingClientRect();
  const scope = layerOf(field) ?? lineage(field, (one) => holdsOtherField(one, field, all)).at(-1) ?? field;
  const isInPanel = layerOf(field) !== null || (window !== window.top && innerWidth < 600);
  const isTranscript = (/** @type {Element} */ one) => {
    const box = one.getBoundingClientRect();
    const shared = Math.min(box.right, own.right) - Math.max(box.left, own.left);
    const isAbove = box.top < own.top - 20 && box.bottom > own.top - 140 && shared > own.width * 0.7;
    if (!isAbove || holdsOtherField(one, field, all) || !isReachable(one)) return false;
    if (one.matches("[role=log], [role=feed]")) return true;
    return (
      (scrolls(one) || innerBodyOf(one) !== null) &&
      box.height >= 80 &&
      !encloses(one, field) &&
      box.width < own.width * 2 + 200 &&
      (isInPanel || (!one.matches("main, article, pre") && !one.querySelector("nav, main, h1")))
    );
  };
  return descendants(scope).find(isTranscript) ?? null;
}

/**
 * The field with its buttons.
 * @param {Element} field
 */
export function composerBox(field) {
  const own = field.getBoundingClientRect();
  const isTooLarge = (/** @type {Element} */ one) => {
    const box = one.getBoundingClientRect();
    return one === document.body || own.top - box.top > 70 || box.bottom - own.bottom > 110;
  };
  return lineage(field, isTooLarge).at(-1) ?? field;
}

/** @param {Element} box */
function buttonsIn(box) {
  return descendants(box).filter((one) => actsInPage(one) && !one.matches(TYPED_INTO) && isReachable(one));
}

/**
 * The controls beside or just below the field.
 * @param {Element} field
 */
export function buttonsBeside(field) {
  const own = field.getBoundingClientRect();
  const box = composerBox(field);
  const isBeside = (/** @type {Element} */ button) => {
    const other = button.getBoundingClientRect();
    const isLevel = other.bottom > own.top && other.top < own.bottom + 70;
    const isNear = isLevel && other.left < own.right + 220 && other.right > own.left - 220;
    // A message's own buttons can be scrolled to just there.
    const isInList = lineage(button, (one) => encloses(one, field)).some(scrolls);
    return isNear && !isInList && !encloses(button, field) && !encloses(field, button);
  };
  const near = buttonsIn(box).filter(isBeside);
  return near.length ? near : buttonsIn(parentOf(box) ?? box).filter(isBeside);
}

/**
 * Call once the question is typed.
 * @param {Element} field
 * @param {Element[]} idle the buttons that could be clicked while the field was empty
 * @returns {{button?: Element, isSure: boolean}}
 */
export function sendButton(field, idle) {
  const beside = buttonsBeside(field);
  const plain = beside.filter((button) => !WORDS.tool.test(labelsOf(button)));
  const unnamed = plain.filter((button) => !WORDS.tool.test(wordsOf(button)));
  const clues = [
    plain.filter((button) => labelOf(button).length < 30 && WORDS.send.test(labelsOf(button))),
    unnamed.filter((button) => WORDS.send.test(wordsOf(button))),
    unnamed.filter((button) => button instanceof HTMLButtonElement && button.type === "submit" && button.form),
  ];
  const [sure] = clues.find((found) => found.length === 1) ?? [];
  if (sure) return { button: sure, isSure: true };
  // A button with words may be a suggested question, and a click would send that.
  const short = unnamed.filter((button) => textOf(button).length <= 12);
  const isBrief = (/** @type {Element} */ one) => /^[^?？]{1,20}$/.test(labelOf(one));
  const asks = (/** @type {Element} */ one) =>
    isBrief(one) && WORDS.asking.test(labelOf(one)) && (plain.includes(one) || /^add /i.test(labelOf(one)));
  const isOnlyOne = unnamed.length === 1 && isBrief(unnamed[0]);
  const button =
    short.findLast((one) => !idle.includes(one) && !isDisabled(one)) ??
    beside.findLast((one) => asks(one) && !WORDS.start.test(labelOf(one))) ??
    (isOnlyOne ? unnamed[0] : short.at(-1));
  return { button, isSure: false };
}

/** @type {WeakMap<Element, Set<Element>>} */
const besideField = new WeakMap();

/**
 * Note the page's other fields, none of which can be this one's successor.
 * @param {Element} field
 */
export function noteOtherFields(field) {
  besideField.set(field, new Set(queryAll(TYPED_INTO)));
}

/** @param {Element} field */
function unlocked(field) {
  const copy = /** @type {Element} */ (field.cloneNode());
  for (const name of ["readonly", "disabled"]) copy.removeAttribute(name);
  return copy;
}

/**
 * The field that took the place of one that the page has replaced.
 * @param {Element} old
 */
export function successorOf(old) {
  const all = fields();
  const known = besideField.get(old) ?? new Set(all);
  const open = all.filter((field) => !(old.isConnected && isDisabled(field)));
  const rated = open
    .map((field) => ({ field, ...rateField(field, open, { isFloating: false, names: "" }) }))
    .filter(({ field, veto }) => !veto || (!known.has(field) && field.cloneNode().isEqualNode(unlocked(old))));
  const ofItsKind = rated.filter(({ field }) => field.localName === old.localName);
  const alike = ofItsKind.filter(({ field }) => namesOf(field) === namesOf(old) && promptOf(field) === promptOf(old));
  const inAChat = rated.filter(({ evidence }) => evidence.includes("transcript") || evidence.includes("named"));
  const cameSince = rated.filter(({ field }) => !known.has(field));
  const likely = [alike, inAChat, cameSince].find((some) => some.length) ?? [];
  return likely.length === 1 ? likely[0].field : null;
}

/** @param {Element} field */
export function asksForAName(field) {
  const prompt = promptOf(field);
  return prompt.length < 40 && WORDS.name.test(prompt) && !WORDS.asking.test(prompt.replace(/type|write/gi, ""));
}

/**
 * A form is known by its heading and the text right beside its field. Further off, a chat may speak of anything.
 * @param {Element[]} around the field, and what holds it and no other
 * @param {Record<string, boolean>} evidence
 * @param {string} title
 */
function vetoByPlace(around, { named, floats, asks }, title) {
  const isInLandmark = around.some((one) => one.matches("header, nav, footer, [role=banner], [role=contentinfo]"));
  if (isInLandmark && isPartOfAPage() && !floats && !named) return "it is in the page's header or footer";
  const near = around.slice(0, 4).filter((one) => one.clientHeight < innerHeight * (named ? 0.9 : 0.5));
  const texts = [title, ...near.flatMap((one) => [namesOf(one), textOf(one).slice(0, 200)])];
  const isOther = (/** @type {string} */ text) =>
    WORDS.offline.test(text) ||
    (!named && (WORDS.contact.test(text) || (isForAnotherForm(text) && !(floats && asks && text !== title))));
  return texts.some(isOther) ? "the text around it speaks of another kind of form" : null;
}

const isPartOfAPage = () =>
  document.body.innerText.length > SPARSE_PAGE ||
  fields().filter((field) => takesText(field) && !valueOf(field)).length > 1;

/**
 * No list can name every other kind of form. So a field that shows no sign of a chat must name no purpose at all.
 * @param {Element} field
 * @param {Element} box
 * @param {Record<string, boolean>} evidence
 */
function vetoByPurpose(field, box, { named, asks, titled, log, sends, floats }) {
  if (named || log) return null;
  if (field.closest("form") && field.clientHeight > TALLEST_COMPOSER) return "it is a form for a long text";
  if (titled || (asks && WORDS.asking.test(promptOf(field)))) return null;
  const labels = buttonsIn(box).map(textOf);
  const label = labels.find((text) => /\p{L}{2}/u.test(text) && !/^ok$/i.test(text));
  if (label && !sends && !asks) return `its button says "${label.slice(0, 40)}"`;
  return !asks && !floats && promptOf(field) && isPartOfAPage() ? "it is labelled for something else" : null;
}

/**
 * "Ask anything or search the docs" is for asking. "Search, or ask a question" is not.
 * @param {string} text
 */
export function isForAnotherForm(text) {
  const [other, asking] = [WORDS.otherForm, WORDS.asking].map((words) => text.search(words));
  return other >= 0 && (asking < 0 || other < asking);
}

/**
 * @param {Element} field
 * @param {Element} box
 * @param {Element[]} all
 * @param {boolean} isInChat a bot may well offer to "search" or to take "feedback"
 * @param {boolean} hasTranscript
 */
function vetoOf(field, box, all, isInChat, hasTranscript) {
  const form = lineage(field).find((one) => one.localName === "form");
  const prompt = promptOf(field);
  // The type "search" is also used for its key and its cross.
  const isPlain = hasTranscript && field.matches("[type=search]") && !isForAnotherForm(prompt);
  if (!isPlain && field.matches("input[type]:not([type=text], [type=''])"))
    return `it is of type ${field.getAttribute("type")}`;
  const isInSearch = lineage(field).some((one) => one.matches("search, [role=search]"));
  if (isInSearch || field.matches("[role=searchbox], [enterkeyhint=search]")) return "it is a search box";
  if (isBlockerField(field)) return "it belongs to a captcha or a sign-in form";
  const isPersonal = /name|email|tel|address|postal|organization/.test(field.getAttribute("autocomplete") ?? "");
  if (isPersonal || asksForAName(field)) return "it asks for personal details";
  // Some frameworks wrap the whole page in one form.
  const group = form && !(isInChat && form.getBoundingClientRect().height > innerHeight * 0.9) ? form : box;
  if (holdsOtherField(group, field, all)) return "its form has other fields";
  const isForDetails =
    /^\S+@\S+\.\w+$/.test(prompt) ||
    (/e.?mail|(your|first|last|full) name/i.test(prompt) && (isForAnotherForm(prompt) || prompt.length < 20));
  if (isForDetails && (isInChat || prompt.includes("@"))) return "it asks for personal details";
  if (isInChat) return null;
  const action = form?.getAttribute("action")?.replace(/^#|^javascript:.*/, "");
  if (form && action && !WORDS.chat.test(`${namesOf(form)} , ${action}`) && !/\bask\b/.test(action))
    return "its form is sent to another page";
  const isPrompt = !(field instanceof HTMLInputElement) && !isForAnotherForm(prompt);
  const labels = buttonsIn(box).map(labelOf);
  const isLikeSearch = field.matches("[name=q], [name=s], [name=keywords], [list], [role=combobox]");
  if (isLikeSearch && !hasTranscript && !layerOf(field) && !WORDS.asking.test(`${prompt} , ${labels}`))
    return "it is a search box";
  const names = `${namesOf(field)} , ${form ? namesOf(form) : ""}`;
  // Results stand below their search box, so a list above the field outweighs such a name in the markup.
  const telling = hasTranscript ? names.replace(/search|filter/g, "") : names;
  const words = [isPrompt ? "" : prompt, telling, ...labels.slice(-1)];
  const [word] = WORDS.otherForm.exec(words.join(" , ")) ?? [];
  return word ? `it is labelled "${word}"` : null;
}
