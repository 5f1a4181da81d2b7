// Reads what a frame holds and shows, and hides secrets on it for a screenshot.

/** @typedef {{text: string, holder?: any, key?: string}} Piece a text, and the property that holds it */

const MARK = "[redacted]";
const UNDO = Symbol.for("chatproof.unmask");
const UNSEEN = new Set(["script", "style", "noscript", "head"]);
// A page that puts its text back each time must not keep the two of us busy for ever.
const MOST_PASSES = 500;

/** @param {Piece[]} pieces */
const textIn = (pieces) => pieces.map((piece) => piece.text).join("");

/** All text in the order of the document. A piece without a holder is a break between blocks. */
function shown() {
  /** @type {Piece[]} */
  const pieces = [];
  /** @type {Node[]} */
  const roots = [document];
  const gap = { text: "\n" };
  /** @type {(Node | Piece)[]} */
  const pending = [document];
  for (let next; (next = pending.pop());) {
    if (!("nodeType" in next)) pieces.push(next);
    else if (next.nodeType === Node.TEXT_NODE) pieces.push({ text: next.nodeValue ?? "", holder: next, key: "data" });
    else if (!UNSEEN.has(next.nodeName.toLowerCase())) {
      const element = next.nodeType === Node.ELEMENT_NODE ? /** @type {HTMLInputElement} */ (next) : null;
      if (element && (element.localName === "br" || getComputedStyle(element).display !== "inline")) {
        pieces.push(gap);
        pending.push(gap);
      }
      for (const key of element ? drawnProperties(element) : [])
        pieces.push(gap, { text: Reflect.get(next, key), holder: next, key }, gap);
      for (let child = next.lastChild; child; child = child.previousSibling) pending.push(child);
      const inner = element && innerRootOf(element);
      if (inner) {
        roots.push(inner);
        pending.push(inner);
      }
    }
  }
  return { pieces, roots };
}

/**
 * A frame that a script has written has no address, so Playwright cannot tell it from one that is yet to load.
 * @param {Element} element
 */
function innerRootOf(element) {
  const isWritten = element.matches('iframe[src^="javascript:" i]');
  return isWritten ? /** @type {HTMLIFrameElement} */ (element).contentDocument : element.shadowRoot;
}

/** @param {HTMLInputElement} element */
function drawnProperties(element) {
  if (element.localName === "img") return ["alt"];
  if (!["input", "textarea"].includes(element.localName)) return [];
  return ["password", "hidden", "file", "checkbox", "radio"].includes(element.type) ? [] : ["value", "placeholder"];
}

/** @param {"localStorage" | "sessionStorage"} name */
function stored(name) {
  try {
    const storage = globalThis[name];
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    return keys.map((key) => [key, storage.getItem(key)]);
  } catch {
    return []; // a sandboxed frame has none
  }
}

export function read() {
  const scripts = [...document.querySelectorAll("script:not([src])")].map((script) => script.textContent);
  return [textIn(shown().pieces), [...stored("localStorage"), ...stored("sessionStorage")], scripts];
}

/**
 * Keeps the secrets hidden until unmask(), also where the page draws them anew.
 * @param {[string, boolean][]} secrets Each as it is shown, and whether it counts only as a whole word.
 */
export function mask(secrets) {
  const patterns = secrets.map(([text, isWord]) => {
    const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return isWord ? `(?<![\\p{L}\\p{N}_])(?!redacted\\])${literal}(?![\\p{L}\\p{N}_])` : literal;
  });
  const pattern = new RegExp(patterns.join("|"), "gu");
  /** @type {(() => void)[]} */
  const undos = [];
  let passes = 0;
  const observer = new MutationObserver(hide);
  function hide() {
    if (++passes > MOST_PASSES) return;
    const { pieces, roots } = shown();
    const matches = [...textIn(pieces).matchAll(pattern)];
    const spans = matches.map((match) => [match.index, match.index + match[0].length]);
    let start = 0;
    for (const { text: original, holder, key } of pieces) {
      const text = blanked(original, start, spans);
      start += original.length;
      if (text === original || !key) continue;
      holder[key] = text;
      // The page may have added to it meanwhile.
      undos.unshift(() => {
        if (text ? holder[key].startsWith(text) : !holder[key]) holder[key] = original + holder[key].slice(text.length);
      });
    }
    for (const root of roots) observer.observe(root, { subtree: true, childList: true, characterData: true });
    observer.takeRecords();
  }
  Reflect.set(globalThis, UNDO, () => {
    observer.disconnect();
    for (const undo of undos) undo();
  });
  hide();
}

export function unmask() {
  Reflect.get(globalThis, UNDO)?.();
  Reflect.deleteProperty(globalThis, UNDO);
}

/**
 * The mark goes into the piece where a secret begins.
 * @param {string} text
 * @param {number} offset Where the piece begins in the whole text.
 * @param {number[][]} spans
 */
function blanked(text, offset, spans) {
  const own = spans.filter(([start, end]) => start < offset + text.length && end > offset);
  for (const [start, end] of own.toReversed())
    text = text.slice(0, Math.max(start - offset, 0)) + (start < offset ? "" : MARK) + text.slice(end - offset);
  return text;
}
