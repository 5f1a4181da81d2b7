// Numbers by which Python names things in the page. For a handle to an element, Playwright would load a large script.

// A number from before a reload must name nothing.
const FIRST_NUMBER = Math.floor(Math.random() * 2 ** 40) + 1;
/** @type {unknown[]} */
const registered = [];
/** @type {Map<unknown, number>} */
const numbers = new Map();

/** @param {unknown} thing */
export function numberOf(thing) {
  if (!thing) return null;
  if (!numbers.has(thing)) numbers.set(thing, FIRST_NUMBER + registered.push(thing) - 1);
  return numbers.get(thing);
}

/** @param {number} number */
export function numbered(number) {
  const thing = registered[number - FIRST_NUMBER];
  if (!thing) throw new Error("the context was destroyed, as the page or the widget's frame was reloaded");
  return thing;
}

/**
 * A stream can end in half a character, which no file can hold.
 * @param {string} _
 * @param {unknown} value
 */
export function wellFormed(_, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}
