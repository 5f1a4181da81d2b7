// Match the selectors that a suite has set, and make selectors: to name an element in a message, and for `chatproof
// detect`.
import { TEST_IDS } from "./controls.js";
import { allRoots, isCss, lineageInBody, queryAll, takesSpace } from "./dom.js";

/** @typedef {"bot_message" | "user_message" | "typing"} Part */

const STABLE_ATTRIBUTES = [...TEST_IDS, "name", "part", "data-role", "data-author", "data-from", "data-sender"];
const WORDED_ATTRIBUTES = ["aria-controls", "role", "type", "contenteditable", "aria-label", "title", "placeholder"];
// Build tools make names that change with each release, and a state comes and goes.
const GENERATED = /\d.*\d|\d[a-z]|^(css|sc|jsx|svelte|emotion)-|--css-|[:[/!.]|^_|__[a-z]*[A-Z]\w{3,}$/;
const STATE =
  /(^|[-_])(active|open|opened|closed|show|shown|hidden|visible|disabled|enabled|focus|focused|hover|empty|last|first|top|bottom|loading)($|[-_])/;
const UTILITY =
  /^-?(flex|grid|block|inline|relative|absolute|fixed|items|justify|self|[mp][trblxyse]?|[wh]|min|max|gap|text|font|bg|border|rounded|shadow|overflow|transition|duration|outline|resize|cursor|z|leading|whitespace|break|shrink|grow|space|group|ring|size)(-|$)/;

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

export class PinnedSelectors {
  /** @param {Partial<Record<Part, string>>} selectors an empty one stands for a Playwright locator */
  constructor(selectors) {
    this.selectors = selectors;
    const notCss = Object.entries(selectors).filter(([, selector]) => !isCss(selector));
    /** @type {Map<string, Element[]>} the parts that only Playwright can find, as it last handed them in */
    this.handed = new Map(notCss.map(([part]) => [part, []]));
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

/**
 * Selectors that match the element by itself, the most lasting first.
 * @param {Element} element
 */
function ownSelectors(element) {
  const tag = element.localName;
  /** @param {string[]} names */
  const byAttribute = (names) =>
    names.flatMap((name) => {
      const value = element.getAttribute(name);
      // "${" would be read as a variable in the configuration.
      const isUsable = value !== null && value.length <= 40 && !/\d.*\d|[\n$\\]|^(close|stop)/i.test(value);
      return isUsable ? `${tag}[${name}=${JSON.stringify(value)}]` : [];
    });
  const id = element.id && !GENERATED.test(element.id) ? [`#${CSS.escape(element.id)}`] : [];
  const classes = [...element.classList]
    .filter((name) => ![GENERATED, STATE, UTILITY].some((kind) => kind.test(name)))
    .map((name) => `.${CSS.escape(name)}`);
  const together = classes.length > 1 ? [tag + classes.slice(0, 3).join("")] : [];
  const byClass = [...classes.map((name) => tag + name), ...together];
  return [...id, ...byAttribute(STABLE_ATTRIBUTES), ...byClass, ...byAttribute(WORDED_ATTRIBUTES)];
}

/**
 * The first lasting selector that matches all the elements and passes the test.
 * @param {Element[]} elements
 * @param {(matches: Element[]) => boolean} isRight
 * @param {(selector: string) => boolean} isAllowed
 */
export function selectorFor(elements, isRight = (matches) => matches.length === 1, isAllowed = () => true) {
  const [element] = elements;
  const own = ownSelectors(element);
  const outer = lineageInBody(element)
    .slice(1, 12)
    .flatMap((one) => [...ownSelectors(one).slice(0, 4), ...(one.localName.includes("-") ? [one.localName] : [])]);
  const roots = allRoots();
  const inner = [...own.slice(0, 4), element.localName];
  const nested = outer.flatMap((around) => inner.map((one) => `${around} ${one}`));
  const bare = element.matches("iframe, textarea") ? [element.localName] : [];
  const found = [...own, ...nested, ...bare].filter(isAllowed).find((selector) => {
    const matches = queryAll(selector, roots).filter((match) => elements.includes(match) || takesSpace(match));
    return elements.every((one) => matches.includes(one)) && isRight(matches);
  });
  return found ?? null;
}

/**
 * A short selector by which a person can recognise the element.
 * @param {Element} element
 * @returns {string}
 */
export function describe(element) {
  const [own] = ownSelectors(element);
  const classes = [...element.classList].slice(0, 3).map((name) => `.${CSS.escape(name)}`);
  if (own || classes.length) return own ?? element.localName + classes.join("");
  const [, parent] = lineageInBody(element);
  return parent ? `${describe(parent)} ${element.localName}` : element.localName;
}

/**
 * What a selector that matches nothing might have meant.
 * @param {string} kind a selector for that kind of element
 */
export function describeMatches(kind) {
  return [...new Set(queryAll(kind).filter(takesSpace).map(describe))];
}
