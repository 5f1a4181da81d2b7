// Describe what a Watcher sees, as the data that reading/page_snapshot.py defines.
import { signsIn } from "./busy.js";
import { fields, transcriptAbove } from "./composer.js";
import { layerOf, lineage, takesSpace } from "./dom.js";
import { alarmOf, toastsBeside } from "./errors.js";
import { buttonLabels, continueLabel, expanderIn } from "./reply_details.js";
import { appearanceOf, isCentred, MARKUP, sizeOf } from "./reply_lines.js";
import { describe } from "./selectors.js";
import { joined, textOf, valueOf } from "./text.js";
import { contentsOf } from "./view.js";

const MOST_NOTICES = 1000;
const LONGEST_NOTICE = 160;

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
  const buttons = buttonLabels(view);
  const echoSize = view.echo.length ? sizeOf(view.echo[0].element) : null;
  const isEchoAside = view.echo.length > 0 && !isCentred(lineage(view.echo[0].element, (one) => one === view.list));
  return {
    elapsed_s: seconds(performance.now()),
    excess: view.excess,
    input_text: field.isConnected ? valueOf(field) : "",
    echo: view.echo.length ? joined(view.echo) : null,
    was_key_taken: watcher.wasKeyTaken,
    echo_size: echoSize,
    unpinned_echo: view.isEchoPinned || !view.echo.length ? null : describe(view.echo[0].element),
    was_echoed: thread.echo !== null,
    has_speaker: view.hasSpeaker,
    is_taken_for_visitor: view.takenForVisitor,
    has_blank_bubble: view.hasBlankBubble(),
    buttons,
    can_expand: !watcher.isStopped && expanderIn(view, watcher.expanded) !== undefined,
    continue_label: continueLabel(buttons),
    gone: watcher.times.gone,
    has_last_reply_gone: thread.hasReplacedLastReply,
    earlier: view.earlierLines().map((line) => ({
      text: joined(line.runs.filter(({ mark }) => !mark)),
      slot: appearanceOf(line, old).slot,
    })),
    signs: [...watcher.signs.seen.values()].map(({ kind, name, moves, last, isOn }) => ({
      kind,
      name,
      moves,
      is_on: isOn,
      last_s: seconds(last),
    })),
    lines: view.lines.map((line, index) => ({
      ...appearanceOf(line, old),
      runs: line.runs.map(({ text, gap, mark, element }, place) => ({
        text,
        gap,
        mark,
        is_markup: !mark && element.closest(MARKUP) !== null,
        is_link: element.closest("a, sup") !== null,
        is_old: old.has(text),
        changed_s: seconds(times[index].changed[place]),
      })),
      began_s: seconds(times[index].began),
      bubble: bubbles.get(line.bubble),
      is_in_card: line.card !== undefined,
      is_centred: isEchoAside && line.runs[0].text.length < LONGEST_NOTICE && isCentred(line.path, echoSize ?? 0),
      alarm: alarm(line.runs[0].element),
    })),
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
  const near =
    area ??
    layerOf(field) ??
    lineage(field).find((one) => one.clientHeight > field.clientHeight + 200) ??
    document.body;
  const { shown, pieces } = contentsOf(near, field);
  const { typing, bot_message: bots } = pins.matches();
  const texts = (bots ? [...bots].map(textOf) : pieces.map(({ text }) => text)).filter(Boolean);
  const isBusy = signsIn(shown, field).some(({ kind }) => ["stop", "composer", "indicator"].includes(kind));
  const hasText = texts.length > 0 && (bots !== null || area !== null);
  return {
    text: texts.join().replace(/\d/g, ""),
    has_text: hasText,
    is_busy: isBusy,
    is_typing: [...(typing ?? [])].some(takesSpace),
  };
}
