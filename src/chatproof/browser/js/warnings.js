// Find the text with which a widget turns down a form or a file. Few mark it as an error, so colour and words count too.
import { actsInPage, destinationOf } from "./controls.js";
import { lineage } from "./dom.js";
import { alarmOf, toastsBeside } from "./snapshot.js";
import { WORDS } from "./words.js";

const LONGEST_WARNING = 200;
const MOST_LOOKED_AT = 100;
/** @type {Map<string, boolean>} */
const redColours = new Map();

/** @param {string} colour as computed, in any notation */
function isRed(colour) {
  const canvas = redColours.has(colour) ? null : new OffscreenCanvas(1, 1).getContext("2d");
  if (canvas) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
    redColours.set(colour, red > 110 && Math.max(green, blue) < 0.55 * red);
  }
  return redColours.get(colour) ?? false;
}

/**
 * The new texts that may be a refusal. Red alone is not certain, as it may be the colour of the brand.
 * @param {import("./watcher.js").Watcher} watcher
 */
export function warningsOf({ view, area, thread, field, toastsBefore }) {
  const colourOf = (/** @type {Element} */ one) => getComputedStyle(one).color;
  const greeting = thread.before.find(({ element }) => element.isConnected && area.isInConversation(element));
  const usual = [field, greeting?.element ?? field].map(colourOf);
  const fresh = [...new Set([...view.elsewhere, ...view.pieces, ...view.missed, ...view.ofTheVisitor])];
  const inChat = fresh.slice(0, MOST_LOOKED_AT).flatMap(({ text, element }) => {
    const isControl = lineage(element, view.isShared).some((one) => actsInPage(one) || destinationOf(one));
    const alarm = alarmOf(element, view.isShared);
    const isInRed = !isControl && !usual.includes(colourOf(element)) && isRed(colourOf(element));
    // Among the messages, plain words of refusal are the bot's reply.
    const isWorded = WORDS.refusal.test(text) && (isInRed || !area.isInConversation(element));
    const isCertain = alarm === "error" || isWorded;
    return isCertain || (isInRed && /\p{L}{5}|\p{L} \p{L}|\p{Lo}/u.test(text)) ? { text, is_certain: isCertain } : [];
  });
  const toasts = toastsBeside(view.panel).filter((text) => !toastsBefore.has(text) && WORDS.refusal.test(text));
  const all = [...inChat, ...toasts.map((text) => ({ text, is_certain: true }))];
  return all.filter(({ text }) => text.length <= LONGEST_WARNING && /\p{L}/u.test(text));
}
