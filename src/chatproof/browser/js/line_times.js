// Note when each line began and last changed. Lines are known by their text, as their nodes may be replaced at every
// token.
import { TRAILING_CURSOR } from "./reply_lines.js";
import { gist } from "./text.js";

/** @typedef {import("./reply_lines.js").Line} Line */

const OPENING_LENGTH = 30;
const MOST_GONE = 10;

export class LineTimes {
  /** @type {Map<string, number>} */
  #runs = new Map();
  /** @type {Map<string, number>} */
  #openings = new Map();
  /** @type {string[]} */
  #last = [];
  /** @type {string[]} the latest lines that were shown and taken away */
  gone = [];

  /**
   * @param {Line[]} lines
   * @param {string[]} early texts that may yet become lines: a bubble can be its own indicator while it streams
   * @param {number} now
   */
  note(lines, early, now) {
    for (const key of runKeys(lines).flat()) if (!this.#runs.has(key)) this.#runs.set(key, now);
    const texts = lines.map(unmarkedText);
    const [shown, earlier] = [gist(texts.join("")), [...this.gone, ...this.#last]];
    this.gone = earlier.filter((text) => !shown.includes(openingOf(text))).slice(-MOST_GONE);
    this.#last = texts;
    for (const opening of [...texts, ...early].map(openingOf)) {
      if (opening && !this.#openings.has(opening)) this.#openings.set(opening, now);
    }
  }

  /** @param {Line[]} lines */
  of(lines) {
    return runKeys(lines).map((keys, index) => {
      const changed = keys.map((key) => this.#runs.get(key) ?? performance.now());
      const letters = [...openingOf(unmarkedText(lines[index]))];
      const began = letters.flatMap((_, end) => this.#openings.get(letters.slice(0, end + 1).join("")) ?? []);
      return { changed, began: Math.min(...(began.length ? began : changed)) };
    });
  }
}

/** @param {Line} line */
function unmarkedText({ runs }) {
  return runs
    .flatMap(({ mark, gap, text }) => (mark ? [] : gap + text.slice(0, 200)))
    .join("")
    .trim();
}

/** @param {string} text */
function openingOf(text) {
  return gist(text).slice(0, OPENING_LENGTH);
}

/**
 * A key for each run that changes with its text, and tells equal texts apart.
 * @param {Line[]} lines
 */
function runKeys(lines) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return lines.map(({ runs }) =>
    runs.map((run) => {
      const text = run.text.replace(TRAILING_CURSOR, "");
      counts.set(text, (counts.get(text) ?? 0) + 1);
      return `${counts.get(text)} ${text.length} ${text.slice(0, 40)} ${text.slice(-40)}`;
    }),
  );
}
