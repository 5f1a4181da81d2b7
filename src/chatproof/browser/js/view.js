// One look at the widget: the question's echo, the lines after it that may be the reply, and the rest of what is new.
import { buttonsBeside, composerBox } from "./composer.js";
import { BUTTONS } from "./controls.js";
import { commonAncestor, encloses, layerOf, lineage, scrolls } from "./dom.js";
import { isPainted, linesOf } from "./reply_lines.js";
import { gist, joined, piecesOf } from "./text.js";

/**
 * @typedef {import("./text.js").Piece} Piece
 * @typedef {ReturnType<typeof look>} View
 * @typedef {{start: number, end: number, share: number, speaker: boolean}} Quote pieces that spell the question
 */

const SPEAKER = new RegExp(PATTERNS.speaker, "i");

/**
 * @param {Element} scope
 * @param {Element} field
 */
export function contentsOf(scope, field) {
  /** @type {Element[]} */
  const shown = [];
  const pieces = piecesOf(scope, (element) => shown.push(element), new Set(lineage(field)));
  return { shown, pieces };
}

/**
 * @param {Element} scope where the conversation is known to be
 * @param {Element} field
 * @param {Thread} thread
 * @param {ReturnType<import("./selectors.js").PinnedSelectors["matches"]>} pinned
 * @param {boolean} isWide whether the reply may stand anywhere, and not only below its question
 */
export function look(scope, field, thread, pinned, isWide = false) {
  const { shown, pieces } = contentsOf(scope, field);
  const box = field.isConnected ? composerBox(field) : null;
  const column = box?.getBoundingClientRect();
  const layer = box && layerOf(box);
  /** @param {Piece} piece */
  const isInColumn = ({ element }) => {
    if (element.ownerDocument !== document) return true;
    if (!column?.width || (layer && layer.getBoundingClientRect().height > 240 && encloses(layer, element)))
      return true;
    const around = lineage(element).slice(0, 4);
    return around.some((one, index) => {
      const own = one.getBoundingClientRect();
      return own.right > column.left - 40 && own.left < column.right + 40 && !(index && encloses(one, field));
    });
  };
  /** @param {Piece} piece @param {Set<Element> | null} elements */
  const isIn = ({ element }, elements) => Boolean(elements?.size) && lineage(element).some((one) => elements?.has(one));
  const threaded = thread.update(pieces, (piece) => isInColumn(piece) && !encloses(field, piece.element));
  const turn = isWide ? { ...threaded, echo: [], after: null } : threaded;
  const [echo] = turn.echo;
  const panel = echo && box ? commonAncestor(echo.element, field) : scope;
  // Without an echo, the old text shows what is the list and what a message.
  const isFresh = new Set(turn.fresh);
  const known = echo ? [echo] : pieces.filter((piece) => !isFresh.has(piece));
  const shared = new Set([...lineage(field), ...known.flatMap(({ element }) => lineage(element))]);
  const isShared = (/** @type {Element} */ element) => shared.has(element);
  const isList = (/** @type {Element} */ one) =>
    scrolls(one) && one.clientHeight > echo.element.getBoundingClientRect().height + 100;
  const list = echo ? lineage(echo.element, (one) => one === panel).findLast(isList) : thread.list;
  const order = new Map(shown.map((element, index) => [element, index]));
  const placeOf = (/** @type {Element} */ element) => Number(order.get(element));
  const limit = echo && placeOf(field) > placeOf(echo.element) ? placeOf(field) : Infinity;
  // An input at the end of the list may have a label in its line, as a terminal has.
  const row = field.parentElement;
  const prompt = echo && row && !encloses(row, echo.element) && row.clientHeight < 2 * field.clientHeight ? row : null;
  const isInThread = (/** @type {Piece} */ piece) =>
    placeOf(piece.element) < limit &&
    !(prompt && encloses(prompt, piece.element)) &&
    (list ? encloses(list, piece.element) : encloses(panel, piece.element) && (!echo || isInColumn(piece)));
  const isEarlier = (/** @type {Piece} */ one) => placeOf(one.element) < placeOf(echo?.element) && isInThread(one);
  const earlier = echo ? turn.fresh.filter(isEarlier) : [];
  const newer = limit === Infinity && echo ? newestFirst(earlier, pieces, echo.element) : [];
  const following = [...(turn.after ?? turn.fresh).filter(isInThread), ...newer];
  const own = echo ? shown.slice(placeOf(echo.element), limit) : [];
  const ownInList = () => own.filter((one) => encloses(list ?? panel, one));
  const excess = excessIn(following, own.length > LIMITS.elements ? ownInList() : []);
  if (excess) following.length = 0;
  const candidates = following.filter((piece) => !isIn(piece, pinned.typing) && !isIn(piece, pinned.user_message));
  const accepted = pinned.bot_message ? candidates.filter((piece) => isIn(piece, pinned.bot_message)) : candidates;
  const placed = new Set([...accepted, ...turn.echo]);
  return {
    panel,
    all: pieces,
    /** The elements that follow the question, or all where it does not show. */
    below: excess ? [] : echo ? shown.slice(placeOf(echo.element)) : shown,
    ownList: list,
    /** A composer that has made room for a form comes back with its buttons. */
    isOfComposer: (/** @type {Element} */ control) => thread.isUntyped && buttonsBeside(field).includes(control),
    list: list ?? panel,
    isShared,
    excess,
    isEarlier,
    earlierLines: () => (excess || newer.length ? [] : linesOf(earlier, isShared, pinned.bot_message)),
    above: () => pieces.slice(0, pieces.indexOf(echo)).filter(({ element }) => encloses(list ?? panel, element)),
    shown: excess ? [] : panel === scope ? shown : shown.filter((element) => encloses(panel, element)),
    echo: turn.echo,
    hasSpeaker: turn.hasSpeaker,
    isEchoPinned: !pinned.user_message || (echo !== undefined && isIn(echo, pinned.user_message)),
    takenForVisitor: following.some(({ element }) =>
      lineage(element, isShared).some((one) => pinned.user_message?.has(one)),
    ),
    isInList: (/** @type {Element} */ element) => list !== undefined && encloses(list, element),
    isBesideList: (/** @type {Element} */ element) => list !== undefined && !encloses(list, element),
    hasBlankBubble: () => {
      if (thread.isUntyped) return false;
      const isNew = new Set(following);
      const others = pieces.filter((piece) => !isNew.has(piece));
      const after = excess ? [] : ownInList().filter((one) => !isShared(one) && !(box && encloses(box, one)));
      const isBubble = (/** @type {Element} */ one) =>
        pinned.bot_message?.has(one) ?? (isPainted(one) && !one.matches(BUTTONS));
      return after.some((one) => isBubble(one) && !others.some((piece) => encloses(one, piece.element)));
    },
    pieces: accepted,
    ofTheVisitor: following.filter((piece) => isIn(piece, pinned.user_message)),
    lines: linesOf(accepted, isShared, pinned.bot_message),
    missed: candidates.filter((piece) => !placed.has(piece)),
    elsewhere: (excess ? [] : turn.fresh).filter((piece) => !placed.has(piece) && encloses(panel, piece.element)),
  };
}

/**
 * In a list that grows at its top, the messages that came after the question, in the order in which they came.
 * @param {Piece[]} above the new text above the question
 * @param {Piece[]} pieces all text
 * @param {Element} echo
 */
function newestFirst(above, pieces, echo) {
  const nearest = above.findLast(({ element }) => !encloses(element, echo));
  if (!nearest) return [];
  const lists = above.map(({ element }) => commonAncestor(element, echo));
  const start = pieces.findIndex(({ element }) => element === echo);
  // Where older text stands above the question too, the list grows at its foot.
  const isNew = new Set(above);
  const holdsOnlyNew = (/** @type {Element} */ list) =>
    pieces.slice(0, start).every((piece) => isNew.has(piece) || !encloses(list, piece.element));
  const list = lists.find(holdsOnlyNew);
  if (!list) return [];
  const rowOf = (/** @type {Piece} */ { element }) => lineage(element, (one) => one === list).at(-1);
  const inList = above.filter((_, index) => lists[index] === list);
  return [...Map.groupBy(inList, rowOf).values()].toReversed().flat();
}

/**
 * The limit that the new text is over, if any, and how it begins.
 * @param {Piece[]} pieces
 * @param {Element[]} elements
 */
function excessIn(pieces, elements) {
  const isLong = pieces.reduce((sum, { gap, text }) => sum + gap.length + text.length, 0) > LIMITS.characters;
  if (!isLong && Math.max(pieces.length, elements.length) <= LIMITS.elements) return null;
  const opening = joined(pieces.slice(0, LIMITS.opening)).slice(0, LIMITS.opening);
  return { limit: isLong ? "characters" : "elements", opening };
}

/**
 * Finds the question's echo, and the text that follows it. Neither nodes nor counts are enough: lists are re-rendered
 * and recycled, and a reply may be the same as the last one.
 */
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
    this.isUntyped = false;
    /** @type {Element | undefined} where the messages are, for a turn without an echo to show it */
    this.list = undefined;
  }

  /**
   * For a turn in which nothing is typed. The last question stands in for its echo, and only new text follows it.
   * @param {Piece[]} before
   * @param {Thread | null} asked the last turn that had an echo
   * @param {Element | null} list
   */
  static untyped(before, asked, list) {
    const thread = new Thread(before, asked?.question ?? "");
    return Object.assign(thread, { echo: asked?.echo ?? null, isUntyped: true, list: list ?? undefined });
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
    const echo = pieces.slice(quote.start, quote.end);
    if (this.isUntyped) {
      const oldBelow = without(this.before, pieces.slice(0, quote.end));
      return { echo, hasSpeaker: quote.speaker, fresh, after: without(below, oldBelow) };
    }
    const { element } = pieces[quote.start];
    const footers = this.echo?.footers ?? below.filter((piece) => !fresh.includes(piece));
    this.echo = { element, look: lookOf(element), footers };
    const after = without(below.toReversed(), footers).toReversed();
    return { echo, hasSpeaker: quote.speaker, fresh, after };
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
    const spells = (/** @type {Piece} */ { element }) =>
      element.isConnected && this.spellings.some((one) => gist(element.textContent).includes(one.slice(0, 20)));
    // Rebuilt nodes do not tell which of two like bubbles is the new one. It is the later.
    const isRebuilt = first && !this.before.some(spells);
    if (isRebuilt && this.#quotesIn(this.before).length)
      return quotes.findLast(({ start }) => lookOf(pieces[start].element) === lookOf(pieces[first.start].element));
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
    const alike = quotes.findLast(({ start }) => lookOf(pieces[start].element) === this.echo?.look);
    // A bubble changes its look when the server confirms it.
    return same ?? alike ?? quotes.at(this.isUntyped ? -1 : this.#quotesIn(this.before).length);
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
 * What sets the visitor's bubbles apart from the bot's.
 * @param {Element} element
 */
function lookOf(element) {
  const around = lineage(element).slice(0, 5);
  return around.map((one) => `${one.localName}.${one.getAttribute("class")}`).join(" ");
}
