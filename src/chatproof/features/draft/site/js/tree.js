// The page as one tree, in which open shadow roots, slots and frames of the same origin are flattened.

const UNSHOWN = new Set("script style noscript template link head textarea".split(" "));
const WITHOUT_TEXT = new Set("svg canvas video audio object".split(" "));

/** `instanceof` fails for a node of another frame. @param {Node} node @returns {node is HTMLElement} */
export const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
/** @param {Node} node @returns {node is HTMLSlotElement} */
const isSlot = (node) => isElement(node) && node.localName === "slot";
/** @param {Node} node */
export const isFrame = (node) => isElement(node) && ["iframe", "frame"].includes(node.localName);
/** @param {Node} node */
export const isLinkedData = (node) => isElement(node) && node.matches('script[type="application/ld+json" i]');

/** Some fonts draw an icon from a word such as "expand_more". @param {HTMLElement} element */
const isIcon = (element) =>
  element.matches("mat-icon, [class*=material-icons], [class*=material-symbols]") && !element.firstElementChild;

/** @param {Node} node @returns {Node[]} */
export function childrenOf(node) {
  if (!isElement(node) || WITHOUT_TEXT.has(node.localName) || isLinkedData(node) || isIcon(node)) return [];
  if (isFrame(node)) {
    const body = /** @type {HTMLIFrameElement} */ (node).contentDocument?.body;
    return body ? [body] : [];
  }
  const assigned = isSlot(node) ? node.assignedNodes() : [];
  return (assigned.length ? assigned : [...(node.shadowRoot ?? node).childNodes]).flatMap((child) => {
    if (isSlot(child)) return childrenOf(child);
    const isKept = isElement(child) ? !UNSHOWN.has(child.localName) : child.nodeType === Node.TEXT_NODE;
    return isKept || isLinkedData(child) ? [child] : [];
  });
}

/** @param {Node} node @returns {HTMLElement | null} */
export function parentOf(node) {
  if (node === node.ownerDocument?.body) {
    return node === document.body ? null : /** @type {any} */ (node.ownerDocument.defaultView?.frameElement ?? null);
  }
  const parent =
    /** @type {any} */ (node).assignedSlot ?? node.parentElement ?? /** @type {any} */ (node.parentNode)?.host;
  return parent && isSlot(parent) ? parentOf(parent) : (parent ?? null);
}

/** The element and those around it, from the inside out. @param {HTMLElement} element */
export function lineOf(element) {
  const line = [element];
  for (let parent = parentOf(element); parent; parent = parentOf(parent)) line.push(parent);
  return line;
}

/** @param {Node} node */
export function siblingsAfter(node) {
  const parent = parentOf(node);
  const siblings = parent ? childrenOf(parent) : [];
  return siblings.slice(siblings.indexOf(node) + 1);
}

/** The node and all within it, in the order of reading. @param {Node} node @param {Node[]} found */
export function nodesIn(node, found = []) {
  found.push(node);
  for (const child of childrenOf(node)) nodesIn(child, found);
  return found;
}

/** The text nodes that have a letter or a digit. @param {Node} node */
export const wordsIn = (node) => nodesIn(node).filter((one) => /[\p{L}\p{N}]/u.test(one.nodeValue ?? ""));

/** @param {Node} node */
export const textOf = (node) =>
  wordsIn(node)
    .map((one) => one.nodeValue)
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();

/** Whether the element is a menu, or the header or the footer of the whole page. @param {HTMLElement} element */
export const isSurrounding = (element) =>
  element.matches("nav, [role=navigation], [role=banner], [role=contentinfo], [role=menu], [role=menubar]") ||
  (element.matches("header, footer") && !element.closest("main, article, section, li, [role=main]"));
