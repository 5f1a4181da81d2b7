// Find the ways to give the chat a file. actions/upload.py tries them.
import { buttonsBeside, composerBox, sendButton } from "./composer.js";
import { actsInPage, isDisabled, labelOf, labelsOf, wordsOf } from "./controls.js";
import { descendants, encloses, isReachable, lineage, parentOf, queryAll } from "./dom.js";
import { numberOf } from "./registry.js";
import { textOf } from "./text.js";
import { WORDS } from "./words.js";

/** @param {Element} input a file input, which is mostly hidden in something that shows */
function isOffered(input) {
  const holder = isReachable(input) ? input : parentOf(input);
  return !isDisabled(input) && holder !== null && lineage(holder).slice(0, 2).some(isReachable);
}

/**
 * The ways in the order in which to try them. A file input takes the files itself; a button should open a chooser.
 * Buttons without a name are only counted.
 * @param {import("./chat_area.js").ChatArea} area
 * @param {(element: Element) => boolean} isInLastReply
 */
export function waysToAttach(area, isInLastReply) {
  const { field } = area;
  const inputs = queryAll("input[type=file]").filter(isOffered);
  const inMessages = inputs.filter(
    (input) => area.isFromTheBot(input) && area.isInConversation(parentOf(input) ?? input),
  );
  const box = composerBox(field);
  const isOfComposer = (/** @type {Element} */ input) => {
    const { form, labels } = /** @type {HTMLInputElement} */ (input);
    const isOfAnotherForm = form !== null && !encloses(form, field);
    const isLoose = parentOf(input) === area.panel && area.panel !== document.body;
    return !isOfAnotherForm && (isLoose || [input, ...(labels ?? [])].some((one) => encloses(box, one)));
  };
  const beside = buttonsBeside(field).filter((one) => !isDisabled(one) && !WORDS.send.test(labelsOf(one)));
  const named = beside.filter((one) => WORDS.attach.test(wordsOf(one)));
  // A click on anything else could clear the chat or start the microphone. "New chat" often has a plus too.
  const hasLabel = (/** @type {Element} */ one) => /\p{L}/u.test(labelsOf(one));
  const isSubmit = (/** @type {Element} */ one) => Reflect.get(one, "type") === "submit" && Reflect.get(one, "form");
  const rest = beside.filter((one) => !isSubmit(one) && !WORDS.send.test(wordsOf(one)));
  const adding = rest.filter(
    (one) =>
      !WORDS.start.test(wordsOf(one)) &&
      [labelOf(one), hasLabel(one) ? labelsOf(one) : wordsOf(one)].some((words) => WORDS.addMore.test(words)),
  );
  const { button: send } = sendButton(field, []);
  const nameless = rest.filter((one) => one !== send && !hasLabel(one) && !WORDS.tool.test(wordsOf(one)));
  const ways = [
    ...inMessages.filter(isInLastReply).toReversed(),
    ...named,
    ...inputs.filter(isOfComposer),
    ...adding,
    ...inMessages.toReversed(),
  ];
  return { ways: [...new Set(ways)].map(numberOf), nameless: nameless.filter((one) => !ways.includes(one)).length };
}

/**
 * The item for files in a menu that a click has opened.
 * @param {Set<Element>} before what showed before the click
 */
export function attachItemSince(before) {
  const items = descendants(document.body).filter((one) => !before.has(one) && actsInPage(one) && isReachable(one));
  return numberOf(items.find((one) => textOf(one).length < 40 && WORDS.attach.test(wordsOf(one))));
}
