// Watch one turn and report what was seen, with the page's own clock. What it means is decided in Python.
import { describe, encloses, inReadingOrder, queryAll, takesSpace } from "./dom.js";
import { panelOf, Parts } from "./parts.js";
import { BUTTONS, labelOf, readContent, textPieces } from "./text.js";
import { Thread } from "./thread.js";
import { markOf, noticesIn, toastsBeside, watchSockets } from "./trouble.js";

const CHANGES = { subtree: true, childList: true, characterData: true, attributes: true };
const SENDING_EVENTS = ["keydown", "pointerdown"];

export class Watcher {
  /** @param {ConstructorParameters<typeof Parts>[0]} selectors */
  constructor(selectors) {
    this.parts = new Parts(selectors);
    this.observer = new MutationObserver(() => this.#sample());
    this.view = this.parts.view();
    this.thread = new Thread([], "", false);
    this.turn = this.thread.update([]);
    /** @type {Set<string>} */
    this.textsBefore = new Set();
    /** @type {Set<import("./trouble.js").Mark>} a mark that all earlier bubbles have too means nothing */
    this.marksBefore = new Set();
    /** @type {Map<Element, {text: string, at: number}>} the first words of each element that matched `typing` */
    this.typedInto = new Map();
    this.hasBrokenSocket = false;
    this.releaseSockets = watchSockets(() => (this.hasBrokenSocket = true));
    this.signature = "";
    this.timer = 0;
    this.startedAt = this.changedAt = performance.now();
    /** @type {Record<"firstText" | "lastText" | "typing", number | null>} */
    this.seenAt = { firstText: null, lastText: null, typing: null };
    this.isLastTextUnderIndicator = false;
  }

  /**
   * Take what is there now as old, and start the clock.
   * @param {string} question
   */
  begin(question) {
    this.view = this.parts.view();
    this.thread = new Thread(this.view.bubbles, question, "user_message" in this.parts.selectors);
    this.textsBefore = new Set(textPieces(document.body, new Set()).map(({ text }) => text));
    const marks = this.view.bubbles.filter((bubble) => !bubble.isUser).map(({ element }) => noticesIn(element)[0]?.mark);
    this.marksBefore = new Set(marks.filter((mark) => marks.every((other) => other === mark)));
    this.startedAt = this.changedAt = performance.now();
    for (const type of SENDING_EVENTS) addEventListener(type, this.#onSending, true);
    // CSS transitions, and new shadow roots, change the picture without a mutation that is observed.
    this.timer = setInterval(() => this.#sample(), 100);
    this.#sample();
  }

  stop() {
    this.observer.disconnect();
    this.releaseSockets();
    clearInterval(this.timer);
    for (const type of SENDING_EVENTS) removeEventListener(type, this.#onSending, true);
  }

  /** @param {string} label */
  quickReply(label) {
    const view = this.parts.view();
    const panel = panelOf(view);
    const offered = queryAll(`${BUTTONS}, [role=option]`, view.roots).filter(
      (button) => panel && encloses(panel, button) && takesSpace(button) && labelOf(button) === label,
    );
    return inReadingOrder(offered).at(-1) ?? null;
  }

  /** @param {number} delayMs */
  async report(delayMs) {
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    this.#sample();
    const { input, typing, bubbles } = this.view;
    const seconds = (/** @type {number | null} */ time) => (time === null ? null : Math.max(0, time - this.startedAt) / 1000);
    const panel = panelOf(this.view);
    const strays = this.#newTextIn(panel ?? document.body);
    const report = {
      elapsed_s: seconds(performance.now()),
      changed_s: seconds(this.changedAt),
      first_text_s: seconds(this.#earlyText() ?? this.seenAt.firstText),
      last_text_s: seconds(this.seenAt.lastText),
      last_typing_s: seconds(this.seenAt.typing),
      is_typing: typing.length > 0,
      is_last_text_under_indicator: this.isLastTextUnderIndicator,
      input_text: input ? valueOf(input) : "",
      has_bot_bubbles: bubbles.some((bubble) => !bubble.isUser),
      echo: this.turn.echo,
      doubt: this.turn.doubt,
      has_broken_socket: this.hasBrokenSocket,
      bubbles: this.turn.reply.map(({ element, text, links, buttons }) => ({ text, links, buttons, html: element.outerHTML })),
      strays: strays.map(({ element, text }) => ({ text, selector: describe(element) })),
      notices: this.#notices(panel, strays),
    };
    // A stream can end in half a character, which no file can hold.
    return JSON.stringify(report, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  }

  #onSending = () => {
    this.startedAt = this.changedAt = performance.now();
    for (const type of SENDING_EVENTS) removeEventListener(type, this.#onSending, true);
  };

  #sample() {
    const now = performance.now();
    if (this.parts.isStale) return void (this.changedAt = now);
    this.view = this.parts.view();
    for (const root of this.view.roots) this.observer.observe(root, CHANGES);
    const textOf = () => this.turn.reply.map(({ text }) => text).join("");
    const earlierText = textOf();
    this.turn = this.thread.update(this.view.bubbles);
    const isTyping = this.view.typing.length > 0;
    if (isTyping) this.seenAt.typing = now;
    for (const element of this.view.typing.filter((one) => !this.typedInto.has(one))) {
      const [text] = readContent(element).text.match(/^\P{L}*\p{L}+/u) ?? [];
      if (text) this.typedInto.set(element, { text, at: now });
    }
    if (textOf() !== earlierText) {
      this.seenAt.firstText = textOf() ? (this.seenAt.firstText ?? now) : null;
      this.seenAt.lastText = now;
      this.isLastTextUnderIndicator = isTyping;
    }
    const signature = JSON.stringify([this.turn.echo !== null, isTyping, this.turn.reply.map(({ text }) => text)]);
    if (signature !== this.signature) [this.signature, this.changedAt] = [signature, now];
  }

  /** A bubble that matches `typing` while it streams is read only afterwards, but its text came earlier. */
  #earlyText() {
    const [first] = this.turn.reply;
    const early = first && this.typedInto.get(first.element);
    return early && first.text.startsWith(early.text) ? early.at : null;
  }

  /**
   * New text that no selector accounts for: an error notice, or a reply that bot_message misses.
   * @param {Element} root
   */
  #newTextIn(root) {
    const { input, typing, bubbles } = this.view;
    const placed = bubbles.filter((bubble) => bubble.isUser || this.turn.reply.includes(bubble));
    const known = new Set([...typing, ...placed.map(({ element }) => element), ...(input ? [input] : [])]);
    return textPieces(root, known).filter(({ text }) => !this.textsBefore.has(text));
  }

  /**
   * All that may report an error. Only inside the widget is a mark enough to tell that it does.
   * @param {Element | null} panel
   * @param {{element: Element, text: string}[]} strays
   */
  #notices(panel, strays) {
    const inBubbles = this.turn.reply.flatMap(({ element }) => noticesIn(element));
    const toasts = panel ? toastsBeside(panel, this.view.roots).flatMap((toast) => this.#newTextIn(toast)) : [];
    return [
      ...inBubbles.filter(({ mark }) => !this.marksBefore.has(mark)),
      ...strays.map(({ element, text }) => ({ text, mark: markOf(element) && (panel ? "error" : "alert") })),
      ...toasts.map(({ text }) => ({ text, mark: "alert" })),
    ];
  }
}

/** @param {Element} input */
function valueOf(input) {
  return input instanceof HTMLInputElement || input instanceof HTMLTextAreaElement ? input.value : readContent(input).text;
}
