// Rate what may open the chat.
import { buttonsBeside, composerBox, namesThatHold, promptOf, TYPED_INTO } from "./composer.js";
import { destinationOf, hiddenLabelOf, isDisabled, labelOf, namesOf, wordsOf } from "./controls.js";
import { encloses, layerOf, lineageInBody, rootOf } from "./dom.js";
import { asksForAName, isForAnotherForm } from "./other_forms.js";
import { textOf } from "./text.js";
import {
  ACCEPT_WORDS,
  ASKING_WORDS,
  CHAT_WORDS,
  CLOSE_WORDS,
  HELP_WORDS,
  OTHER_BUTTON_WORDS,
  START_WORDS,
} from "./words.js";

/**
 * @param {Element} control
 * @param {Element[]} every the page's fields
 * @param {import("./composer.js").Surroundings} frame
 * @returns {{label: string, evidence: string[]} | null} null for what must not be clicked
 */
export function rateLauncher(control, every, frame) {
  // A name that is optional may be left out on the way into a chat.
  const isEntrance = START_WORDS.test(labelOf(control));
  const all = every.filter((field) => !(isEntrance && asksForAName(field) && !field.matches("[required]")));
  const isButton = control instanceof HTMLButtonElement || control instanceof HTMLInputElement;
  const form = isButton && control.type === "submit" && control.form;
  if (isDisabled(control) || (form && all.some((field) => encloses(form, field)))) return null;
  const label = labelOf(control);
  const said = `${label} , ${hiddenLabelOf(control)}`;
  const own = wordsOf(control);
  const isChat = CHAT_WORDS.test(said);
  // On a home screen, "Send us a message" may stand right below a search box.
  const owners = all.filter(
    (field) =>
      field.closest("form")?.contains(control) !== false &&
      !(ASKING_WORDS.test(label) && isForAnotherForm(promptOf(field))),
  );
  const isButtonOf = (/** @type {Element} */ field) =>
    encloses(composerBox(field), control) && buttonsBeside(field).includes(control);
  if (!isChat && owners.some(isButtonOf)) return null;
  const isForSomethingElse = OTHER_BUTTON_WORDS.test(
    isChat || /\bask\b/i.test(said) ? "" : `${said} , ${namesOf(control).replace(/top \d+/g, "")}`,
  );
  if (label.length > 120 || isForSomethingElse || /whatsapp|telegram|facebook|clear|delete/i.test(said)) return null;
  const closes = CLOSE_WORDS.test(label) || (CLOSE_WORDS.test(namesOf(control)) && !isChat);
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
  const evidence = {
    chat: isChat || CHAT_WORDS.test(own),
    in_chat: CHAT_WORDS.test(`${wrappers} , ${frame.names}`),
    reveals: Boolean(behind?.querySelector("[role=log], [role=feed]")),
    unfolds: behind !== null,
    asks: ASKING_WORDS.test(said),
    helps: HELP_WORDS.test(own),
    starts: START_WORDS.test(said) || ACCEPT_WORDS.test(label),
    corner: layer ? isLow && isSmall(box) && textOf(layer).length < 200 : frame.isFloating && innerHeight <= 260,
    far_side: box.left + box.right > innerWidth !== (getComputedStyle(control).direction === "rtl"),
    floats: layer !== null || frame.isFloating,
    worded: /\p{L}{2}/u.test(textOf(control)),
    question: /[?？؟]/.test(label) && label.length > 1,
    leaves: destination !== null,
  };
  return { label: label.slice(0, 60), evidence: namesThatHold(evidence) };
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
