// Make `instanceof` work for nodes of another window: a page may make nodes in its own and put them into a frame. As
// all scripts share one scope, these names take the place of the window's own.

/** @param {string} name */
function ofAnyWindow(name) {
  const own = Reflect.get(globalThis, name);
  /** @param {object | null} thing @returns {boolean} */
  const inherits = (thing) =>
    Boolean(thing) && (thing?.constructor?.name === name || inherits(Object.getPrototypeOf(thing)));
  return {
    [Symbol.hasInstance]: (/** @type {any} */ thing) =>
      thing instanceof Object ? thing instanceof own : inherits(thing),
  };
}

export const Element = ofAnyWindow("Element");
export const HTMLAnchorElement = ofAnyWindow("HTMLAnchorElement");
export const HTMLButtonElement = ofAnyWindow("HTMLButtonElement");
export const HTMLDetailsElement = ofAnyWindow("HTMLDetailsElement");
export const HTMLElement = ofAnyWindow("HTMLElement");
export const HTMLImageElement = ofAnyWindow("HTMLImageElement");
export const HTMLInputElement = ofAnyWindow("HTMLInputElement");
export const HTMLSlotElement = ofAnyWindow("HTMLSlotElement");
export const HTMLTextAreaElement = ofAnyWindow("HTMLTextAreaElement");
export const KeyframeEffect = ofAnyWindow("KeyframeEffect");
export const NodeList = ofAnyWindow("NodeList");
export const SVGAElement = ofAnyWindow("SVGAElement");
export const ShadowRoot = ofAnyWindow("ShadowRoot");
export const Text = ofAnyWindow("Text");
export const HTMLTableCellElement = ofAnyWindow("HTMLTableCellElement");
export const HTMLIFrameElement = ofAnyWindow("HTMLIFrameElement");
