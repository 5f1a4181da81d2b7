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
  const isInnerBody = node.ownerDocument !== document && node === node.ownerDocument?.body;
  if (isInnerBody) return node.ownerDocument?.defaultView?.frameElement ?? null;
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
 * The body of a frame that this document may look into.
 * @param {Element} element
 */
export const innerBodyOf = (element) => (element instanceof HTMLIFrameElement && element.contentDocument?.body) || null;

/**
 * What takes the keys. A rich-text editor may be a frame, which stands for the field in the page around it.
 * @param {Element} field
 */
export const editableOf = (field) => /** @type {HTMLElement} */ (innerBodyOf(field) ?? field);

/**
 * @param {Node} outer
 * @param {Node} inner
 */
export function encloses(outer, inner) {
  for (let node = /** @type {Node | null} */ (inner); node; node = parentOf(node)) if (node === outer) return true;
  return false;
}

/**
 * The element and those around it, from the inside out.
 * @param {Element} element
 * @param {(ancestor: Element) => boolean} isBeyond true for the first one to leave out
 */
export function lineage(element, isBeyond = () => false) {
  const found = [];
  for (let one = /** @type {Element | null} */ (element); one && !isBeyond(one); one = parentOf(one)) found.push(one);
  return found;
}

/**
 * The element and those around it, up to the body and without that.
 * @param {Element} element
 */
export const lineageInBody = (element) => lineage(element, (one) => one === document.body);

/**
 * @param {Element} one
 * @param {Element} other
 */
export function commonAncestor(one, other) {
  const around = new Set(lineage(other));
  return lineage(one).find((ancestor) => around.has(ancestor)) ?? document.body;
}

/**
 * Every element under the root, those in shadow roots too.
 * @param {Element} root
 * @returns {Element[]}
 */
export function descendants(root) {
  return childrenOf(root).flatMap((child) => (child instanceof Element ? [child, ...descendants(child)] : []));
}

/** @param {Element} element */
export const scrolls = (element) => /auto|scroll/.test(getComputedStyle(element).overflowY);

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
export function queryAll(selector, roots = allRoots()) {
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
  const splits = selectors.flatMap((one) =>
    [...one.matchAll(/ /g)].map(({ index }) => [one.slice(0, index), one.slice(index)]),
  );
  return splits.filter((halves) => halves.every(isCss));
}

/**
 * Unlike Playwright's test, this counts what has faded out, and text for screen readers only, as hidden.
 * @param {Element} element
 * @returns {boolean}
 */
export function isShown(element, style = getComputedStyle(element)) {
  if (style.display === "contents") {
    const parent = parentOf(element);
    return parent !== null && isShown(parent);
  }
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    return blinks(element, style) || element.matches("textarea:focus, input:focus"); // a terminal draws what is typed into it
  const isClipped = style.overflow !== "visible" || style.clip !== "auto" || style.clipPath !== "none";
  const isPlaced = style.position === "absolute" || style.position === "fixed";
  if (element.matches("html, body")) return true;
  if (!isClipped && !isPlaced && style.transform === "none") return true;
  const box = element.getBoundingClientRect();
  const isOffPage =
    isPlaced && (box.right + scrollX < -1000 || box.left > innerWidth + 5000 || parseFloat(style.top) < -5000);
  const isCutAway =
    (isPlaced && /^rect\(([01]px,? ?){4}\)/.test(style.clip)) || /^inset\((50|100)%\)/.test(style.clipPath);
  const isFlat = isClipped && style.display !== "inline" && (box.width <= 1 || box.height <= 1);
  return !(isOffPage || isCutAway || isFlat || style.transform.startsWith("matrix(0, 0, 0, 0"));
}

/**
 * A cursor is there also in the half of each second in which it cannot be seen.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {boolean}
 */
function blinks(element, style) {
  if (!style.animationIterationCount.includes("infinite") || !element.checkVisibility()) return false;
  const effects = element.getAnimations().map(({ effect }) => effect);
  const frames = effects.flatMap((effect) => (effect instanceof KeyframeEffect ? effect.getKeyframes() : []));
  const parent = parentOf(element);
  return frames.some((frame) => "opacity" in frame || "visibility" in frame) && parent !== null && isShown(parent);
}

/**
 * A visitor can get at it: nothing around it hides it, and it is not in a drawer that is parked off the screen.
 * @param {Element} element
 */
export function isReachable(element) {
  let box = element.getBoundingClientRect();
  if (box.width < 4 || box.height < 4) return false;
  for (const one of lineage(element)) {
    const style = getComputedStyle(one);
    if (!isShown(one, style)) return false;
    const isFolded = /hidden|clip/.test(style.overflowY) && one.clientHeight < 100;
    const isPage = one === document.body || one === document.documentElement;
    if (isFolded && !isPage && one.getBoundingClientRect().bottom <= box.top) return false;
    // What is scrolled out of a box can be scrolled back into it.
    const isFixed = style.position === "fixed";
    const mayScroll = isFixed ? style.overflowY !== "visible" : /auto|scroll/.test(style.overflowY);
    if (mayScroll && one.scrollHeight > one.clientHeight) box = one.getBoundingClientRect();
    if (isFixed) return box.right > 0 && box.left < innerWidth && box.bottom > 0 && box.top < innerHeight;
  }
  return box.right + scrollX > 0 || document.dir === "rtl";
}

/**
 * The layer that floats over the page with the element in it.
 * @param {Element} element
 */
export function layerOf(element) {
  const floats = (/** @type {Element} */ one) =>
    getComputedStyle(one).position === "fixed" || one.matches("dialog, [aria-modal=true]");
  return lineage(element).findLast((one) => one !== document.body && floats(one)) ?? null;
}

/**
 * The layers that would take a click on the element: a modal dialog, and what floats over its middle.
 * @param {Element} element
 */
export function layersOver(element) {
  const top = rootOf(element).elementFromPoint(...middleOf(element));
  const layers = [document.querySelector(":modal"), top && layerOf(top)];
  return layers.flatMap((layer) => (layer && !encloses(layer, element) ? layer : []));
}

/**
 * @param {Element} element
 * @returns {[number, number]}
 */
export function middleOf(element) {
  const box = element.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}

/** @param {Element} element */
export const rootOf = (element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());

/**
 * Shown, and not just an empty container.
 * @param {Element} element
 * @returns {boolean}
 */
export function takesSpace(element) {
  if (!isShown(element)) return false;
  const { width, height } = element.getBoundingClientRect();
  return width * height > 0 || childrenOf(element).some((child) => child instanceof Element && takesSpace(child));
}

/**
 * The children from the top of the screen down, as some lists keep their newest message first, or in any slot.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function childrenAsRead(element, style) {
  const children = childrenOf(element);
  const rows = children.filter((child) => child instanceof Element);
  if (rows.length < 2) return children;
  const isColumn = style.display.includes("flex") && style.flexDirection.startsWith("column");
  const isFlipped = style.flexDirection === "column-reverse" || /^matrix\(-?1, 0, 0, -1/.test(style.transform);
  const isMoved = (/** @type {Element} */ row) => getComputedStyle(row).position === "absolute";
  const isOrdered = isColumn && rows.some((row) => getComputedStyle(row).order !== "0");
  if (!isFlipped && !isOrdered && !rows.every(isMoved)) return children;
  const tops = new Map(rows.map((row) => [row, topOf(row)]));
  const sorted = rows.toSorted((a, b) => Number(tops.get(a)) - Number(tops.get(b)));
  return children.map((child) => (child instanceof Element ? /** @type {Element} */ (sorted.shift()) : child));
}

/** @param {Element} element */
function topOf(element) {
  if (getComputedStyle(element).display !== "contents") return element.getBoundingClientRect().top;
  const contents = document.createRange();
  contents.selectNodeContents(element);
  return contents.getBoundingClientRect().top;
}
