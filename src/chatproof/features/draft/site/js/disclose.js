// Open the accordions and tabs whose content exists only once they are clicked, and put it in its place in the copy.
// Each is copied while it is open, as opening the next may close it.
import { copiesIn, copyOf } from "./copy.js";
import { calls, timers, withClickListener } from "./hooks.js";
import { finishAnimations, hasBegun, nextFrame } from "./rest.js";
import { isElement, isSurrounding, lineOf, nodesIn, parentOf, siblingsAfter, textOf, wordsIn } from "./tree.js";

/** @typedef {import("./copy.js").Copy} Copy */

const OPENING_MS = 10_000;
const ONE_OPENING_MS = 3000;
const MOST_DEPTH = 3;
// How many elements may be wrapped around a question, below the one that holds its answer too.
const MOST_WRAPPERS = 5;
const LONGEST_LABEL = 250;
const LONGEST_ASIDE = 15;
const ASKS = /[?？؟][^\p{L}\p{N}]*$/u;
const COMMAND =
  /^(delete|remove|cancel|log ?out|sign ?(out|up|in)|(un)?subscribe|buy|order|add|pay|send|submit|confirm|book)\b/i;
const INVITATION =
  /^(need|want|ready|still|was this|did this|is this (page|article)|forgot|have a question|questions|chat)\b/i;
const PLACEHOLDER = /^(loading|please wait|.{0,20}(…|\.\.\.))\W*$/i;
const NEVER_IN = `a[href]:not([href^="#"], [href^="javascript:"]), a[href^="#/"], a[href^="#!"], label, [disabled],
  [aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [role=link], [role=log], dialog, [role=dialog]`;

/** `isWhole` is false once something had to stay closed. `led` has the addresses to which a click tried to go. */
export const opening = { isWhole: true, led: /** @type {{ href: string, text: string }[]} */ ([]) };
let until = 0;
let pressedLabel = "";

/** @param {HTMLElement} element */
const isPressable = (element) =>
  element.matches("button, [role=button], [tabindex='0']") ||
  Boolean(element.onclick) ||
  withClickListener.has(element);

/** @param {HTMLElement} element */
function isSafeToClick(element) {
  return lineOf(element).every((one) => {
    const { form, type } = /** @type {HTMLButtonElement} */ (one);
    if (one.matches(NEVER_IN) || (one.localName === "button" && form && type !== "button")) return false;
    // A tab or a question may stand in a <nav> or a <header> of its own.
    if (isSurrounding(one) && !element.matches("[role=tab]") && !ASKS.test(labelOf(element))) return false;
    if (one.offsetWidth > innerWidth * 0.6 && one.offsetHeight > innerHeight * 0.6) return true;
    // What floats over the page is a chat, a banner or a menu.
    const isChat = /(^|[^a-z])(live|web)?chat/i.test(`${one.id} ${one.getAttribute("class")} ${one.localName}`);
    return (!isChat || one.localName === "body") && getComputedStyle(one).position !== "fixed";
  });
}

/** The text with its punctuation. @param {Node} node */
const labelOf = (node) => {
  const last = wordsIn(node).at(-1);
  const nodes = nodesIn(node).filter((one) => !isElement(one));
  const marks = nodes.slice(last ? nodes.indexOf(last) + 1 : 0).map((one) => one.nodeValue?.match(/[?？؟]/)?.[0] ?? "");
  return textOf(node) + marks.join("");
};

/** The element that the control names as its own. @param {HTMLElement} control */
function targetOf(control) {
  const id = control.getAttribute("aria-controls")?.split(" ")[0];
  return id ? /** @type {Document} */ (control.getRootNode()).getElementById?.(id) : null;
}

/** @param {Copy} copy @returns {"tab" | "section" | undefined} */
function kindOf({ node, children }) {
  if (!isElement(node)) return;
  if (node.matches("[role=tab]")) return isSafeToClick(node) ? "tab" : undefined;
  const isMarked = node.matches("[aria-expanded=false], details:not([open]) > summary");
  if (!isMarked && !children.some((child) => !child.tag && /[?？؟]/.test(child.text))) return;
  const label = labelOf(node);
  if (!label || label.length > LONGEST_LABEL) return;
  if (/\bchat/i.test(label) && (!ASKS.test(label) || INVITATION.test(label))) return;
  if (!isMarked) {
    if (!ASKS.test(label) || COMMAND.test(label)) return;
    const line = lineOf(node).slice(0, MOST_WRAPPERS);
    if (line.some((one) => one.matches("[aria-expanded], [role=tab], summary"))) return;
    if (getComputedStyle(node).cursor !== "pointer" && !line.some(isPressable)) return;
  }
  return isSafeToClick(node) ? "section" : undefined;
}

/** Whether a hidden answer is in the copy already. @param {Copy} control */
function hasAnswer(control) {
  const target = targetOf(/** @type {HTMLElement} */ (control.node));
  if (target) return !target.checkVisibility() && isAnswer(textOf(target));
  for (let at = control; at.parent; at = at.parent) {
    const siblings = at.parent.children;
    const next = siblings.slice(siblings.indexOf(at) + 1).find((one) => textOf(one.node));
    if (next) return next.attributes.has("hidden") && isAnswer(textOf(next.node));
  }
  return false;
}

/** @param {string} text */
const isAnswer = (text) => Boolean(text) && !PLACEHOLDER.test(text);

/**
 * Returns a function that finds the control on the page, also once a script has drawn it anew.
 * @param {HTMLElement} control
 */
function finderOf(control) {
  const [text] = wordsIn(control);
  if (!text) return () => control;
  const ancestorsOf = (/** @type {Node} */ node) => lineOf(parentOf(node) ?? control);
  const level = ancestorsOf(text).indexOf(control);
  const alike = () =>
    wordsIn(document.body)
      .filter((one) => one.nodeValue === text.nodeValue)
      .map((one) => ancestorsOf(one)[level])
      .filter((one) => one?.localName === control.localName && isSafeToClick(one));
  const index = Math.max(0, alike().indexOf(control));
  return () => (control.isConnected ? control : alike()[index]);
}

/**
 * Clicks as a mouse does, and waits until `shown` returns a text or nothing is under way. False for a link.
 * @param {HTMLElement} control
 * @param {() => string} shown
 */
async function press(control, shown) {
  const pressedAt = performance.now();
  const leads = opening.led.length;
  pressedLabel = textOf(control);
  const how = { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    control.dispatchEvent(new PointerEvent(type, how));
  }
  await Promise.resolve();
  for (let idleFrames = 0; idleFrames < 3; await nextFrame()) {
    const isCalling = hasBegun(calls, pressedAt);
    if (!isCalling && isAnswer(shown())) break;
    idleFrames = isCalling || hasBegun(timers, pressedAt, pressedAt + 100) ? 0 : idleFrames + 1;
    if (performance.now() > pressedAt + ONE_OPENING_MS) {
      opening.isWhole = false;
      break;
    }
  }
  finishAnimations();
  if (opening.led.length === leads) return true;
  // The navigation was stopped, but a router may have drawn the other page all the same.
  if (!control.isConnected) until = 0;
  return false;
}

/**
 * The new nodes that follow the control, and how many elements above it they belong.
 * `isApart` where other questions stand between, as when all share one box for their answers.
 * @param {HTMLElement} control
 * @param {(text: Node) => boolean} isNew
 * @returns {{ level: number, nodes: Node[], isApart?: boolean }}
 */
function newAfter(control, isNew) {
  const isOld = (/** @type {Node} */ node) =>
    wordsIn(node)
      .slice(0, 1)
      .some((text) => !isNew(text));
  const levels = lineOf(control).slice(0, MOST_WRAPPERS).map(siblingsAfter);
  let short;
  for (const [level, following] of levels.entries()) {
    const old = following.findIndex(isOld);
    const nodes = old < 0 ? following : following.slice(0, old);
    const text = nodes.map(textOf).join("");
    // What is short may be a date or the word "Hide" beside the question, and the answer may come after it.
    if (text.length > LONGEST_ASIDE || text.endsWith(".")) return { level, nodes };
    if (text) short = { level, nodes };
    if (old >= 0 && (textOf(following[old]).length > LONGEST_ASIDE || ASKS.test(textOf(following[old])))) break;
  }
  const target = targetOf(control);
  const apart = target
    ? [target].filter((one) => wordsIn(one).some(isNew))
    : levels.flat().filter((one) => ASKS.test(labelOf(control)) && textOf(one).includes(" ") && !isOld(one));
  const level = parentOf(control)?.matches("h1, h2, h3, h4, h5, h6, dt") ? 1 : 0;
  return short ?? { level, nodes: apart.slice(0, 1), isApart: apart.length > 0 };
}

/** @param {Copy} place @param {Copy[]} copies */
function putAfter(place, copies) {
  place.parent?.children.splice(place.parent.children.indexOf(place) + 1, 0, ...copies);
  for (const copy of copies) copy.parent = place.parent;
}

/** @param {Copy} copy */
function remove(copy) {
  copy.parent?.children.splice(copy.parent.children.indexOf(copy), 1);
  for (const one of copiesIn(copy)) one.isRead = true;
}

/**
 * @param {Copy} control
 * @param {Copy[]} all
 * @param {number} depth
 * @returns {Promise<"apart" | "nothing" | undefined>}
 */
async function openSection(control, all, depth) {
  if (hasAnswer(control)) return;
  const find = finderOf(/** @type {HTMLElement} */ (control.node));
  const pressed = find();
  if (!pressed) return void (opening.isWhole = false);
  const before = new Map(wordsIn(document.body).map((text) => [text, text.nodeValue]));
  const known = new Set(all.map((copy) => copy.text));
  /** @param {Node} text */
  const isNew = (text) =>
    pressed.isConnected ? before.get(text) !== text.nodeValue : !known.has(text.nodeValue ?? "");
  const answer = () => newAfter(find() ?? pressed, isNew);
  if (!(await press(pressed, () => answer().nodes.map(textOf).join("")))) return;
  const { level, nodes, isApart } = answer();
  let place = control;
  for (let up = 0; up < level && place.parent?.parent; up++) place = place.parent;
  const copies = await openedCopies(nodes, depth + 1);
  for (const copy of all) if (!copy.isRead && nodes.includes(copy.node)) remove(copy);
  putAfter(place, copies);
  return isApart ? "apart" : nodes.length ? undefined : "nothing";
}

/** The panel that is shown for a tab. @param {HTMLElement} tab */
function panelOf(tab) {
  const named = targetOf(tab);
  if (named) return named;
  const line = lineOf(tab).slice(0, MOST_WRAPPERS + 1);
  const following = line.flatMap(siblingsAfter).filter(isElement);
  const shown = following.filter((one) => one.checkVisibility() && !one.matches("[role=tab], :has([role=tab])"));
  const marked = following.flatMap((one) => nodesIn(one).filter(isElement)).filter((one) => one.role === "tabpanel");
  return marked.find((one) => one.checkVisibility()) ?? shown.find(textOf);
}

/** @param {Copy} first @param {Copy[]} all @param {number} depth */
async function openTabs(first, all, depth) {
  let list = first;
  while (list.parent && list.attributes.get("role") !== "tablist") list = list.parent;
  if (!list.parent) list = first.parent ?? first;
  const tabs = copiesIn(list).filter((copy) => !copy.isRead && kindOf(copy) === "tab");
  const isSelected = (/** @type {Copy} */ tab) => tab.attributes.get("aria-selected") === "true";
  const ordered = [...tabs.filter(isSelected), ...tabs.filter((tab) => !isSelected(tab))];
  const seen = new Set();
  let place = list;
  for (const [tab, find] of ordered.map(
    (one) => /** @type {const} */ ([one, finderOf(/** @type {any} */ (one.node))]),
  )) {
    tab.isRead = true;
    const pressed = find();
    if (!pressed || !mayGoOn()) continue;
    const panel = () => panelOf(find() ?? pressed);
    const newText = () => [panel()].map((one) => (one ? textOf(one) : "")).find((text) => !seen.has(text)) ?? "";
    if (!isSelected(tab) && !(await press(pressed, newText))) continue;
    const shown = panel();
    if (!shown || !newText()) continue;
    seen.add(textOf(shown));
    const [copy] = await openedCopies([shown], depth + 1);
    copy.attributes.set("aria-label", textOf(pressed));
    const earlier = all.find((one) => one.node === shown && !one.isRead);
    putAfter(earlier ?? place, [copy]);
    if (earlier) remove(earlier);
    place = copy;
  }
}

function mayGoOn() {
  const hasTime = performance.now() < until;
  opening.isWhole &&= hasTime;
  return hasTime;
}

/** @param {Node[]} nodes @param {number} depth */
async function openedCopies(nodes, depth) {
  /** @type {Copy} */
  const holder = {
    node: document,
    tag: "div",
    text: "",
    attributes: new Map(),
    children: nodes.map((one) => copyOf(one)),
  };
  for (const copy of holder.children) {
    copy.parent = holder;
    // It may still be on its way to being open.
    if (depth && textOf(copy.node)) copy.attributes.delete("hidden");
  }
  const all = copiesIn(holder);
  const shown = depth > MOST_DEPTH ? [] : copiesIn(holder, (copy) => copy.attributes.has("hidden"));
  const controls = shown.map((copy) => ({ copy, kind: kindOf(copy) })).filter(({ kind }) => kind);
  // "Need help?" is a button that does something, unless it stands in a list of questions.
  const shapeOf = (/** @type {Copy} */ copy) =>
    [copy, copy.parent].map((one) => `${one?.tag}.${one?.attributes.get("class")}`).join();
  const invites = (/** @type {Copy} */ copy) =>
    !copy.attributes.has("aria-expanded") && INVITATION.test(textOf(copy.node));
  const listed = new Set(controls.filter(({ copy }) => !invites(copy)).map(({ copy }) => shapeOf(copy)));
  const opened = new Map();
  for (const { copy, kind } of controls.filter((one) => listed.has(shapeOf(one.copy)))) {
    if (!copy.isRead && mayGoOn()) opened.set(copy, await (kind === "tab" ? openTabs : openSection)(copy, all, depth));
  }
  // Where questions share one box, it showed one of their answers from the start.
  for (const [copy, how] of [...opened.values()].includes("apart") ? opened : []) {
    if (how === "nothing" && mayGoOn()) await openSection(copy, all, depth);
  }
  return holder.children;
}

/** Returns a copy of the page's body with all that clicks disclose. */
export async function openedBody() {
  /** @type {any} */ (globalThis).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    const to = new URL(event.destination.url);
    const isRoute = /^#[/!]/.test(to.hash) && to.hash.split("?")[0] !== location.hash.split("?")[0];
    if (event.destination.sameDocument && to.pathname === location.pathname && !isRoute) return;
    event.preventDefault();
    opening.led.push({ href: to.href, text: pressedLabel });
  });
  until = performance.now() + OPENING_MS;
  finishAnimations();
  return (await openedCopies([document.body], 0))[0];
}
