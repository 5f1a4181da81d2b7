// Messages of the visitor's that this conversation did not send.
import { isClickable } from "./controls.js";
import { commonAncestor, encloses, lineage } from "./dom.js";
import { isPainted } from "./reply_lines.js";

/**
 * Call after the first question, whose bubble shows how the visitor's messages are set.
 * @param {import("./view.js").View} view
 * @param {number[]} kept the lines that are the reply's text
 * @returns {"above" | "below" | null} where they stand, seen from the question
 */
export function historyIn(view, kept) {
  const [echo] = view.echo;
  const reply = kept.map(
    (index) => view.lines[index].runs.toSorted((a, b) => b.text.length - a.text.length)[0].element,
  );
  if (!echo || !reply.length) return null;
  const list = commonAncestor(echo.element, /** @type {Element} */ (reply.at(-1)));
  const path = lineage(echo.element, (one) => one === list);
  const frame = path.slice(Math.max(path.findLastIndex(isPainted), 0));
  if (!frame.length) return null;
  const [row, settings] = [frame[frame.length - 1], frame.map(settingOf)];
  const isSetAlike = (/** @type {Element} */ element) =>
    lineage(element).some(
      (one, at, around) =>
        one.localName === frame[0].localName &&
        settings.every((setting, level) => around[at + level] && settingOf(around[at + level]) === setting),
    );
  // A suggested question is often drawn like one that was asked.
  const isChip = (/** @type {Element} */ element) =>
    !path.some(isClickable) && lineage(element, view.isShared).some(isClickable);
  const isVisitors = (/** @type {Element} */ one) => !encloses(row, one) && isSetAlike(one) && !isChip(one);
  if (reply.every(isSetAlike)) return null;
  if (view.lines.some(({ runs }) => runs.some(({ mark, element }) => !mark && isVisitors(element)))) return "below";
  return view.above().some(({ element }) => isVisitors(element)) ? "above" : null;
}

/**
 * Later classes are passing states, such as "last" or "sending".
 * @param {Element} element
 */
function settingOf(element) {
  const { backgroundColor, color, fontSize, alignSelf, justifyContent, flexDirection, textAlign } =
    getComputedStyle(element);
  const role = element.getAttribute("data-role") ?? element.getAttribute("data-testid");
  const placing = [alignSelf, justifyContent, flexDirection, textAlign];
  return [element.localName, element.classList[0], role, backgroundColor, color, fontSize, ...placing].join();
}
