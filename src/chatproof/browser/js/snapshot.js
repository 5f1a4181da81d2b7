// Describe what a Watcher sees, with its times and signs of an error, as the data that reading/page_snapshot.py defines.
import { signsIn } from "./busy.js";
import { fields, transcriptAbove } from "./composer.js";
import { encloses, layerOf, lineage, queryAll, takesSpace } from "./dom.js";
import { buttonLabels, expanderIn } from "./reply_details.js";
import { appearanceOf, isCentred, isPainted, MARKUP, sizeOf, TRAILING_CURSOR } from "./reply_lines.js";
import { describe } from "./selectors.js";
import { gist, joined, textOf, valueOf } from "./text.js";
import { contentsOf } from "./view.js";
import { warningsOf } from "./warnings.js";
import { saysOnly, WORDS } from "./words.js";

/** @typedef {import("./reply_lines.js").Line} Line */

const MOST_NOTICES = 1000;
const LONGEST_NOTICE = 160;
const OPENING_LENGTH = 30;
const MOST_GONE = 10;
const ERROR_NAME = /(^|[\s_-])(error|failed|failure)($|[\s_-])|[a-z]Error\b/;
const STATE_ATTRIBUTES = ["class", "data-status", "data-state", "data-type", "data-testid"];
// Highlighters mark what they cannot parse as an error.
const QUOTED = "pre, code, [class*=katex], [class*=math]";
const TOASTS = "[role=alert], [role=status], [role=alertdialog], [class*=toast i], [class*=snackbar i]";

/**
 * The state of a turn. Times are in seconds since the question was sent.
 * @param {import("./watcher.js").Watcher} watcher
 */
export function snapshotOf(watcher) {
  const { view, field, thread } = watcher;
  const seconds = (/** @type {number} */ time) => Math.max(0, time - watcher.startedAt) / 1000;
  const bubbles = new Map([...new Set(view.lines.map(({ bubble }) => bubble))].map((one, index) => [one, index]));
  const old = new Set(thread.before.map(({ text }) => text));
  const times = watcher.times.of(view.lines);
  const alarm = (/** @type {Element} */ element) => {
    const found = alarmOf(element, view.isShared);
    return found === "alert" && watcher.areAlertsUsual ? null : found;
  };
  const form = watcher.formIn(view);
  const buttons = buttonLabels(view, form);
  // Words beside a field are part of the message where they stand in a line of it.
  const captions = new Set(
    view.lines.flatMap(({ runs }) => (form && runs.every((run) => run.mark || form.isCaption(run)) ? runs : [])),
  );
  const markOf = (/** @type {import("./reply_lines.js").Run} */ run) => {
    // A person's typing is often told in words, and in the list.
    const ending = thread.isUntyped && run.text.length < 40 ? run.text.split(" ").slice(-2).join(" ") : "";
    const isTyping = WORDS.typing.test(ending) && !/[^.][.!?]$/.test(ending);
    return captions.has(run) && form?.isCaption(run) ? "control" : isTyping ? "ornament" : run.mark;
  };
  const oldForm = watcher.formsBefore.at(-1);
  const echoSize = view.echo.length ? sizeOf(view.echo[0].element) : null;
  const isEchoAside = view.echo.length
    ? !isCentred(lineage(view.echo[0].element, (one) => one === view.list))
    : thread.isUntyped;
  return {
    elapsed_s: seconds(performance.now()),
    excess: view.excess,
    input_text: field.isConnected ? valueOf(field) : "",
    echo: view.echo.length ? joined(view.echo) : null,
    was_key_taken: watcher.wasKeyTaken,
    echo_size: echoSize,
    unpinned_echo: view.isEchoPinned || !view.echo.length ? null : describe(view.echo[0].element),
    was_echoed: thread.echo !== null && !thread.isUntyped,
    has_speaker: view.hasSpeaker,
    is_taken_for_visitor: view.takenForVisitor && !thread.isUntyped,
    has_blank_bubble: view.hasBlankBubble(),
    buttons,
    form: form?.fields() ?? [],
    can_expand: !watcher.isStopped && expanderIn(view, watcher.expanded) !== undefined,
    continue_label: buttons.find((label) => saysOnly(WORDS.continue, label)) ?? null,
    gone: watcher.times.gone,
    has_last_reply_gone: thread.hasReplacedLastReply,
    earlier: view.earlierLines().map((line) => ({
      text: joined(line.runs.filter(({ mark }) => !mark)),
      slot: appearanceOf(line, old).slot,
    })),
    signs: [...watcher.signs.seen.values()].map((sign) => ({ ...sign, is_on: sign.isOn, last_s: seconds(sign.last) })),
    lines: view.lines.map((line, index) => ({
      ...appearanceOf(line, old),
      runs: line.runs.map(({ text, gap, mark, element }, place) => ({
        text,
        gap,
        mark: markOf(line.runs[place]),
        is_markup: !mark && element.closest(MARKUP) !== null,
        is_link: element.closest("a, sup") !== null,
        is_old: old.has(text),
        changed_s: seconds(times[index].changed[place]),
      })),
      began_s: seconds(times[index].began),
      bubble: bubbles.get(line.bubble),
      is_in_card: line.card !== undefined,
      is_in_place_of_form: oldForm?.hasGivenWayTo(line.runs[0].element, view.list) ?? false,
      is_centred: isEchoAside && line.runs[0].text.length < LONGEST_NOTICE && isCentred(line.path, echoSize ?? 0),
      is_bare: line.runs[0].text.length < LONGEST_NOTICE && !line.path.some(isPainted),
      alarm: alarm(line.runs[0].element),
    })),
    is_untyped: thread.isUntyped,
    warnings: thread.isUntyped ? warningsOf(watcher) : [],
    missed: view.missed.map(({ element, text }) => ({ text, selector: describe(element) })),
    notices: [
      ...view.elsewhere.slice(0, MOST_NOTICES).map(({ element, text }) => ({
        text: text.slice(0, LIMITS.opening),
        alarm: alarm(element) && (view.echo.length ? "error" : "alert"),
      })),
      ...toastsBeside(view.panel)
        .filter((text) => !watcher.toastsBefore.has(text))
        .map((text) => ({ text: text.slice(0, LIMITS.opening), alarm: "alert" })),
    ],
  };
}

/**
 * Enough of the widget to tell whether its greeting is still coming. Digits are left out, as they change in a clock.
 * @param {Element} field
 * @param {import("./selectors.js").PinnedSelectors} pins
 */
export function idleStateOf(field, pins) {
  const area = transcriptAbove(field, fields());
  const holdsMessages = (/** @type {Element} */ one) => one.clientHeight > field.clientHeight + 200;
  const near = area ?? layerOf(field) ?? lineage(field).find(holdsMessages) ?? document.body;
  const { shown, pieces } = contentsOf(near, field);
  const { typing, bot_message: bots } = pins.matches();
  const texts = (bots ? [...bots].map(textOf) : pieces.map(({ text }) => text)).filter(Boolean);
  return {
    text: texts.join().replace(/\d/g, ""),
    has_text: texts.length > 0 && (bots !== null || area !== null),
    is_busy: signsIn(shown, field).some(({ kind }) => ["stop", "composer", "indicator"].includes(kind)),
    is_typing: [...(typing ?? [])].some(takesSpace),
  };
}

/**
 * How the page marks a text. An alert may be no more than a way to have a message read aloud.
 * @param {Element} element
 * @param {(element: Element) => boolean} isShared true for what holds other messages too
 * @returns {"error" | "alert" | null}
 */
export function alarmOf(element, isShared) {
  const path = lineage(element, isShared).slice(0, 5);
  if (path.some((one) => one.matches(QUOTED))) return null;
  const states = path.flatMap((one) => STATE_ATTRIBUTES.flatMap((name) => one.getAttribute(name)?.split(" ") ?? []));
  if (states.some((state) => ERROR_NAME.test(state) && !/:|boundary|no-error/i.test(state))) return "error";
  return path.some((one) => one.matches("[role=alert]")) ? "alert" : null;
}

/**
 * The notices that the page shows outside the widget.
 * @param {Element} panel
 */
export function toastsBeside(panel) {
  const toasts = queryAll(TOASTS).filter((toast) => !encloses(panel, toast) && !encloses(toast, panel));
  const shown = toasts.filter((toast) => toast.checkVisibility());
  return shown.map(textOf).filter(Boolean);
}

/** When each line began and last changed. Lines are known by their text, as a node may be replaced at each token. */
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
  return joined(runs.flatMap(({ mark, gap, text }) => (mark ? [] : { gap, text: text.slice(0, 200) })));
}

/** @param {string} text */
const openingOf = (text) => gist(text).slice(0, OPENING_LENGTH);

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
