// Follow one turn in the page: look at the widget whenever it changes, and note the times by the page's own clock.
// reading/watcher.py calls the public methods, and Python decides what it all means.
import { attachItemSince, waysToAttach } from "./attach.js";
import { blockerSince } from "./blockers.js";
import { BusySigns } from "./busy.js";
import { ChatArea } from "./chat_area.js";
import { buttonsBeside, noteMessageList, noteOtherFields, sendButton, successorOf, takesText } from "./composer.js";
import { actsInPage, isDisabled, labelOf } from "./controls.js";
import { allRoots, encloses, layerOf, lineage } from "./dom.js";
import { formsAmong } from "./forms.js";
import { numbered, numberOf, wellFormed } from "./registry.js";
import { bubbleSelectors, expanderIn, historyIn, replyContentOf } from "./reply_details.js";
import { CLOCK } from "./reply_lines.js";
import { PinnedSelectors } from "./selectors.js";
import { alarmOf, idleStateOf, LineTimes, snapshotOf, toastsBeside } from "./snapshot.js";
import { gist, joined, textOf, valueOf } from "./text.js";
import { contentsOf, look, Thread } from "./view.js";
import { WORDS } from "./words.js";

const CHANGES = { subtree: true, childList: true, characterData: true, attributes: true };
const SENDING_EVENTS = ["keydown", "pointerdown"];
const SHORTEST_GAP_MS = 40;
const FLOWING_GAP_MS = 100;
const LONGEST_GAP_MS = 250;

/** @type {Element | null} where the last turn found the conversation */
let knownPanel = null;
/** @type {Watcher | null} it goes on after its turn, as more of the reply may come */
let latestWatcher = null;
/** @type {Thread | null} the last turn whose question showed */
let lastAsked = null;
/** Whether this widget has shown a reply elsewhere than below its question. */
let isWide = false;
/** @type {import("./text.js").Piece[]} the text at the end of the last turn, where this frame has no input */
let readInThisFrame = [];

/**
 * @param {import("./text.js").Piece[]} pieces
 * @param {string[]} words
 */
function holdsAll(pieces, words) {
  const shown = gist(joined(pieces));
  return words.every((word) => shown.includes(word));
}

export class Watcher {
  /**
   * Make it while the widget is idle and the field empty.
   * @param {Element} field
   * @param {ConstructorParameters<typeof PinnedSelectors>[0]} selectors
   */
  constructor(field, selectors) {
    this.field = field;
    noteOtherFields(field);
    this.area = new ChatArea(field, knownPanel?.isConnected ? knownPanel : null);
    /** @type {import("./forms.js").ChatForm[]} */
    this.formsBefore = [];
    this.picturesBefore = 0;
    /** @type {{pieces: import("./text.js").Piece[], forms: import("./forms.js").ChatForm[]} | null} as the turn ended */
    this.handedOut = null;
    this.pins = new PinnedSelectors(selectors);
    this.observer = new MutationObserver(() => this.#onChange());
    this.idleButtons = buttonsBeside(field).filter((button) => !isDisabled(button));
    this.signs = new BusySigns(field);
    this.times = new LineTimes();
    this.thread = new Thread([], "");
    this.view = this.reported = look(field, field, this.thread, this.pins.matches());
    /** @type {Set<string>} */
    this.toastsBefore = new Set();
    this.areAlertsUsual = this.wasKeyTaken = false;
    /** @type {number[]} the lines that are the reply's text */
    this.kept = [];
    /** @type {Set<Element>} */
    this.expanded = new Set();
    this.isStopped = false;
    this.delay = this.sampledAt = this.cost = 0;
    this.startedAt = performance.now();
  }

  /** All of the frame, until a turn has shown where the conversation is. With nothing typed, none will. */
  get scope() {
    const panel = [knownPanel, this.thread.isUntyped ? this.area.panel : null].find((one) => one?.isConnected);
    return panel && (!this.field.isConnected || encloses(panel, this.field)) ? panel : document.body;
  }

  idleState() {
    this.#followField();
    return idleStateOf(this.field, this.pins);
  }

  sendButton() {
    const { button, isSure } = sendButton(this.field, this.idleButtons);
    return [numberOf(button), isSure];
  }

  /**
   * Take what is there now as old, and start the clock.
   * @param {string | null} question null for a turn in which nothing is typed
   * @param {boolean} isWaiting whether what has come since the last reply was handed out is new
   */
  begin(question, isWaiting = false) {
    const contents = contentsOf(document.body, this.field);
    const handedOut = isWaiting ? latestWatcher?.handedOut : null;
    const inScope = handedOut?.pieces ?? contents.pieces.filter(({ element }) => encloses(this.scope, element));
    latestWatcher?.stop();
    this.thread =
      question === null
        ? Thread.untyped(inScope, lastAsked, this.area.list)
        : new Thread(inScope, question, latestWatcher?.thread);
    latestWatcher = this;
    this.signs.begin(contents, this.field);
    this.picturesBefore = question === null ? this.area.picturesAmong(contents.shown) : 0;
    this.formsBefore = handedOut?.forms ?? this.#formsAmong(contents.shown);
    this.toastsBefore = new Set(toastsBeside(this.field));
    // Some widgets make every message an alert, to have it read aloud.
    const holdsField = (/** @type {Element} */ one) => encloses(one, this.field);
    this.areAlertsUsual = inScope.slice(-8).some(({ element }) => alarmOf(element, holdsField) === "alert");
    this.restartClock();
    for (const type of SENDING_EVENTS) addEventListener(type, this.#onSending, true);
    this.#sample();
    return inScope.map(({ text }) => text.slice(0, LIMITS.characters));
  }

  /**
   * Take over a turn that began in the document before this one. False unless the question stands here, and was sent.
   * @param {string} question
   * @param {string[]} before what `begin` returned then
   * @param {number} elapsedS
   */
  resumeAfterReload(question, before, elapsedS) {
    const element = document.createElement("span");
    const pieces = before.map((text) => ({ text, gap: "", element, block: element }));
    this.thread = new Thread(pieces, question);
    this.#resume(elapsedS);
    return this.thread.echo !== null && !valueOf(this.field).trim();
  }

  restartClock() {
    this.startedAt = performance.now();
  }

  stop() {
    this.observer.disconnect();
    clearTimeout(this.delay);
    this.isStopped = true;
    for (const type of SENDING_EVENTS) {
      removeEventListener(type, this.#onSending, true);
      removeEventListener(type, this.#onNextAction, true);
    }
  }

  /**
   * Look at all new text from now on, if that has these words and the list of messages has not.
   * @param {string[]} words what the server sent
   */
  widen(words) {
    if (isWide || holdsAll(this.view.pieces, words)) return false;
    if (!holdsAll(look(this.scope, this.field, this.thread, this.pins.matches(), true).pieces, words)) return false;
    isWide = true;
    this.#sample();
    return true;
  }

  /**
   * Take over a turn whose input is in another frame. False unless this frame's new text has these words.
   * @param {string[]} words
   * @param {number} elapsedS
   */
  resumeInThisFrame(words, elapsedS) {
    this.thread = new Thread(readInThisFrame, "");
    const { pieces } = look(document.body, this.field, this.thread, this.pins.matches(), true);
    if (!holdsAll(pieces, words)) return false;
    latestWatcher?.stop();
    isWide = true;
    this.#resume(elapsedS);
    return true;
  }

  /** Unfold the rest of a message. */
  expand() {
    const control = expanderIn(this.view, this.expanded);
    if (control) this.expanded.add(control);
    if (control instanceof HTMLElement) control.click();
  }

  /** @param {string} label */
  quickReply(label) {
    const near = knownPanel?.isConnected ? this.scope : (layerOf(this.field) ?? document.body);
    const offered = contentsOf(near, this.field).shown.filter((one) => actsInPage(one) && !isDisabled(one));
    const plain = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim().toLowerCase();
    const alike = offered.filter((control) => plain(labelOf(control)) === plain(label));
    const exact = alike.filter((control) => labelOf(control) === label);
    const named = exact.length ? exact : alike;
    const submits = named.length > 1 ? this.#openForms().map(({ submit }) => submit) : [];
    return numberOf(named.findLast((control) => !submits.includes(control)) ?? named.at(-1));
  }

  /** The latest form that the bot asks to have filled in, and then the latest extra one. */
  latestForms() {
    const forms = this.#openForms();
    return [false, true].flatMap((isExtra) => forms.findLast((one) => one.isExtra === isExtra) ?? []).map(numberOf);
  }

  waysToAttach() {
    const { shown } = contentsOf(document.body, this.field);
    const start = shown.findIndex((one) => one === lastAsked?.echo?.element);
    const placeOf = (/** @type {Element} */ one) => shown.indexOf(lineage(one).find((it) => shown.includes(it)) ?? one);
    return waysToAttach(this.area, (element) => placeOf(element) > start);
  }

  /** Call before a click that may open a menu. */
  noteShown() {
    this.signs.shownBefore = new Set(contentsOf(document.body, this.field).shown);
  }

  /** Whether the last question still shows, if one did. */
  showsLastQuestion() {
    const shown = gist(joined(contentsOf(document.body, this.field).pieces));
    return lastAsked?.spellings.some((one) => shown.includes(one.slice(0, 20))) ?? false;
  }

  attachItem() {
    return attachItemSince(this.signs.shownBefore);
  }

  /**
   * The form that a file input is in, if a button has to send that.
   * @param {number} number the input's
   */
  formOf(number) {
    const input = /** @type {HTMLInputElement} */ (numbered(number));
    return numberOf(this.formsBefore.find(({ inputs, submit }) => submit && inputs.includes(input)));
  }

  /** Whether the widget has drawn anything among the messages since the turn began, and all its new text. */
  news() {
    const { view, area } = this;
    const hasNewPicture = area.picturesAmong(view.shown) > this.picturesBefore;
    const all = [...view.pieces, ...view.missed, ...view.elsewhere, ...view.ofTheVisitor];
    const pieces = all.filter(({ text }) => !CLOCK.test(text));
    const toasts = toastsBeside(this.field).filter((text) => !this.toastsBefore.has(text));
    return {
      is_in_conversation: hasNewPicture || pieces.some(({ element }) => area.isInConversation(element)),
      text: [...new Set([...pieces.map(({ text }) => text), ...toasts])].join(" "),
    };
  }

  /**
   * The form that came with the reply.
   * @param {import("./view.js").View} view
   */
  formIn(view) {
    const isAskedFor = WORDS.extra.test(this.thread.question);
    const form = this.#formsAmong(view.below).findLast(({ isExtra }) => isAskedFor || !isExtra);
    if (!form || this.formsBefore.some(({ inputs }) => inputs.includes(form.inputs[0]))) return undefined;
    // A list that is drawn anew has new elements for an old form. A new one follows new text.
    const isRedrawn = this.formsBefore.some((old) => old.signature === form.signature && !old.root.isConnected);
    const after = view.pieces.length ? view.below.slice(view.below.indexOf(view.pieces[0].element)) : [];
    const isBelowEcho = view.echo.length > 0 && !this.thread.isUntyped;
    return !isRedrawn || isBelowEcho || after.includes(form.submit ?? form.inputs[0]) ? form : undefined;
  }

  /** @param {number} delayMs */
  async report(delayMs) {
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    Reflect.get(globalThis, Symbol.for("chatproof.flush"))();
    // A transition or a new shadow root changes the picture without a mutation that is observed.
    const hasGone = [...this.view.echo, ...this.view.pieces].some(({ element }) => !element.ownerDocument.defaultView);
    const isOld = performance.now() - this.sampledAt > LONGEST_GAP_MS;
    if (this.delay || this.pins.handed.size || hasGone || isOld) this.#sample();
    this.reported = this.view;
    return snapshotOf(this);
  }

  /**
   * @param {number[]} kept the lines of the last report that are the reply's text
   * @param {number[]} inCards
   * @param {boolean} isFirst whether this is the conversation's first question
   */
  details(kept, inCards, isFirst) {
    this.kept = kept;
    for (const type of SENDING_EVENTS) addEventListener(type, this.#onNextAction, true);
    const { view, bubbles } = this.#current();
    this.handedOut ??= { pieces: this.reported.all, forms: this.#formsAmong(view.shown) };
    if (view.echo.length && bubbles.length) knownPanel = view.panel;
    if (this.field === document.body) readInThisFrame = contentsOf(this.field, this.field).pieces;
    const said = kept.map((index) => joined(view.lines[index].runs)).join();
    this.thread.reply = view.pieces.filter(({ text }) => said.includes(text));
    const cards = [...new Set(inCards.flatMap((index) => view.lines[index].card ?? []))];
    const content = JSON.stringify(replyContentOf(view, bubbles, cards, this.formIn(view)), wellFormed);
    const history = isFirst ? historyIn(view, kept) : null;
    return { blocker: this.blocker(), history, content: content.length > LIMITS.markup ? null : content };
  }

  /** A captcha or a demand to sign in that has come up since the question. */
  blocker() {
    return blockerSince(this.view.panel, this.field, this.signs.shownBefore);
  }

  bubbles() {
    return this.#current().bubbles.map(numberOf);
  }

  bubbleSelectors() {
    const { view, bubbles } = this.#current();
    return bubbleSelectors(view, bubbles);
  }

  /** Drawn by an animation, which needs no style sheet and leaves the DOM alone. */
  outline() {
    const { bubbles } = this.#current();
    bubbles.at(-1)?.scrollIntoView({ block: "nearest", behavior: "instant" });
    const frame = { outline: "3px solid #e6007e", outlineOffset: "-1px" };
    for (const bubble of bubbles) bubble.animate([frame, frame], { duration: 1, fill: "both" });
  }

  /**
   * Go on with a turn that another watcher began.
   * @param {number} elapsedS
   */
  #resume(elapsedS) {
    this.signs.begin(contentsOf(document.body, this.field), this.field);
    this.startedAt = performance.now() - elapsedS * 1000;
    latestWatcher = this;
    this.#sample();
  }

  /** @param {Element[]} elements */
  #formsAmong(elements) {
    Object.assign(this.area, { field: this.field, echo: (this.view.echo[0] ?? lastAsked?.echo)?.element });
    return formsAmong(elements, this.area);
  }

  #openForms() {
    return this.#formsAmong(contentsOf(document.body, this.field).shown);
  }

  /** The page may have drawn the reply anew since the last report. */
  #current() {
    const latest = look(this.scope, this.field, this.thread, this.pins.matches(), isWide);
    const view = latest.lines.length === this.reported.lines.length ? latest : this.reported;
    return { view, bubbles: [...new Set(this.kept.map((index) => view.lines[index].bubble))] };
  }

  /** @param {Event} event */
  #onSending = (event) => {
    const isInForm = () => this.field instanceof HTMLInputElement && this.field.form !== null;
    // Read once the page's own listeners have run.
    setTimeout(() => (this.wasKeyTaken = event.defaultPrevented || isInForm()));
    this.startedAt = performance.now();
    for (const type of SENDING_EVENTS) removeEventListener(type, this.#onSending, true);
  };

  /** What follows the visitor's next move is no part of this reply. */
  #onNextAction = () => {
    this.#sample();
    this.stop();
  };

  /** A stream changes the page at every token, and a look may take longer than that. */
  #onChange() {
    const isUrgent = !this.thread.echo && this.cost < SHORTEST_GAP_MS / 4;
    const gap = this.view.lines.length ? FLOWING_GAP_MS : SHORTEST_GAP_MS;
    const wait = this.sampledAt + Math.max(gap, this.cost * 4) - performance.now();
    // Nothing has changed since the last sample, so what was on then was on until about now.
    if (!this.delay) this.signs.extendTo(performance.now() - LONGEST_GAP_MS);
    if (isUrgent || wait <= 0) this.#sample();
    else this.delay ||= setTimeout(() => this.#sample(), wait);
  }

  #followField() {
    if (!this.field.checkVisibility() || !(takesText(this.field) || isDisabled(this.field)))
      this.field = successorOf(this.field) ?? this.field;
  }

  #sample() {
    clearTimeout(this.delay);
    const now = performance.now();
    this.delay = 0;
    if (this.isStopped || this.pins.isStale || this.view.excess) return;
    this.#followField();
    for (const root of allRoots()) this.observer.observe(root, CHANGES);
    const pinned = this.pins.matches();
    this.view = look(this.scope, this.field, this.thread, pinned, isWide);
    if (this.view.echo.length && !this.thread.isUntyped) {
      lastAsked = this.thread;
      noteMessageList(this.view.ownList, this.field);
    }
    this.times.note(this.view.lines, [...(pinned.typing ?? [])].map(textOf), now);
    this.signs.note(this.view, this.field, pinned.typing, now);
    this.sampledAt = performance.now();
    this.cost = this.sampledAt - now;
  }
}
