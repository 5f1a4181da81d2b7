// The page as it is drawn: through shadow roots and slots.

/**
 * The document and every open shadow root in it.
 * @param {Document | ShadowRoot} root
 * @returns {(Document | ShadowRoot)[]}
 */
export function allRoots(root = document) {
  const hosts = [...root.querySelectorAll("*")].filter((element) => element.shadowRoot);
  return [root, ...hosts.flatMap((host) => allRoots(/** @type {ShadowRoot} */ (host.shadowRoot)))];
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
  return slot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
}

/**
 * @param {Node} node
 * @returns {Node[]}
 */
export function childrenOf(node) {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length) return node.assignedNodes();
  return [...(node instanceof Element && node.shadowRoot ? node.shadowRoot : node).childNodes];
}

/**
 * @param {Node} outer
 * @param {Node} inner
 */
export function encloses(outer, inner) {
  for (let node = /** @type {Node | null} */ (inner); node; node = parentOf(node)) if (node === outer) return true;
  return false;
}

/** @param {string} selector */
export function isCss(selector) {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/**
 * Like Playwright's CSS: a descendant combinator also leads into a shadow root.
 * @param {string} selector
 * @param {(Document | ShadowRoot)[]} roots
 * @returns {Element[]}
 */
export function queryAll(selector, roots) {
  const found = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const shadows = roots.filter((root) => root instanceof ShadowRoot);
  for (const [outer, inner] of shadows.length ? descendantSplits(selector) : []) {
    const ancestors = queryAll(outer, roots);
    const inside = shadows.filter((root) => ancestors.some((ancestor) => encloses(ancestor, root.host)));
    found.push(...inside.flatMap((root) => [...root.querySelectorAll(inner)]));
  }
  return [...new Set(found)];
}

/**
 * Every way to cut a selector of the list in two at a space.
 * @param {string} list
 */
function descendantSplits(list) {
  /** @type {string[]} */
  const selectors = [];
  for (const part of list.split(",")) {
    const last = selectors.at(-1);
    const isOpen = last !== undefined && last.split(/[([]/).length > last.split(/[)\]]/).length;
    selectors.push(isOpen ? `${selectors.pop()},${part}` : part);
  }
  return selectors
    .flatMap((selector) => [...selector.matchAll(/ /g)].map(({ index }) => [selector.slice(0, index), selector.slice(index)]))
    .filter(([outer, inner]) => isCss(outer) && isCss(inner));
}

/**
 * Unlike Playwright's test, this counts what has faded out, and text for screen readers only, as hidden.
 * @param {Element} element
 * @returns {boolean}
 */
export function isShown(element) {
  const style = getComputedStyle(element);
  if (style.display === "contents") {
    const parent = parentOf(element);
    return parent !== null && isShown(parent);
  }
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const box = element.getBoundingClientRect();
  const isClipped = style.overflow !== "visible" || style.clip !== "auto" || style.clipPath !== "none";
  const isOffPage = style.position === "absolute" && box.right + scrollX < -1000;
  return !isOffPage && !(isClipped && style.display !== "inline" && (box.width <= 1 || box.height <= 1));
}

/**
 * Shown, and not just an empty container.
 * @param {Element} element
 * @returns {boolean}
 */
export function takesSpace(element) {
  if (!isShown(element)) return false;
  const box = element.getBoundingClientRect();
  return box.width * box.height > 0 || childrenOf(element).some((child) => child instanceof Element && takesSpace(child));
}

/**
 * From the top of the screen down, as some lists keep their newest message first in the DOM.
 * @param {Element[]} elements
 */
export function inReadingOrder(elements) {
  const tops = new Map(elements.map((element) => [element, topOf(element)]));
  return elements.toSorted((a, b) => Number(tops.get(a)) - Number(tops.get(b)));
}

/** @param {Element} element */
function topOf(element) {
  if (getComputedStyle(element).display !== "contents") return element.getBoundingClientRect().top;
  const contents = document.createRange();
  contents.selectNodeContents(element);
  return contents.getBoundingClientRect().top;
}

/**
 * A short selector by which a person can recognise the element.
 * @param {Element} element
 * @returns {string}
 */
export function describe(element) {
  const tag = element.localName;
  if (/^[a-z][a-z_-]*$/i.test(element.id)) return `#${element.id}`;
  const attribute = ["data-testid", "name", "aria-label"].find((name) => element.getAttribute(name));
  if (attribute) return `${tag}[${attribute}=${JSON.stringify(element.getAttribute(attribute))}]`;
  const classes = [...element.classList].slice(0, 3).map((name) => `.${CSS.escape(name)}`);
  if (classes.length) return tag + classes.join("");
  const parent = parentOf(element);
  return parent && parent !== document.body ? `${describe(parent)} ${tag}` : tag;
}

/**
 * What a selector that matches nothing might have meant.
 * @param {string} kind a selector for that kind of element
 */
export function candidates(kind) {
  return [...new Set(queryAll(kind, allRoots()).filter(takesSpace).map(describe))];
}
