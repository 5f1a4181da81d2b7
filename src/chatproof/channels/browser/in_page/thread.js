// Tell which bubbles answer the question. Neither nodes nor counts are enough: lists are re-rendered and recycled,
// and a reply may be the same as the last one.

/**
 * @typedef {import("./text.js").Content & {element: Element, isUser: boolean}} Bubble
 */

/**
 * Letters and digits only, as the echo of a question may be rendered as Markdown.
 * @param {string} text
 */
const gist = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || text.replace(/\s/g, "");

export class Thread {
  /**
   * @param {Bubble[]} before the bubbles at the moment of sending, in reading order
   * @param {string} question
   * @param {boolean} knowsUser whether there is a selector for the visitor's bubbles
   */
  constructor(before, question, knowsUser) {
    this.before = before;
    this.question = gist(question);
    this.knowsUser = knowsUser;
    /** @type {string[] | null} the texts that stay below the newest message; null until the echo is seen */
    this.footers = null;
  }

  /**
   * Call on every change: in a recycled list the echo can be told only at the moment when it appears.
   * @param {Bubble[]} bubbles
   * @returns {{echo: string | null, reply: Bubble[], doubt: "echo_lost" | "rewritten" | "whose" | "all_visitors" | null}}
   */
  update(bubbles) {
    const last = bubbles.findLastIndex((bubble) => bubble.isUser);
    const below = bubbles.slice(last + 1);
    if (!this.footers && this.#isEchoed(bubbles, last)) {
      this.footers = below.map(({ text }) => text).filter((text) => text && count(bubbles, text) <= count(this.before, text));
    }
    if (!this.footers) return this.#withoutEcho(bubbles);
    if (last < 0) return { echo: "", reply: [], doubt: "echo_lost" };
    for (const text of this.footers) removeLast(below, text);
    const [earlier, present] = [this.before, bubbles].map((list) => list.filter((bubble) => bubble.isUser).length);
    return { echo: bubbles[last].text, reply: below, doubt: present > earlier + 1 && !below.length ? "all_visitors" : null };
  }

  /**
   * @param {Bubble[]} bubbles
   * @param {number} last the index of the visitor's last bubble
   */
  #isEchoed(bubbles, last) {
    if (last < 0) return false;
    const earlier = this.before.filter((bubble) => bubble.isUser);
    if (bubbles.filter((bubble) => bubble.isUser).length > earlier.length) return true;
    if (!this.#quotes(bubbles[last].text)) return false;
    const previous = earlier[earlier.length - 1];
    if (!this.#quotes(previous.text)) return true;
    // The same question again, in a list of fixed length: the earlier reply is no longer below it.
    return bubbles.length - last < this.before.length - this.before.indexOf(previous);
  }

  /**
   * With no echo to go by, a bubble is new unless it, or one with its text, was there before.
   * @param {Bubble[]} bubbles
   * @returns {ReturnType<Thread["update"]>}
   */
  #withoutEcho(bubbles) {
    const [old, present] = [this.before, bubbles].map((list) => new Set(list.map(({ element }) => element)));
    const reply = bubbles.filter((bubble) => !bubble.isUser && !old.has(bubble.element));
    const gone = this.before.filter((bubble) => !bubble.isUser && !present.has(bubble.element));
    const unexplained = gone.filter(({ text }) => !removeFirst(reply, text));
    // The oldest may have scrolled out of a recycled list. A later one was rewritten, and now looks new.
    const isRewritten = unexplained.some((bubble) => bubble === this.before.at(-1));
    if (isRewritten && this.before.length > 1 && reply.length) return { echo: null, reply: [], doubt: "rewritten" };
    if (this.knowsUser || !reply.length || !this.#quotes(reply[0].text)) return { echo: null, reply, doubt: null };
    const first = gist(reply[0].text);
    if (first === this.question) return { echo: reply[0].text, reply: reply.slice(1), doubt: null };
    const mayBeEcho = reply.length > 1 || first.length < this.question.length + 20;
    return { echo: null, reply, doubt: mayBeEcho ? "whose" : null };
  }

  /** @param {string} text */
  #quotes(text) {
    return this.question !== "" && gist(text).includes(this.question.slice(0, 60));
  }
}

/**
 * @param {Bubble[]} bubbles
 * @param {string} text
 */
function count(bubbles, text) {
  return bubbles.filter((bubble) => !bubble.isUser && bubble.text === text).length;
}

/**
 * @param {Bubble[]} bubbles
 * @param {string} text
 */
function removeFirst(bubbles, text) {
  const index = bubbles.findIndex((bubble) => bubble.text === text);
  return index >= 0 && bubbles.splice(index, 1).length > 0;
}

/**
 * @param {Bubble[]} bubbles
 * @param {string} text
 */
function removeLast(bubbles, text) {
  const index = bubbles.findLastIndex((bubble) => bubble.text === text);
  if (index >= 0) bubbles.splice(index, 1);
}
