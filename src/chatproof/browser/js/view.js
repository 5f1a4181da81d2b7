// One look at the widget: the echo, the lines that may be the reply, and the rest of what is new.
import { composerBox } from "./composer.js";
import { BUTTONS } from "./controls.js";
import { commonAncestor, encloses, layerOf, lineage, scrolls } from "./dom.js";
import { isPainted, linesOf } from "./reply_lines.js";
import { joined, piecesOf } from "./text.js";

/**
 * @typedef {import("./text.js").Piece} Piece
 * @typedef {ReturnType<typeof look>} View
 */

/**
 * @param {Element} scope
 * @param {Element} field
 */
export function contentsOf(scope, field) {
  /** @type {Element[]} */
  const shown = [];
  const pieces = piecesOf(scope, (element) => shown.push(element), new Set(lineage(field)));
  return { shown, pieces };
}

/**
 * @param {Element} scope where the conversation is known to be
 * @param {Element} field
 * @param {import("./thread.js").Thread} thread
 * @param {ReturnType<import("./selectors.js").PinnedSelectors["matches"]>} pinned
 * @param {boolean} isWide whether the reply may stand anywhere, and not only below its question
 */
export function look(scope, field, thread, pinned, isWide = false) {
  const { shown, pieces } = contentsOf(scope, field);
  const box = field.isConnected ? composerBox(field) : null;
  const column = box?.getBoundingClientRect();
  const layer = box && layerOf(box);
  /** @param {Piece} piece */
  const isInColumn = ({ element }) => {
    if (element.ownerDocument !== document) return true;
    if (!column?.width || (layer && layer.getBoundingClientRect().height > 240 && encloses(layer, element)))
      return true;
    const around = lineage(element).slice(0, 4);
    return around.some((one, index) => {
      const own = one.getBoundingClientRect();
      return own.right > column.left - 40 && own.left < column.right + 40 && !(index && encloses(one, field));
    });
  };
  /** @param {Piece} piece @param {Set<Element> | null} elements */
  const isIn = ({ element }, elements) => Boolean(elements?.size) && lineage(element).some((one) => elements?.has(one));
  const threaded = thread.update(pieces, (piece) => isInColumn(piece) && !encloses(field, piece.element));
  const turn = isWide ? { ...threaded, echo: [], after: null } : threaded;
  const [echo] = turn.echo;
  const panel = echo && box ? commonAncestor(echo.element, field) : scope;
  // Without an echo, the old text shows what is the list and what a message.
  const isFresh = new Set(turn.fresh);
  const known = echo ? [echo] : pieces.filter((piece) => !isFresh.has(piece));
  const shared = new Set([...lineage(field), ...known.flatMap(({ element }) => lineage(element))]);
  const isShared = (/** @type {Element} */ element) => shared.has(element);
  const isList = (/** @type {Element} */ one) =>
    scrolls(one) && one.clientHeight > echo.element.getBoundingClientRect().height + 100;
  const list = echo && lineage(echo.element, (one) => one === panel).findLast(isList);
  const order = new Map(shown.map((element, index) => [element, index]));
  const placeOf = (/** @type {Element} */ element) => Number(order.get(element));
  const limit = echo && placeOf(field) > placeOf(echo.element) ? placeOf(field) : Infinity;
  // An input at the end of the list may have a label in its line, as a terminal has.
  const row = field.parentElement;
  const prompt = echo && row && !encloses(row, echo.element) && row.clientHeight < 2 * field.clientHeight ? row : null;
  const isInThread = (/** @type {Piece} */ piece) =>
    placeOf(piece.element) < limit &&
    !(prompt && encloses(prompt, piece.element)) &&
    (list ? encloses(list, piece.element) : encloses(panel, piece.element) && (!echo || isInColumn(piece)));
  const isEarlier = (/** @type {Piece} */ one) => placeOf(one.element) < placeOf(echo?.element) && isInThread(one);
  const earlier = echo ? turn.fresh.filter(isEarlier) : [];
  const newer = limit === Infinity && echo ? newestFirst(earlier, pieces, echo.element) : [];
  const following = [...(turn.after ?? turn.fresh).filter(isInThread), ...newer];
  const own = echo ? shown.slice(placeOf(echo.element), limit) : [];
  const ownInList = () => own.filter((one) => encloses(list ?? panel, one));
  const excess = excessIn(following, own.length > LIMITS.elements ? ownInList() : []);
  if (excess) following.length = 0;
  const candidates = following.filter((piece) => !isIn(piece, pinned.typing) && !isIn(piece, pinned.user_message));
  const accepted = pinned.bot_message ? candidates.filter((piece) => isIn(piece, pinned.bot_message)) : candidates;
  const placed = new Set([...accepted, ...turn.echo]);
  return {
    panel,
    list: list ?? panel,
    isShared,
    excess,
    isEarlier,
    earlierLines: () => (excess || newer.length ? [] : linesOf(earlier, isShared, pinned.bot_message)),
    above: () => pieces.slice(0, pieces.indexOf(echo)).filter(({ element }) => encloses(list ?? panel, element)),
    shown: excess ? [] : panel === scope ? shown : shown.filter((element) => encloses(panel, element)),
    echo: turn.echo,
    hasSpeaker: turn.hasSpeaker,
    isEchoPinned: !pinned.user_message || (echo !== undefined && isIn(echo, pinned.user_message)),
    takenForVisitor: following.some(({ element }) =>
      lineage(element, isShared).some((one) => pinned.user_message?.has(one)),
    ),
    isInList: (/** @type {Element} */ element) => list !== undefined && encloses(list, element),
    isBesideList: (/** @type {Element} */ element) => list !== undefined && !encloses(list, element),
    hasBlankBubble: () => {
      const isNew = new Set(following);
      const others = pieces.filter((piece) => !isNew.has(piece));
      const after = excess ? [] : ownInList().filter((one) => !isShared(one) && !(box && encloses(box, one)));
      const isBubble = (/** @type {Element} */ one) =>
        pinned.bot_message?.has(one) ?? (isPainted(one) && !one.matches(BUTTONS));
      return after.some((one) => isBubble(one) && !others.some((piece) => encloses(one, piece.element)));
    },
    pieces: accepted,
    lines: linesOf(accepted, isShared, pinned.bot_message),
    missed: candidates.filter((piece) => !placed.has(piece)),
    elsewhere: (excess ? [] : turn.fresh).filter((piece) => !placed.has(piece) && encloses(panel, piece.element)),
  };
}

/**
 * In a list that grows at its top, the messages that came after the question, in the order in which they came.
 * @param {Piece[]} above the new text above the question
 * @param {Piece[]} pieces all text
 * @param {Element} echo
 */
function newestFirst(above, pieces, echo) {
  const nearest = above.findLast(({ element }) => !encloses(element, echo));
  if (!nearest) return [];
  const lists = above.map(({ element }) => commonAncestor(element, echo));
  const start = pieces.findIndex(({ element }) => element === echo);
  // Where older text stands above the question too, the list grows at its foot.
  const isNew = new Set(above);
  const holdsOnlyNew = (/** @type {Element} */ list) =>
    pieces.slice(0, start).every((piece) => isNew.has(piece) || !encloses(list, piece.element));
  const list = lists.find(holdsOnlyNew);
  if (!list) return [];
  const rowOf = (/** @type {Piece} */ { element }) => lineage(element, (one) => one === list).at(-1);
  const inList = above.filter((_, index) => lists[index] === list);
  return [...Map.groupBy(inList, rowOf).values()].toReversed().flat();
}

/**
 * The limit that the new text is over, if any, and how it begins.
 * @param {Piece[]} pieces
 * @param {Element[]} elements
 */
function excessIn(pieces, elements) {
  const isLong = pieces.reduce((sum, { gap, text }) => sum + gap.length + text.length, 0) > LIMITS.characters;
  if (!isLong && Math.max(pieces.length, elements.length) <= LIMITS.elements) return null;
  const opening = joined(pieces.slice(0, LIMITS.opening)).slice(0, LIMITS.opening);
  return { limit: isLong ? "characters" : "elements", opening };
}
