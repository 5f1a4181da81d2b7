// Find the widget's parts. This is the only script that knows about selectors.
import { allRoots, encloses, inReadingOrder, isCss, isShown, parentOf, queryAll, takesSpace } from "./dom.js";
import { readContent } from "./text.js";

/**
 * @typedef {"input" | "bot_message" | "user_message" | "typing"} Part
 * @typedef {object} View
 * @property {(Document | ShadowRoot)[]} roots
 * @property {Element | undefined} input
 * @property {Element[]} typing
 * @property {import("./thread.js").Bubble[]} bubbles
 */

export class Parts {
  /** @param {Partial<Record<Part, string>>} selectors an empty one stands for a Playwright locator */
  constructor(selectors) {
    this.selectors = selectors;
    /** @type {Map<string, Element[]>} the parts that only Playwright can find, as it last handed them in */
    this.handed = new Map(Object.entries(selectors).filter(([, css]) => !isCss(css)).map(([part]) => [part, []]));
  }

  /** @returns {View} */
  view() {
    const roots = allRoots();
    /** @param {Part} part */
    const find = (part) => this.handed.get(part) ?? (this.selectors[part] ? queryAll(this.selectors[part], roots) : []);
    const typing = find("typing").filter(takesSpace);
    const users = outermost(find("user_message").filter(isShown));
    const isBots = (/** @type {Element} */ element) =>
      !users.some((user) => encloses(user, element) || encloses(element, user)) && !typing.includes(element);
    const bots = outermost(find("bot_message").filter(isShown).filter(isBots));
    const bubbles = inReadingOrder([...users, ...bots]).map((element) => {
      const content = readContent(element, new Set(typing));
      const isOnlyStamped = content.text === element.querySelector("time")?.textContent.trim();
      return { ...content, text: isOnlyStamped ? "" : content.text, element, isUser: users.includes(element) };
    });
    return { roots, input: find("input").find(takesSpace), typing, bubbles };
  }

  /** Whether the page has replaced an element since Playwright handed it in. */
  get isStale() {
    return [...this.handed.values()].flat().some((element) => !element.isConnected);
  }
}

/**
 * The smallest element around the conversation and its input.
 * @param {View} view
 */
export function panelOf({ input, bubbles }) {
  if (!input || !bubbles.length) return null;
  let panel = parentOf(input);
  while (panel && !encloses(panel, bubbles[0].element)) panel = parentOf(panel);
  return panel;
}

/** @param {Element[]} elements */
function outermost(elements) {
  return elements.filter((inner) => !elements.some((outer) => outer !== inner && encloses(outer, inner)));
}
