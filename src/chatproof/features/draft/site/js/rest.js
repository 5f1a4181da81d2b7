// Wait until a page's scripts have drawn it, also the parts that they draw only when a visitor scrolls there.
import { later, scrolling, timers } from "./hooks.js";
import { isElement, nodesIn, textOf } from "./tree.js";

const QUIET_MS = 100;
// Timers that are set later than this are no part of the first drawing.
const DRAWING_MS = 1500;
const EMPTY_MS = 3000;
const LONGEST_FRAME_MS = 100;
// A feed grows for as long as it is scrolled.
const MOST_SCREENS = 40;

let screens = 0;
// From when to when the page was last scrolled.
let scrolled = [0, 0];
/** @type {number | undefined} */
let parsedAt;
/** @type {WeakMap<Element, number>} */
const scrolledTo = new WeakMap();

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => later(resolve, ms));

/** Resolves once the page has been drawn, by when it has been told what came into view. */
export const nextFrame = () =>
  Promise.race([new Promise((resolve) => requestAnimationFrame(() => later(resolve))), pause(LONGEST_FRAME_MS)]);

/** @param {Map<unknown, number>} work @param {number} from @param {number} to */
export const hasBegun = (work, from, to = Infinity) => [...work.values()].some((at) => at >= from && at <= to);

/** Ends transitions, as what is half open looks closed. */
export function finishAnimations() {
  for (const animation of document.getAnimations()) {
    if (animation.playbackRate && animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
  }
}

/** The page, and a part of it that scrolls in its place. */
function scrollers() {
  const inner = nodesIn(document.body)
    .filter(isElement)
    .filter((one) => one.clientHeight > innerHeight / 2 && one.clientWidth > innerWidth / 2)
    .filter((one) => /auto|scroll/.test(getComputedStyle(one).overflowY));
  return [document.scrollingElement ?? document.documentElement, ...inner];
}

/** Scrolls through what has not been in view yet, and tells whether there was any. */
async function scrollOn() {
  const before = screens;
  for (const scroller of scrollers()) {
    let top = scrolledTo.get(scroller) ?? 0;
    while (top + scroller.clientHeight < scroller.scrollHeight - 1 && screens < MOST_SCREENS) {
      top = Math.min(top + scroller.clientHeight, scroller.scrollHeight - scroller.clientHeight);
      scroller.scrollTo({ top, behavior: "instant" });
      screens++;
      await nextFrame();
    }
    scrolledTo.set(scroller, top);
  }
  return screens > before;
}

/** A page that says "You will be sent on in 5 seconds" is a redirect. */
function refreshAtOnce() {
  const content = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content");
  const target = content?.match(/^\s*(?:\d|10)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i)?.[1];
  const url = target && URL.parse(target, document.baseURI);
  if (url && url.href !== location.href) location.replace(url);
}

/** Watches the page for a moment, and tells whether it was at rest. */
export async function settle() {
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("readystatechange", resolve, { once: true }));
  }
  if (!document.body) return true;
  if (parsedAt === undefined) refreshAtOnce();
  parsedAt ??= performance.now();
  const before = textOf(document.body);
  const isLazy = scrolling.isWatched || onscroll || document.querySelector("iframe[loading=lazy], [onscroll]");
  const startedAt = performance.now();
  if (isLazy && (await scrollOn())) scrolled = [startedAt, performance.now()];
  await pause(QUIET_MS);
  const isToCome = !before && document.scripts.length > 0 && performance.now() < parsedAt + EMPTY_MS;
  const hasTimers = hasBegun(timers, 0, parsedAt + DRAWING_MS) || hasBegun(timers, scrolled[0], scrolled[1]);
  return !isToCome && !hasTimers && before === textOf(document.body);
}
