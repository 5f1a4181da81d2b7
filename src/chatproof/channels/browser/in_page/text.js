// Read an element's text as a visitor sees it.
import { childrenOf, isShown } from "./dom.js";

export const BUTTONS = "button, [role=button], input[type=button], input[type=submit]";
const NOT_TEXT = "script, style, template, svg, select, textarea, input";

/**
 * @typedef {object} Content
 * @property {string} text
 * @property {{text: string, url: string}[]} links
 * @property {string[]} buttons
 */

/**
 * @param {Element} root
 * @param {Set<Element>} skipped parts that are no text of it, such as a typing cursor
 * @returns {Content}
 */
export function readContent(root, skipped = new Set()) {
  /** @type {Content} */
  const content = { text: "", links: [], buttons: [] };
  let gap = "";

  /** @param {string} separator what must stand before the next text; a line break outranks a space */
  const separate = (separator) => (gap = gap.includes("\n") ? gap : separator);

  /**
   * @param {string} data
   * @param {string} collapse the CSS white-space-collapse that applies to it
   */
  function write(data, collapse) {
    const keepsSpaces = collapse === "preserve" || collapse === "break-spaces";
    const text = keepsSpaces ? data : data.replace(collapse === "preserve-breaks" ? /[ \t]+/g : /[ \t\r\n]+/g, " ");
    const words = keepsSpaces ? text : text.replace(/^ | $/g, "");
    if (!keepsSpaces && text.startsWith(" ")) separate(" ");
    if (words) [content.text, gap] = [content.text + gap + words, ""];
    if (!keepsSpaces && text.endsWith(" ")) separate(" ");
  }

  /** @param {Element} element */
  function visit(element) {
    if (element.localName === "br") return void (gap = `${gap.replaceAll(" ", "")}\n`);
    if (element !== root && (skipped.has(element) || !isShown(element))) return;
    if (element !== root && element.matches(BUTTONS)) {
      separate(" ");
      return void content.buttons.push(labelOf(element));
    }
    if (element.matches(NOT_TEXT)) return;
    const style = getComputedStyle(element);
    const separator = /^(inline|contents|ruby|math)/.test(style.display) ? "" : style.display === "table-cell" ? " " : "\n";
    const isCollapsed = element instanceof HTMLDetailsElement && !element.open;
    const start = content.text.length;
    if (separator) separate(separator);
    for (const child of isCollapsed ? [] : childrenOf(element)) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text) write(child.data, style.whiteSpaceCollapse);
    }
    if (separator) separate(separator);
    if (element instanceof HTMLAnchorElement && element.href) {
      content.links.push({ text: content.text.slice(start).trim(), url: element.href });
    }
  }

  visit(root);
  return { ...content, text: content.text.trim(), buttons: content.buttons.filter(Boolean) };
}

/**
 * @param {Element} button
 * @returns {string}
 */
export function labelOf(button) {
  const text = button instanceof HTMLInputElement ? button.value : readContent(button).text;
  return (text || button.getAttribute("aria-label") || "").replace(/\s+/g, " ").trim();
}

/**
 * Each piece of shown text under the root, with its element.
 * @param {Element} root
 * @param {Set<Element>} skipped
 * @returns {{element: Element, text: string}[]}
 */
export function textPieces(root, skipped) {
  if (skipped.has(root) || root.matches(`${NOT_TEXT}, ${BUTTONS}`) || !isShown(root)) return [];
  return childrenOf(root).flatMap((child) => {
    if (child instanceof Element) return textPieces(child, skipped);
    return child instanceof Text && child.data.trim() ? [{ element: root, text: child.data.trim() }] : [];
  });
}
