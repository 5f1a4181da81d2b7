// Find the question's echo, and the text that follows it. Neither nodes nor counts are enough: lists are re-rendered
// and recycled, and a reply may be the same as the last one.
import { BUTTONS } from "./controls.js";
import { lineage } from "./dom.js";
import { gist } from "./text.js";

/**
 * @typedef {import("./text.js").Piece} Piece
 * @typedef {{start: number, end: number, share: number, speaker: boolean}} Quote pieces that spell the question
 */

const SPEAKER = new RegExp(PATTERNS.speaker, "i");

export class Thread {
  /**
   * @param {Piece[]} before the text at the moment of sending
   * @param {string} question
   * @param {{reply: Piece[], hasReplacedLastReply: boolean}} [earlier] the last turn's
   */
  constructor(before, question, earlier) {
    this.question = question.trim();
    const versions = [question, question.replace(/<[^>]*>/g, ""), question.replace(/\]\([^)]*\)/g, "")];
    this.spellings = [...new Set(versions.map(gist))].filter(Boolean);
    // A quick reply's button may give way to an echo with the same words, which is new all the same.
    this.before = before.filter(({ text, element }) => !(text === this.question && element.closest(BUTTONS)));
    /** @type {Piece[]} this turn's, once it has been read */
    this.reply = [];
    /** @type {Piece[]} */
    this.lastReply = earlier?.reply ?? [];
    this.wasLastReplaced = earlier?.hasReplacedLastReply ?? false;
    this.hasReplacedLastReply = false;
    /** @type {{element: Element, look: string, footers: Piece[]} | null} set once the echo is seen */
    this.echo = null;
  }

  /**
   * Call on every change until there is an echo: in a recycled list it can be told only at the moment when it appears.
   * @param {Piece[]} pieces
   * @param {(piece: Piece) => boolean} mayBeEcho
   * @returns {{echo: Piece[], hasSpeaker: boolean, fresh: Piece[], after: Piece[] | null}} `after` is null without an echo
   */
  update(pieces, mayBeEcho) {
    this.#forgetReplacedReply(pieces);
    const fresh = without(pieces, this.before);
    const quotes = this.#quotesIn(pieces).filter(({ start }) => mayBeEcho(pieces[start]));
    const quote = this.echo ? this.#findAgain(pieces, quotes) : this.#findNew(pieces, quotes, fresh);
    if (!quote) return { echo: [], hasSpeaker: false, fresh, after: null };
    const below = pieces.slice(quote.end);
    const { element } = pieces[quote.start];
    const footers = this.echo?.footers ?? below.filter((piece) => !fresh.includes(piece));
    this.echo = { element, look: lookOf(element), footers };
    const after = without(below.toReversed(), footers).toReversed();
    return { echo: pieces.slice(quote.start, quote.end), hasSpeaker: quote.speaker, fresh, after };
  }

  /**
   * A widget may show only its latest reply. Once the last one has gone, the same words are new again.
   * @param {Piece[]} pieces
   */
  #forgetReplacedReply(pieces) {
    const last = this.lastReply;
    if (!last.length || this.hasReplacedLastReply) return;
    const isRedrawn = this.wasLastReplaced && last.every(({ element }) => !element.isConnected);
    if (!isRedrawn && without(last, pieces).length <= last.length / 2) return;
    this.hasReplacedLastReply = true;
    this.before = without(this.before, last);
    if (this.echo) this.echo.footers = without(this.echo.footers, last);
  }

  /**
   * @param {Piece[]} pieces
   * @param {Quote[]} quotes
   * @param {Piece[]} fresh
   */
  #findNew(pieces, quotes, fresh) {
    const isNew = (/** @type {Quote} */ { start, end }) =>
      pieces.slice(start, end).some((piece) => fresh.includes(piece));
    const added = quotes.filter(isNew);
    const best = Math.max(...added.map(({ share }) => share));
    const first = added.find(({ share }) => share === best);
    // Rebuilt nodes do not tell which of two like bubbles is the new one. It is the later.
    const isRebuilt = first && !this.before.some(({ element }) => element.isConnected && this.#spells(element));
    if (isRebuilt && this.#quotesIn(this.before).length)
      return lastLike(pieces, quotes, lookOf(pieces[first.start].element));
    if (first) return first;
    // The same question again, in a list of fixed length: the earlier reply is no longer below it.
    const [last, earlier] = [quotes.at(-1), this.#quotesIn(this.before).at(-1)];
    if (!last || !earlier) return undefined;
    const [longest] = this.before.slice(earlier.end).toSorted((a, b) => b.text.length - a.text.length);
    // Not by its digits, which change in a clock.
    const isIt = (/** @type {Piece} */ { text }) => text.replace(/\d/g, "") === longest.text.replace(/\d/g, "");
    const hasMoved = longest && pieces.slice(0, last.start).some(isIt) && !pieces.slice(last.end).some(isIt);
    return hasMoved ? last : undefined;
  }

  /**
   * @param {Piece[]} pieces
   * @param {Quote[]} quotes
   */
  #findAgain(pieces, quotes) {
    const same = quotes.find(({ start }) => pieces[start].element === this.echo?.element);
    const alike = lastLike(pieces, quotes, this.echo?.look);
    // A bubble changes its look when the server confirms it.
    return same ?? alike ?? quotes.at(this.#quotesIn(this.before).length);
  }

  /** @param {Element} element */
  #spells(element) {
    return this.spellings.some((spelling) => gist(element.textContent).includes(spelling.slice(0, 20)));
  }

  /**
   * @param {Piece[]} pieces
   * @returns {Quote[]}
   */
  #quotesIn(pieces) {
    const quotes = [];
    for (let start = 0; start < pieces.length; start++) {
      const quote = this.#quoteAt(pieces, start);
      if (!quote) continue;
      const around = lineage(pieces[start].element).slice(0, 4);
      if (around.some((one) => one.matches(`:is(${BUTTONS}, nav):not(summary)`))) continue;
      quotes.push(quote);
      start = quote.end - 1;
    }
    return quotes;
  }

  /**
   * The echo may be rendered as Markdown, stripped of tags, shortened, or follow the visitor's name.
   * @param {Piece[]} pieces
   * @param {number} start
   * @returns {Quote | undefined}
   */
  #quoteAt(pieces, start) {
    const { text } = pieces[start];
    if (!this.spellings.length)
      return text === this.question ? { start, end: start + 1, share: 1, speaker: false } : undefined;
    for (const opening of new Set([text, text.replace(SPEAKER, "")])) {
      for (const spelling of gist(opening) ? this.spellings : []) {
        let [end, length] = [start, 0];
        for (; end < pieces.length && length < spelling.length; end++) {
          const more = gist(end === start ? opening : pieces[end].text);
          if (!spelling.startsWith(more, length)) break;
          length += more.length;
        }
        if (length < Math.min(spelling.length, 40)) continue;
        while (pieces[end]?.block === pieces[end - 1].block && !gist(pieces[end].text)) end++;
        return { start, end, share: length / spelling.length, speaker: opening !== text };
      }
    }
    return undefined;
  }
}

/**
 * The pieces that are left when each of the others has cancelled out one with its text: its own, or else the first.
 * @param {Piece[]} pieces
 * @param {Piece[]} others
 */
function without(pieces, others) {
  const open = Map.groupBy(others, ({ text }) => text);
  const moved = pieces.filter(({ text, element }) => {
    const index = open.get(text)?.findIndex((other) => other.element === element) ?? -1;
    return index < 0 || !open.get(text)?.splice(index, 1);
  });
  return moved.filter(({ text }) => !open.get(text)?.pop());
}

/**
 * @param {Piece[]} pieces
 * @param {Quote[]} quotes
 * @param {string | undefined} look
 */
function lastLike(pieces, quotes, look) {
  return quotes.findLast(({ start }) => lookOf(pieces[start].element) === look);
}

/**
 * What sets the visitor's bubbles apart from the bot's.
 * @param {Element} element
 */
function lookOf(element) {
  const around = lineage(element).slice(0, 5);
  return around.map((one) => `${one.localName}.${one.getAttribute("class")}`).join(" ");
}
