// A copy of the page that says in its markup what the page said with CSS.
import { childrenOf, isElement, isFrame, isLinkedData } from "./tree.js";

/**
 * A text has no `tag`. `isRead` marks a part whose own closed sections have been opened.
 * @typedef {{ node: Node, tag: string, text: string, attributes: Map<string, string>, children: Copy[],
 *   parent?: Copy, isRead?: boolean }} Copy
 */

const KEPT = /^(id|class|role|href|aria-[a-z]+|item(prop|type|scope)|content|(col|row)span|lang|alt|start|open)$/;
const BLOCKS = new Set(
  `address article aside blockquote body center dd details dialog dir div dl dt fieldset figcaption figure footer form
  h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol optgroup option p pre search section summary
  ul`.split(/\s+/),
);
const TABLE_PARTS = new Set("table caption colgroup col thead tbody tfoot tr td th".split(" "));
const VOID = new Set("area base br col embed hr img input meta source track wbr".split(" "));
// An HTML parser would not read what is in these as markup.
const RAW = new Set("body frameset xmp plaintext noembed noframes title".split(" "));

/** @param {HTMLElement} element @param {CSSStyleDeclaration} style */
function isOutOfSight(element, style) {
  if (style.display === "contents" || element.matches("option, optgroup, br, wbr, col, colgroup")) return false;
  if (!element.checkVisibility()) return true;
  const floats = style.position === "absolute" || style.position === "fixed";
  // Text that fades in when it is scrolled to may fade out again.
  const fadesIn = !floats && (style.animationName !== "none" || parseFloat(style.transitionDuration) > 0);
  if (style.opacity === "0" && !fadesIn) return true;
  const clips = style.overflowX !== "visible" || style.overflowY !== "visible";
  if (!floats && (!clips || style.display === "inline")) return false;
  const box = element.getBoundingClientRect();
  if (clips && Math.min(box.width, box.height) <= 1) return true;
  return floats && (box.right + scrollX < -500 || style.clip === "rect(0px, 0px, 0px, 0px)");
}

/** @param {string} tag @param {CSSStyleDeclaration} style */
function styleOf(tag, style) {
  const told = [];
  if (!TABLE_PARTS.has(tag) && !["none", "contents", ""].includes(style.display)) {
    const isBlock = !/^(inline|ruby|math|-webkit-inline)/.test(style.display);
    if (isBlock !== BLOCKS.has(tag)) told.push(`display: ${isBlock ? "block" : "inline"}`);
  }
  if (style.textDecorationLine.includes("line-through")) told.push("text-decoration: line-through");
  if (style.position === "fixed") told.push("position: fixed");
  return told.join("; ");
}

/**
 * Copies the node. Within a hidden element, only what would stay hidden if that were shown is marked again.
 * @param {Node} node
 * @param {"shown" | "invisible" | "hidden"} around
 * @returns {Copy}
 */
export function copyOf(node, around = "shown") {
  /** @type {Copy} */
  const copy = { node, tag: "", text: "", attributes: new Map(), children: [] };
  if (!isElement(node)) return { ...copy, text: node.nodeValue ?? "" };
  if (isLinkedData(node)) {
    return {
      ...copy,
      tag: "script",
      text: node.textContent ?? "",
      attributes: new Map([["type", "application/ld+json"]]),
    };
  }
  const isBody = node === document.body;
  const isPlain = !isFrame(node) && !RAW.has(node.localName) && /^[a-z][\w.:-]*$/.test(node.localName);
  copy.tag = isBody ? "body" : isPlain ? node.localName : "div";
  for (const { name, value } of node.attributes) if (KEPT.test(name)) copy.attributes.set(name, value);
  const style = getComputedStyle(node);
  // An open dialog, as for cookies, marks the whole page behind it so.
  if (node.parentElement === document.body && ["static", "relative"].includes(style.position)) {
    copy.attributes.delete("aria-hidden");
  }
  const told = isBody || isFrame(node) ? "" : styleOf(copy.tag, style);
  if (told) copy.attributes.set("style", told);

  const isHidden = !isBody && (style.display === "none" || (around !== "hidden" && isOutOfSight(node, style)));
  const isInvisible = !isBody && style.visibility !== "visible";
  const within = isHidden || around === "hidden" ? "hidden" : isInvisible ? "invisible" : "shown";
  copy.children = childrenOf(node).map((child) => Object.assign(copyOf(child, within), { parent: copy }));
  if (isHidden || (isInvisible && around === "shown")) copy.attributes.set("hidden", "");
  return copy;
}

/** @param {string} text */
export const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @param {Copy} copy @returns {string} */
export function htmlOf({ tag, text, attributes, children }) {
  if (!tag) return escaped(text);
  const written = [...attributes].map(([name, value]) => ` ${name}="${escaped(value).replaceAll('"', "&quot;")}"`);
  const content = tag === "script" ? text.replaceAll("<", "\\u003c") : children.map(htmlOf).join("");
  return `<${tag}${written.join("")}>${VOID.has(tag) ? "" : `${content}</${tag}>`}`;
}

/**
 * The copy and all within it, but for the parts that `isLeftOut`.
 * @param {Copy} copy
 * @param {(copy: Copy) => boolean} isLeftOut
 * @param {Copy[]} found
 */
export function copiesIn(copy, isLeftOut = () => false, found = []) {
  if (isLeftOut(copy)) return found;
  found.push(copy);
  for (const child of copy.children) copiesIn(child, isLeftOut, found);
  return found;
}
