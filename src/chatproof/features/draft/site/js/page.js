// What the crawler learns of a page. loads.py has the same fields.
import { copiesIn, copyOf, escaped, htmlOf } from "./copy.js";
import { openedBody, opening } from "./disclose.js";
import { isElement, isLinkedData, isSurrounding, textOf } from "./tree.js";

/** @param {import("./copy.js").Copy[]} copies */
const joined = (copies) =>
  copies
    .map((copy) => (copy.tag ? "" : copy.text))
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();

/** Returns null if the page has more HTML than this. @param {number} mostCharacters */
export async function read(mostCharacters) {
  if (!document.body) document.documentElement.append(document.createElement("body"));
  const [url, title, language] = [location.href, document.title, document.documentElement.lang ?? ""];
  const canonical = /** @type {HTMLLinkElement | null} */ (document.querySelector("link[rel=canonical]"))?.href ?? "";
  const linkedData = [...(document.head?.children ?? [])].filter(isLinkedData).map((script) => copyOf(script));
  const body = await openedBody();
  body.children.push(...linkedData);
  const head = `<head><meta charset="utf-8"><title>${escaped(title)}</title></head>`;
  const html = `<!doctype html><html lang="${language.replace(/[^\w-]/g, "")}">${head}${htmlOf(body)}</html>`;
  if (html.length > mostCharacters) return null;

  /** @param {import("./copy.js").Copy} copy */
  const isAround = ({ node }) => isElement(node) && isSurrounding(node);
  const content = new Set(copiesIn(body, isAround));
  const shown = copiesIn(body, (copy) => isAround(copy) || copy.attributes.has("hidden"));
  const anchors = copiesIn(body).flatMap((copy) => {
    const link = /** @type {HTMLAnchorElement} */ (copy.node);
    if (!["a", "area"].includes(copy.tag) || typeof link.href !== "string" || !link.href) return [];
    // Rails and htmx send these links with another method.
    if (link.matches("[rel~=nofollow i], [data-method], [data-turbo-method], [hx-post], [hx-delete]")) return [];
    const text = textOf(link) || link.ariaLabel || link.title;
    return [{ href: link.href, text: text.slice(0, 200), is_in_content: content.has(copy), language: link.hreflang }];
  });
  const heading = shown.find((copy) => copy.tag === "h1");
  const told = {
    url,
    title,
    html,
    language,
    canonical,
    text: joined(shown),
    heading: heading ? joined(copiesIn(heading)) : "",
    anchors: [...anchors, ...opening.led.map((link) => ({ ...link, is_in_content: true, language: "" }))],
    asks_for_password: shown.some(({ node }) => isElement(node) && node.matches("input[type=password]")),
    is_all_opened: opening.isWhole,
  };
  return JSON.parse(JSON.stringify(told, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
}
