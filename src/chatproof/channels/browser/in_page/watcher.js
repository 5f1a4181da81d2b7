// Watch one turn and report what was seen, with the page's own clock. What it means is decided in Python.
import { childrenOf, describe, encloses, inReadingOrder, parentOf, queryAll, takesSpace } from "./dom.js";
import { panelOf, Parts } from "./parts.js";
import { BUTTONS, labelOf, readContent, textPieces } from "./text.js";
import { Thread } from "./thread.js";

const CHANGES = { subtree: true, childList: true, characterData: true, attributes: true };
const SENDING_EVENTS = ["keydown", "pointerdown"];
const ERROR_NAME = /(^|[\s_-])(error|failed|failure)($|[\s_-])|[a-z]Error\b/;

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
    this.wereMarkedAsErrors = false;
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
    this.wereMarkedAsErrors = this.view.bubbles.some(({ element }) => isMarkedAsError(element));
    this.startedAt = this.changedAt = performance.now();
    for (const type of SENDING_EVENTS) addEventListener(type, this.#onSending, true);
    // CSS transitions, and new shadow roots, change the picture without a mutation that is observed.
    this.timer = setInterval(() => this.#sample(), 100);
    this.#sample();
  }

  stop() {
    this.observer.disconnect();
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
    const report = {
      elapsed_s: seconds(performance.now()),
      changed_s: seconds(this.changedAt),
      first_text_s: seconds(this.seenAt.firstText),
      last_text_s: seconds(this.seenAt.lastText),
      last_typing_s: seconds(this.seenAt.typing),
      is_typing: typing.length > 0,
      is_last_text_under_indicator: this.isLastTextUnderIndicator,
      input_text: input ? valueOf(input) : "",
      has_bot_bubbles: bubbles.some((bubble) => !bubble.isUser),
      echo: this.turn.echo,
      doubt: this.turn.doubt,
      bubbles: this.turn.reply.map(({ element, text, links, buttons }) => {
        const is_error = !this.wereMarkedAsErrors && isMarkedAsError(element);
        return { text, links, buttons, html: element.outerHTML, is_error };
      }),
      strays: this.#strays(),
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
    if (textOf() !== earlierText) {
      this.seenAt.firstText = textOf() ? (this.seenAt.firstText ?? now) : null;
      this.seenAt.lastText = now;
      this.isLastTextUnderIndicator = isTyping;
    }
    const signature = JSON.stringify([this.turn.echo !== null, isTyping, this.turn.reply.map(({ text }) => text)]);
    if (signature !== this.signature) [this.signature, this.changedAt] = [signature, now];
  }

  /** New text in the widget that no selector accounts for: an error notice, or a reply that bot_message misses. */
  #strays() {
    const { input, typing, bubbles } = this.view;
    const panel = panelOf(this.view);
    const placed = bubbles.filter((bubble) => bubble.isUser || this.turn.reply.includes(bubble));
    const known = new Set([...typing, ...placed.map(({ element }) => element), ...(input ? [input] : [])]);
    return textPieces(panel ?? document.body, known)
      .filter(({ text }) => !this.textsBefore.has(text))
      .map(({ element, text }) => ({
        text,
        selector: describe(element),
        is_error: panel !== null && (element.matches("[role=alert], [role=alert] > *") || isMarkedAsError(element)),
      }));
  }
}

/** @param {Element} input */
function valueOf(input) {
  return input instanceof HTMLInputElement || input instanceof HTMLTextAreaElement ? input.value : readContent(input).text;
}

/**
 * Whether the element, its wrapper or its only child is styled as an error.
 * @param {Element} element
 */
function isMarkedAsError(element) {
  const children = childrenOf(element).filter((child) => child instanceof Element);
  const only = children.length === 1 && children[0].textContent.trim() === element.textContent.trim() ? children : [];
  return [element, parentOf(element), ...only].some((candidate) =>
    ["class", "data-status", "data-state", "data-type", "data-testid"].some((name) =>
      ERROR_NAME.test(candidate?.getAttribute(name) ?? ""),
    ),
  );
}
