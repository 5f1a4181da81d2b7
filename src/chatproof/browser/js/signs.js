// Follow, over one turn, which signs of work come and go.
import { buttonFaces, signsIn } from "./busy.js";
import { takesSpace } from "./dom.js";
import { TRAILING_CURSOR } from "./lines.js";
import { describe } from "./selectors.js";
import { valueOf } from "./text.js";
import { TYPING_WORDS } from "./words.js";

const ELLIPSIS = /^.{0,60}(\.\.\.|…)$/u;

/** @param {{kind: string, name: string}} sign */
const keyOf = ({ kind, name }) => `${kind} ${name}`;

export class Signs {
  /** @param {Element} field idle and empty */
  constructor(field) {
    this.idleField = field;
    this.idleFaces = [buttonFaces(field).join()];
    /** @type {Map<string, unknown[]>} */
    this.before = new Map();
    /** @type {Set<Element>} */
    this.shownBefore = new Set();
    /** @type {Map<Element, string>} */
    this.textsBefore = new Map();
    /** @type {Map<string, {kind: string, name: string, text?: string, moves: boolean, last: number, isOn: boolean}>} */
    this.seen = new Map();
  }

  /**
   * Call with the question typed. What shows now is no sign.
   * @param {ReturnType<typeof import("./view.js").contentsOf>} contents
   * @param {Element} field
   */
  begin({ shown, pieces }, field) {
    this.before = Map.groupBy(signsIn(shown, field), keyOf);
    this.shownBefore = new Set(shown);
    this.textsBefore = new Map(pieces.map(({ element, text }) => [element, text]));
    this.idleFaces.push(buttonFaces(field).join());
  }

  /**
   * @param {import("./view.js").View} view
   * @param {Element} field
   * @param {Set<Element> | null} pinned
   * @param {number} now
   */
  note(view, field, pinned, now) {
    const found = [...signsIn(view.shown, field), ...this.#inText(view)];
    const isPicture = (/** @type {Element} */ one) =>
      one.localName === "img" && !this.shownBefore.has(one) && view.isBesideList(one);
    for (const picture of view.shown.filter(isPicture)) found.push({ kind: "status", name: describe(picture) });
    if ([...(pinned ?? [])].some(takesSpace)) found.push({ kind: "pinned", name: "" });
    const isComparable = field === this.idleField && field.isConnected && !valueOf(field).trim();
    if (isComparable && !this.idleFaces.includes(buttonFaces(field).join())) found.push({ kind: "button", name: "" });
    for (const sign of this.seen.values()) sign.isOn = false;
    for (const [key, alike] of Map.groupBy(found, keyOf)) {
      if (alike.length <= (this.before.get(key)?.length ?? 0)) continue;
      const { kind, name, text, moves } = alike[alike.length - 1];
      // Words and dots say that work goes on, as motion does.
      const says =
        /\p{L}|\.\.|…|[·•●].*[·•●]/su.test(text ?? "") || (text ?? "") !== (this.seen.get(key)?.text ?? text ?? "");
      this.seen.set(key, { kind, name, text, moves: Boolean(moves) || says, last: now, isOn: true });
    }
  }

  /** @param {number} time */
  extendTo(time) {
    for (const sign of this.seen.values()) if (sign.isOn) sign.last = Math.max(sign.last, time);
  }

  /**
   * A cursor behind the text, and a status line outside the list.
   * @param {import("./view.js").View} view
   */
  #inText({ lines, echo, elsewhere, isInList }) {
    /** @type {import("./busy.js").Sign[]} */
    const found = [];
    const last = lines.flatMap(({ runs }) => runs).findLast(({ mark }) => !mark || mark === "cursor");
    if (last?.mark || TRAILING_CURSOR.test(last?.text ?? "")) found.push({ kind: "marker", name: "a cursor" });
    for (const { element, text } of echo.length ? elsewhere.filter((piece) => piece.text.length < 60) : []) {
      const earlier = this.textsBefore.get(element) ?? text;
      const isReworded = earlier.replace(/\d/g, "") !== text.replace(/\d/g, "") && !isInList(element);
      const kind = ELLIPSIS.test(text) ? "marker" : isReworded || TYPING_WORDS.test(text) ? "status" : null;
      if (kind) found.push({ kind, name: describe(element), moves: kind === "marker" });
    }
    return found;
  }
}
