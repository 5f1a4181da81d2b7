// Watch one turn and report what was seen, with the page's own clock. What it means is decided in Python.
import { buttonFaces, signsIn } from "./busy.js";
import { buttonsBeside, fields, sendButton, successorOf, transcriptAbove } from "./composer.js";
import { destinationOf, isClickable, isDisabled, labelOf } from "./controls.js";
import { allRoots, encloses, layerOf, lineage, takesSpace } from "./dom.js";
import { bubbleSelectors, findingsIn, outline } from "./findings.js";
import { appearanceOf, TRAILING_CURSOR } from "./lines.js";
import { Pins } from "./pins.js";
import { describe } from "./selectors.js";
import { gist, textOf, valueOf } from "./text.js";
import { Thread } from "./thread.js";
import { alarmOf, toastsBeside } from "./trouble.js";
import { contentsOf, look } from "./view.js";
import { TYPING_WORDS } from "./words.js";

const CHANGES = { subtree: true, childList: true, characterData: true, attributes: true };
const SENDING_EVENTS = ["keydown", "pointerdown"];
const SHORTEST_GAP_MS = 40;
const ELLIPSIS = /^.{0,60}(\.\.\.|…)$/u;

/** @type {Element | null} where the last turn found the conversation */
let knownPanel = null;

export class Watcher {
  /**
   * Make it while the widget is idle and the field empty.
   * @param {Element} field
   * @param {ConstructorParameters<typeof Pins>[0]} selectors
   */
  constructor(field, selectors) {
    this.field = field;
    this.pins = new Pins(selectors);
    this.observer = new MutationObserver(() => this.#onChange());
    this.idleButtons = buttonsBeside(field).filter((button) => !isDisabled(button));
    this.idleFaces = [buttonFaces(field).join()];
    this.idleField = field;
    this.thread = new Thread([], "");
    this.view = this.reported = look(field, field, this.thread, this.pins.matches());
    /** @type {Map<string, number>} how often each sign, alarm and toast was there before the question */
    this.idle = new Map();
    /** @type {Map<string, {kind: string, name: string, last: number, isOn: boolean}>} */
    this.signs = new Map();
    /** @type {Map<string, number>} when each text, and each opening of one, was first seen */
    this.seenAt = new Map();
    /** @type {number[]} the lines that are the reply's text */
    this.kept = [];
    this.delay = this.sampledAt = this.cost = 0;
    this.startedAt = performance.now();
  }

  /** All of the frame, until a turn has shown where the conversation is. */
  get scope() {
    return knownPanel?.isConnected && (!this.field.isConnected || encloses(knownPanel, this.field)) ? knownPanel : document.body;
  }

  /** Enough of the widget to tell whether its greeting is still coming. Digits change in every clock. */
  glance() {
    this.#followField();
    const area = transcriptAbove(this.field, fields());
    const near = area ?? layerOf(this.field) ?? lineage(this.field).find((one) => one.clientHeight > this.field.clientHeight + 200) ?? document.body;
    const { shown, pieces } = contentsOf(near, this.field);
    const { typing, bot_message: bots } = this.pins.matches();
    const texts = (bots ? [...bots].map(textOf) : pieces.map(({ text }) => text)).filter(Boolean);
    const isBusy = signsIn(shown, this.field).some(({ kind }) => ["stop", "composer", "indicator"].includes(kind));
    const hasText = texts.length > 0 && (bots !== null || area !== null);
    return { text: texts.join().replace(/\d/g, ""), has_text: hasText, is_busy: isBusy, is_typing: [...(typing ?? [])].some(takesSpace) };
  }

  sendButton() {
    return sendButton(this.field, this.idleButtons);
  }

  /**
   * Take what is there now as old, and start the clock.
   * @param {string} question
   */
  begin(question) {
    const { shown, pieces } = contentsOf(document.body, this.field);
    const inScope = pieces.filter(({ element }) => encloses(this.scope, element));
    this.thread = new Thread(inScope, question);
    const alarms = inScope.filter(({ text }) => text.length > 5).slice(-6).map(({ element }) => `alarm ${alarmOf(element, (one) => encloses(one, this.field))}`);
    const before = [
      ...signsIn(shown, this.field).map(({ kind, name }) => `${kind} ${name}`),
      ...toastsBeside(this.field).map((text) => `toast ${text}`),
      ...alarms.filter((alarm) => alarm === "alarm alert"),
    ];
    for (const key of before) this.idle.set(key, (this.idle.get(key) ?? 0) + 1);
    this.idleFaces.push(buttonFaces(this.field).join());
    this.restartClock();
    for (const type of SENDING_EVENTS) addEventListener(type, this.#onSending, true);
    this.#sample();
    return inScope.map(({ text }) => text).join(" ").toWellFormed();
  }

  restartClock() {
    this.startedAt = performance.now();
  }

  stop() {
    this.observer.disconnect();
    clearTimeout(this.delay);
    for (const type of SENDING_EVENTS) removeEventListener(type, this.#onSending, true);
  }

  /** @param {string} label */
  quickReply(label) {
    const near = knownPanel?.isConnected ? this.scope : (layerOf(this.field) ?? document.body);
    const offered = contentsOf(near, this.field).shown.filter((one) => isClickable(one) && !destinationOf(one) && !isDisabled(one));
    return offered.findLast((control) => labelOf(control) === label) ?? null;
  }

  /** @param {number} delayMs */
  async report(delayMs) {
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    this.#sample();
    const view = (this.reported = this.view);
    const seconds = (/** @type {number | undefined} */ time) => Math.max(0, (time ?? performance.now()) - this.startedAt) / 1000;
    const bubbles = [...new Set(view.lines.map(({ bubble }) => bubble))];
    const old = new Set(this.thread.before.map(({ text }) => text));
    const keys = this.#runKeys();
    const alarm = (/** @type {Element} */ element) => {
      const found = alarmOf(element, view.isShared);
      return this.idle.has(`alarm ${found}`) ? null : found;
    };
    const report = {
      elapsed_s: seconds(undefined),
      input_text: this.field.isConnected ? valueOf(this.field) : "",
      echo: view.echo.length ? view.echo.map(({ gap, text }) => gap + text).join("").trim() : null,
      echo_size: view.echo.length ? parseFloat(getComputedStyle(view.echo[0].element).fontSize) : null,
      unpinned_echo: view.isEchoPinned || !view.echo.length ? null : describe(view.echo[0].element),
      was_echoed: this.thread.echo !== null,
      has_speaker: view.hasSpeaker,
      is_taken_for_visitor: view.takenForVisitor,
      has_blank_bubble: view.hasBlankBubble(),
      signs: [...this.signs.values()].map(({ kind, name, last, isOn }) => ({ kind, name, is_on: isOn, last_s: seconds(last) })),
      lines: view.lines.map((line, index) => ({
        ...appearanceOf(line),
        runs: line.runs.map(({ text, gap, mark }, place) => ({ text, gap, mark, is_old: old.has(text), changed_s: seconds(this.seenAt.get(keys[index][place])) })),
        began_s: seconds(this.#began(line)),
        bubble: bubbles.indexOf(line.bubble),
        is_in_card: line.card !== undefined,
        alarm: alarm(line.runs[0].element),
      })),
      missed: view.missed.map(({ element, text }) => ({ text, selector: describe(element) })),
      notices: [
        ...view.elsewhere.map(({ element, text }) => ({ text, alarm: alarm(element) && (view.echo.length ? "error" : "alert") })),
        ...toastsBeside(view.panel).filter((text) => !this.idle.has(`toast ${text}`)).map((text) => ({ text, alarm: "alert" })),
      ],
    };
    return asJson(report);
  }

  /**
   * @param {number[]} kept the lines of the last report that are the reply's text
   * @param {number[]} inCards
   */
  findings(kept, inCards) {
    this.kept = kept;
    const { view, bubbles } = this.#current();
    if (view.echo.length && bubbles.length) knownPanel = view.panel;
    const cards = [...new Set(inCards.flatMap((index) => view.lines[index].card ?? []))];
    return asJson(findingsIn(view, bubbles, cards));
  }

  bubbleSelectors() {
    const { view, bubbles } = this.#current();
    return bubbleSelectors(view, bubbles);
  }

  outline() {
    outline(this.#current().bubbles);
  }

  /** The page may have drawn the reply anew since the last report. */
  #current() {
    const latest = look(this.scope, this.field, this.thread, this.pins.matches());
    const view = latest.lines.length === this.reported.lines.length ? latest : this.reported;
    return { view, bubbles: [...new Set(this.kept.map((index) => view.lines[index].bubble))] };
  }

  #onSending = () => {
    this.startedAt = performance.now();
    for (const type of SENDING_EVENTS) removeEventListener(type, this.#onSending, true);
  };

  /** A stream changes the page at every token, and a look may take longer than that. */
  #onChange() {
    const isUrgent = !this.thread.echo && this.cost < SHORTEST_GAP_MS / 4;
    const wait = this.sampledAt + Math.max(SHORTEST_GAP_MS, this.cost * 4) - performance.now();
    if (isUrgent || wait <= 0) this.#sample();
    else this.delay ||= setTimeout(() => this.#sample(), wait);
  }

  #followField() {
    if (!this.field.isConnected || !this.field.checkVisibility()) this.field = successorOf(this.field) ?? this.field;
  }

  #sample() {
    clearTimeout(this.delay);
    const now = performance.now();
    this.delay = 0;
    if (this.pins.isStale) return;
    this.#followField();
    for (const root of allRoots()) this.observer.observe(root, CHANGES);
    const pinned = this.pins.matches();
    this.view = look(this.scope, this.field, this.thread, pinned);
    const openings = this.view.lines.filter(({ runs }) => runs.some(({ mark }) => !mark)).map((line) => `from ${openingOf(line)}`);
    for (const key of [...this.#runKeys().flat(), ...openings]) if (!this.seenAt.has(key)) this.seenAt.set(key, now);
    for (const element of pinned.typing ?? []) {
      const key = `from ${gist(textOf(element)).slice(0, 30)}`;
      if (!this.seenAt.has(key)) this.seenAt.set(key, now);
    }
    this.#noteSigns(pinned.typing, now);
    this.sampledAt = performance.now();
    this.cost = this.sampledAt - now;
  }

  /**
   * @param {Set<Element> | null} pinned
   * @param {number} now
   */
  #noteSigns(pinned, now) {
    const { shown, lines, elsewhere } = this.view;
    /** @type {{kind: string, name: string}[]} */
    const found = signsIn(shown, this.field);
    if ([...(pinned ?? [])].some(takesSpace)) found.push({ kind: "pinned", name: "" });
    const last = lines.flatMap(({ runs }) => runs).findLast(({ mark }) => !mark || mark === "cursor");
    if (last && (last.mark === "cursor" || TRAILING_CURSOR.test(last.text))) found.push({ kind: "marker", name: "a cursor" });
    for (const { element, text } of this.view.echo.length ? elsewhere : []) if (ELLIPSIS.test(text)) found.push({ kind: "marker", name: describe(element) });
    for (const { element, text } of this.view.echo.length ? elsewhere : []) {
      const earlier = this.thread.before.find((piece) => piece.element === element)?.text;
      const isReworded = earlier !== undefined && earlier.replace(/\d/g, "") !== text.replace(/\d/g, "") && !this.view.isInList(element);
      if (text.length < 60 && (isReworded || TYPING_WORDS.test(text))) found.push({ kind: "status", name: describe(element) });
    }
    const isSameComposer = this.field === this.idleField && this.field.isConnected;
    if (isSameComposer && !valueOf(this.field).trim() && !this.idleFaces.includes(buttonFaces(this.field).join())) found.push({ kind: "button", name: "" });
    for (const sign of this.signs.values()) sign.isOn = false;
    for (const [key, [{ kind, name }, ...more]] of Map.groupBy(found, (sign) => `${sign.kind} ${sign.name}`)) {
      if (more.length >= (this.idle.get(key) ?? 0)) this.signs.set(key, { kind, name, last: now, isOn: true });
    }
  }

  /** A key for each run that changes with its text, and tells equal texts apart. */
  #runKeys() {
    /** @type {Map<string, number>} */
    const counts = new Map();
    return this.view.lines.map(({ runs }) =>
      runs.map((run) => {
        const text = run.text.replace(TRAILING_CURSOR, "");
        counts.set(text, (counts.get(text) ?? 0) + 1);
        return `${counts.get(text)} ${text.length} ${text.slice(0, 40)} ${text.slice(-40)}`;
      }),
    );
  }

  /** @param {import("./lines.js").Line} line */
  #began(line) {
    const opening = openingOf(line);
    const times = [...opening].flatMap((_, end) => this.seenAt.get(`from ${opening.slice(0, end + 1)}`) ?? []);
    return times.length ? Math.min(...times) : this.seenAt.get("from ");
  }
}

/**
 * A stream can end in half a character, which no file can hold.
 * @param {object} data
 */
function asJson(data) {
  return JSON.stringify(data, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

/** @param {import("./lines.js").Line} line */
function openingOf({ runs }) {
  return gist(runs.filter(({ mark }) => !mark).map(({ text }) => text.slice(0, 200)).join("")).slice(0, 30);
}
