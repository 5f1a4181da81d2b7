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
const ASKS = /[?？؟][^\p{L}\p{N}]*$/u;
const COMMAND =
  /^(delete|remove|cancel|log ?out|sign ?(out|up|in)|(un)?subscribe|buy|order|add|pay|send|submit|confirm|book)\b/i;
const INVITATION = /^(need|want|ready|still|was this|did this|is this (page|article)|forgot)\b|\bchat with\b/i;
const PLACEHOLDER = /^(loading|please wait|.{0,20}(…|\.\.\.))\W*$/i;
const NEVER_IN = `a[href]:not([href^="#"], [href^="javascript:"]), a[href^="#/"], a[href^="#!"], label, [disabled],
  [aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [role=link], [role=log], dialog, [role=dialog]`;

/** `isWhole` is false once something had to stay closed. `led` has the addresses to which a click tried to go. */
export const opening = { until: 0, isWhole: true, led: /** @type {[string, string][]} */ ([]), label: "" };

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
  if (!isMarked) {
    if (!ASKS.test(label) || COMMAND.test(label) || INVITATION.test(label)) return;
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
  const label = textOf(control);
  const alike = () =>
    nodesIn(document.body)
      .filter(isElement)
      .filter((one) => one.localName === control.localName && textOf(one) === label);
  const twins = control.isConnected ? alike() : [];
  const index = Math.max(0, twins.indexOf(control));
  return () => (control.isConnected ? control : alike()[index]);
}

/**
 * Clicks as a mouse does, and waits until `shown` returns a text or nothing is under way.
 * @param {HTMLElement} control
 * @param {() => string} shown
 */
async function press(control, shown) {
  const pressedAt = performance.now();
  opening.label = textOf(control);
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
}

/**
 * The new nodes that follow the control, and how many elements above it they stand.
 * @param {HTMLElement | undefined} control
 * @param {(text: Node) => boolean} isNew
 */
function newAfter(control, isNew) {
  for (const [level, wrapper] of (control ? lineOf(control) : []).slice(0, MOST_WRAPPERS).entries()) {
    const following = siblingsAfter(wrapper);
    const old = following.findIndex((one) =>
      wordsIn(one)
        .slice(0, 1)
        .some((text) => !isNew(text)),
    );
    const nodes = old < 0 ? following : following.slice(0, old);
    if (nodes.some(textOf)) return { level, nodes };
    // A short text beside the question is a date or a count, and the answer may come after it.
    if (old >= 0 && (textOf(following[old]).length > 20 || ASKS.test(textOf(following[old])))) break;
  }
  return { level: 0, nodes: [] };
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

/** @param {Copy} control @param {Copy[]} all @param {number} depth */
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
  const answer = () => {
    const now = find();
    const [found, target] = [newAfter(now, isNew), now && targetOf(now)];
    if (found.nodes.length || !target || !wordsIn(target).some(isNew)) return found;
    return { level: parentOf(now)?.matches("h1, h2, h3, h4, h5, h6, dt") ? 1 : 0, nodes: [target] };
  };
  await press(pressed, () => answer().nodes.map(textOf).join(""));
  if (opening.led.length) return;
  const { level, nodes } = answer();
  let place = control;
  for (let up = 0; up < level && place.parent?.parent; up++) place = place.parent;
  const copies = await openedCopies(nodes, depth + 1);
  for (const copy of all) if (!copy.isRead && nodes.includes(copy.node)) remove(copy);
  putAfter(place, copies);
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
    if (!isSelected(tab)) await press(pressed, newText);
    const shown = panel();
    if (!shown || !newText() || opening.led.length) continue;
    seen.add(textOf(shown));
    const [copy] = await openedCopies([shown], depth + 1);
    copy.attributes.set("aria-label", textOf(pressed));
    const earlier = all.find((one) => one.node === shown && !one.isRead);
    putAfter(earlier ?? place, [copy]);
    if (earlier) remove(earlier);
    place = copy;
  }
}

/** After a click that navigates, the page may no longer be the one that was copied. */
function mayGoOn() {
  opening.isWhole &&= performance.now() < opening.until;
  return performance.now() < opening.until && !opening.led.length;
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
  for (const { copy, kind } of controls) {
    if (!copy.isRead && mayGoOn()) await (kind === "tab" ? openTabs : openSection)(copy, all, depth);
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
    opening.led.push([to.href, opening.label]);
  });
  opening.until = performance.now() + OPENING_MS;
  finishAnimations();
  return (await openedCopies([document.body], 0))[0];
}
