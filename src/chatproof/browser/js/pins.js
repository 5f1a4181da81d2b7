// The selectors that a suite has set for the conversation's parts. They narrow what is read.
import { allRoots, isCss, queryAll } from "./dom.js";

/** @typedef {"bot_message" | "user_message" | "typing"} Part */

/**
 * The visible matches of a selector, or null if only Playwright can tell.
 * @param {string} selector
 */
export function visibleMatches(selector) {
  const roots = allRoots();
  const found = isCss(selector) ? queryAll(selector, roots) : null;
  const styled = found?.map((element) => ({ element, style: getComputedStyle(element) }));
  const isUnsure = (!found?.length && roots.length > 1) || styled?.some(({ style }) => style.display === "contents");
  if (!styled || isUnsure) return null;
  return styled.flatMap(({ element, style }) => {
    const box = element.getBoundingClientRect();
    return box.width && box.height && style.visibility === "visible" && element.checkVisibility() ? element : [];
  });
}

export class Pins {
  /** @param {Partial<Record<Part, string>>} selectors an empty one stands for a Playwright locator */
  constructor(selectors) {
    this.selectors = selectors;
    /** @type {Map<string, Element[]>} the parts that only Playwright can find, as it last handed them in */
    this.handed = new Map(
      Object.entries(selectors)
        .filter(([, css]) => !isCss(css))
        .map(([part]) => [part, []]),
    );
  }

  /** @returns {Record<Part, Set<Element> | null>} null for a part without a selector */
  matches() {
    const roots = Object.keys(this.selectors).length ? allRoots() : [];
    /** @param {Part} part */
    const find = (part) =>
      part in this.selectors ? new Set(this.handed.get(part) ?? queryAll(this.selectors[part] ?? "", roots)) : null;
    return { bot_message: find("bot_message"), user_message: find("user_message"), typing: find("typing") };
  }

  /** Whether the page has replaced an element since Playwright handed it in. */
  get isStale() {
    return [...this.handed.values()].flat().some((element) => !element.isConnected);
  }
}
