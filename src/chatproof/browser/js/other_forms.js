// Rule out a field that belongs to a search, log-in, newsletter, contact or other form, as that must never be
// submitted.
import { isBlockerField } from "./blockers.js";
import { buttonsIn, fields, holdsOtherField, promptOf, takesText, TALLEST_COMPOSER } from "./composer.js";
import { labelOf, namesOf } from "./controls.js";
import { layerOf, lineage } from "./dom.js";
import { textOf, valueOf } from "./text.js";
import {
  ASKING_WORDS,
  CHAT_WORDS,
  COMMENT_WORDS,
  CONTACT_WORDS,
  NAME_WORDS,
  OFFLINE_WORDS,
  OTHER_FORM_WORDS,
} from "./words.js";

const SPARSE_PAGE = 1500;

/** @param {Element} field */
export function asksForAName(field) {
  const prompt = promptOf(field);
  return prompt.length < 40 && NAME_WORDS.test(prompt) && !ASKING_WORDS.test(prompt.replace(/type|write/gi, ""));
}

/**
 * A thread of comments has the layout of a chat.
 * @param {string} title
 */
export function vetoByTitle(title) {
  return COMMENT_WORDS.test(title) && !CHAT_WORDS.test(title) ? `it stands under "${title.trim().slice(0, 40)}"` : null;
}

/**
 * A form is known by its heading and the text right beside its field. Further off, a chat may speak of anything.
 * @param {Element[]} around the field, and what holds it and no other
 * @param {Record<string, boolean>} evidence
 * @param {string} title
 */
export function vetoByPlace(around, { named, floats, asks }, title) {
  const isInLandmark = around.some((one) => one.matches("header, nav, footer, [role=banner], [role=contentinfo]"));
  if (isInLandmark && isPartOfAPage() && !floats && !named) return "it is in the page's header or footer";
  const near = around.slice(0, 4).filter((one) => one.clientHeight < innerHeight * (named ? 0.9 : 0.5));
  const texts = [title, ...near.flatMap((one) => [namesOf(one), textOf(one).slice(0, 200)])];
  const isOther = (/** @type {string} */ text) =>
    OFFLINE_WORDS.test(text) ||
    (!named && (CONTACT_WORDS.test(text) || (isForAnotherForm(text) && !(floats && asks && text !== title))));
  return texts.some(isOther) ? "the text around it speaks of another kind of form" : null;
}

export const isPartOfAPage = () =>
  document.body.innerText.length > SPARSE_PAGE ||
  fields().filter((field) => takesText(field) && !valueOf(field)).length > 1;

/**
 * No list can name every other kind of form. So a field that shows no sign of a chat must name no purpose at all.
 * @param {Element} field
 * @param {Element} box
 * @param {Record<string, boolean>} evidence
 */
export function vetoByPurpose(field, box, { named, asks, titled, log, sends, floats }) {
  if (named || log) return null;
  if (field.closest("form") && field.clientHeight > TALLEST_COMPOSER) return "it is a form for a long text";
  if (titled || (asks && ASKING_WORDS.test(promptOf(field)))) return null;
  const label = buttonsIn(box)
    .map(textOf)
    .find((text) => /\p{L}{2}/u.test(text) && !/^ok$/i.test(text));
  if (label && !sends && !asks) return `its button says "${label.slice(0, 40)}"`;
  return !asks && !floats && promptOf(field) && isPartOfAPage() ? "it is labelled for something else" : null;
}

/**
 * "Ask anything or search the docs" is for asking. "Search, or ask a question" is not.
 * @param {string} text
 */
export function isForAnotherForm(text) {
  const [other, asking] = [OTHER_FORM_WORDS, ASKING_WORDS].map((words) => text.search(words));
  return other >= 0 && (asking < 0 || other < asking);
}

/**
 * @param {Element} field
 * @param {Element} box
 * @param {Element[]} all
 * @param {boolean} isInChat a bot may well offer to "search" or to take "feedback"
 * @param {boolean} hasTranscript
 */
export function vetoOf(field, box, all, isInChat, hasTranscript) {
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
  if (form && action && !CHAT_WORDS.test(`${namesOf(form)} , ${action}`) && !/\bask\b/.test(action))
    return "its form is sent to another page";
  const isPrompt = !(field instanceof HTMLInputElement) && !isForAnotherForm(prompt);
  // Results stand below their search box, so a list above the field outweighs such a name in the markup.
  const names = `${namesOf(field)} , ${form ? namesOf(form) : ""}`;
  const words = [
    isPrompt ? "" : prompt,
    hasTranscript ? names.replace(/search|filter/g, "") : names,
    ...buttonsIn(box).slice(-1).map(labelOf),
  ];
  if (
    !(hasTranscript || layerOf(field)) &&
    field.matches("[name=q], [name=s], [name=keywords], [list], [role=combobox]") &&
    !ASKING_WORDS.test(`${prompt} , ${buttonsIn(box).map(labelOf)}`)
  )
    return "it is a search box";
  const [word] = OTHER_FORM_WORDS.exec(words.join(" , ")) ?? [];
  return word ? `it is labelled "${word}"` : null;
}
