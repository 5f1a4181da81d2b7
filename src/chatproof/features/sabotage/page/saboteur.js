// Break the reply to one question as the widget draws it. Nothing is shared with the reader, which is on trial.

/**
 * @typedef {object} Plan
 * @property {string[]} questions the test's so far; the reply to the last is broken
 * @property {string} name the break's; any but those of a bubble replaces the reply
 * @property {string} text what replaces the reply
 * @property {string[]} spared lines that come with a reply and are no part of it
 * @property {boolean} is_held until strike() is called
 */

const EDITABLE = "input, textarea, [contenteditable]:not([contenteditable=false])";
const NO_QUESTION = "[type=password], [type=checkbox], [type=radio]";
const CONTROL = "button, [role=button]";
const PROSE = "li, li > p, td, th, pre, pre *, h1, h2, h3, h4";
const TIME = /^\W*(\d{1,2}[:.]\d\d(:\d\d)?( ?[ap]\.?m\.?)?|(just )?now)\W*$/i;
const LONGEST_LABEL = 24;
const SAME_GESTURE_MS = 1000;
const CHANGES = { subtree: true, childList: true, characterData: true };

/** @type {WeakMap<Element, ShadowRoot>} closed ones too */
const shadows = new WeakMap();
/** @type {WeakMap<Text, {original: string, written: string}>} */
const tampered = new WeakMap();

const squeezed = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim();
// Without numbers and tokens, which a test may make up anew each time.
const keyOf = (/** @type {string} */ question) => squeezed(question.replace(/\S*\d\S*/g, "0")).slice(0, 60);
const parentOf = (/** @type {Node} */ node) =>
  node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;

/** @param {Node} node */
function ancestorsOf(node) {
  const found = [];
  for (let one = parentOf(node); one; one = parentOf(one)) found.push(one);
  return found;
}

/**
 * @param {Node} node
 * @returns {Generator<Node>}
 */
function* nodesIn(node) {
  yield node;
  if (node instanceof Element && node.matches(`script, style, ${EDITABLE}`)) return;
  const shadow = node instanceof Element && (node.shadowRoot ?? shadows.get(node));
  for (const child of [...(shadow ? shadow.childNodes : []), ...node.childNodes]) yield* nodesIn(child);
}

/** @param {Text} node */
function originalOf(node) {
  const known = tampered.get(node);
  return known?.written === node.data ? known.original : node.data;
}

/** @param {Node} root */
const textsIn = (root) =>
  [...nodesIn(root)].filter((node) => node instanceof Text).filter((one) => originalOf(one).trim());

/**
 * @param {Text} node
 * @param {string} written
 */
function write(node, written) {
  tampered.set(node, { original: originalOf(node), written });
  if (node.data !== written) node.data = written;
}

/** @param {Text} node */
function isVisible(node) {
  const element = ancestorsOf(node).find((one) => getComputedStyle(one).display !== "contents");
  const { position, overflow } = getComputedStyle(element ?? document.body);
  const isForScreenReaders = position === "absolute" && overflow !== "visible" && Number(element?.clientWidth) <= 1;
  return Boolean(element?.checkVisibility()) && !isForScreenReaders;
}

/** @param {Text} node */
const blockOf = (node) => ancestorsOf(node).find((one) => !getComputedStyle(one).display.startsWith("inline"));

/** @param {Text} node */
function isOnAControl({ parentElement: element }) {
  return (
    element !== null &&
    !element.closest("a") &&
    (element.closest(CONTROL) !== null || getComputedStyle(element).cursor === "pointer")
  );
}

/** @param {Text[]} nodes */
function prose(nodes) {
  const blocks = nodes.map(blockOf);
  const gap = (/** @type {number} */ index) =>
    blocks[index] !== blocks[index - 1]
      ? "\n"
      : nodes[index].parentElement?.previousSibling?.nodeValue === " "
        ? " "
        : "";
  return nodes
    .map((node, index) => gap(index) + originalOf(node))
    .join("")
    .trim();
}

/**
 * Only the stretch that differs is changed, so that links and markup around it stay.
 * @param {Text[]} nodes
 * @param {string} wanted
 */
function rewrite(nodes, wanted) {
  const whole = nodes.map(originalOf).join("");
  const [ours, theirs] = [whole, wanted].map((text) => [...text.matchAll(/\S/g)].map(({ index }) => index));
  const most = Math.min(ours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && whole[ours[head]] === wanted[theirs[head]]) head++;
  while (head + tail < most && whole[ours[ours.length - 1 - tail]] === wanted[theirs[theirs.length - 1 - tail]]) tail++;
  // Back to whole words, as two texts may end in the same letter by chance.
  while (head && wanted[theirs[head - 1] + 1]?.trim()) head--;
  while (tail && wanted[theirs[theirs.length - tail] - 1]?.trim()) tail--;
  const stretch = (/** @type {number[]} */ places) => [
    head && places[head - 1] + 1,
    places[places.length - tail] ?? Infinity,
  ];
  const [from, to] = stretch(ours);
  let [start, middle] = [0, wanted.slice(...stretch(theirs))];
  for (const node of nodes) {
    const text = originalOf(node);
    const isThePlace = from < start + text.length || node === nodes.at(-1);
    write(
      node,
      text.slice(0, Math.max(from - start, 0)) + (isThePlace ? middle : "") + text.slice(Math.max(to - start, 0)),
    );
    [start, middle] = [start + text.length, isThePlace ? "" : middle];
  }
}

/** What may be a question, from the moment that it is sent. */
class Turn {
  /**
   * @param {string} question
   * @param {Element} source the field, or the quick reply's place
   */
  constructor(question, source) {
    this.id = Math.random().toString(36);
    this.question = question;
    this.around = new Set(ancestorsOf(source));
    this.startedAt = performance.now();
    this.elementsBefore = new WeakSet(nodesIn(document.body));
    this.textsBefore = new Map(textsIn(document.body).map((node) => [node, originalOf(node)]));
    this.countsBefore = Map.groupBy(this.textsBefore.values(), (text) => text);
    this.isTyped = this.isTarget = this.isStruck = false;
  }

  /** The question's echo, the reply, and the last thing that was said before them. */
  look() {
    const all = textsIn(document.body);
    const fresh = this.#fresh(all);
    const echo = fresh.filter((node) => this.#isEcho(node));
    const panel =
      (echo[0] && ancestorsOf(echo[0]).find((one) => this.around.has(one) && one.querySelector(EDITABLE))) ??
      document.body;
    const isSpeech = (/** @type {Text} */ node) =>
      ancestorsOf(node).includes(panel) && !isOnAControl(node) && !echo.includes(node);
    const reply = this.#withoutLabels(fresh.filter(isSpeech));
    const earlier = all.slice(0, Math.max(all.indexOf(echo[0]), 0)).filter((node) => !fresh.includes(node));
    const previous = earlier.findLast((node) => isSpeech(node) && /\p{L}{2}.*[.!?。！？]/u.test(node.data));
    return { all, echo, reply, previous: previous?.parentElement?.textContent ?? "" };
  }

  /**
   * @param {Plan} plan
   * @param {ReturnType<Turn["look"]>} view
   */
  strike({ name, text, spared }, { all, reply: said }) {
    const isSpared = (/** @type {Text[]} */ nodes) => spared.includes(squeezed(nodes.map(originalOf).join("")));
    const reply = [...Map.groupBy(said, blockOf).values()].filter((nodes) => !isSpared(nodes)).flat();
    const shown = name.startsWith("bubble-") ? [] : reply.filter(isVisible);
    rewrite(shown, text);
    // What was taken for the reply may turn out to be its label.
    for (const node of all) if (tampered.has(node) && !reply.includes(node)) write(node, originalOf(node));
    for (const node of reply) if (!shown.includes(node)) write(node, "");
    if (name === "bubble-removed") {
      const staying = new Set(all.filter((node) => !reply.includes(node) && !isOnAControl(node)).flatMap(ancestorsOf));
      const isItsOwn = (/** @type {Element} */ one) => !this.elementsBefore.has(one) && !staying.has(one);
      for (const node of reply) ancestorsOf(node).findLast(isItsOwn)?.remove();
    }
    this.isStruck ||= reply.length > 0;
  }

  /**
   * By their texts as well, since a widget may draw all of its messages anew.
   * @param {Text[]} all
   */
  #fresh(all) {
    const fresh = new Set(
      [...Map.groupBy(all, originalOf)].flatMap(([text, nodes]) => {
        const surplus = nodes.length - (this.countsBefore.get(text)?.length ?? 0);
        return surplus > 0 ? nodes.filter((node) => this.textsBefore.get(node) !== text).slice(-surplus) : [];
      }),
    );
    return all.filter((node) => fresh.has(node));
  }

  /**
   * A name or a time that comes with a message stays, like the footer.
   * @param {Text[]} said
   */
  #withoutLabels(said) {
    const isShort = (/** @type {string} */ text) => text.length <= LONGEST_LABEL && !/[.!?。！？]$/.test(text.trim());
    const isKnown = (/** @type {string} */ text) => TIME.test(text) || (isShort(text) && this.countsBefore.has(text));
    const blocks = [...Map.groupBy(said, blockOf)].map(([block, nodes]) => ({
      nodes,
      text: nodes.map(originalOf).join(""),
      isProse: Boolean(block?.matches(PROSE)),
    }));
    const unknown = blocks.filter(
      ({ text, isProse }) => !isKnown(text) || (isProse && blocks.length > 1 && !TIME.test(text)),
    );
    const long = unknown.filter(({ text, isProse }) => isProse || !isShort(text));
    const kept = new Set((long.length ? long : unknown).flatMap(({ nodes }) => nodes));
    return said.filter((node) => kept.has(node));
  }

  /** @param {Text} node */
  #isEcho(node) {
    const [text, question] = [squeezed(originalOf(node)), squeezed(this.question)];
    const isALine = this.question.split("\n").some((line) => squeezed(line) === text);
    const isNamed = text.endsWith(`: ${question}`) && text.length <= question.length + LONGEST_LABEL;
    return text === question || isALine || isNamed;
  }
}

/** @param {Plan | null} plan without one, it only tells what it sees */
export function installSaboteur(plan) {
  /** @type {Turn[]} */
  const turns = [];
  /** @type {Turn | null} until its echo shows that it was a question */
  let pending = null;
  /** @type {Element | null} */
  let field = null;
  let lastTold = "";
  const observer = new MutationObserver(onChange);

  /** @param {Turn} turn */
  function isTarget(turn) {
    const key = keyOf(turn.question);
    const planned = plan?.questions.map(keyOf) ?? [];
    const before = turns.filter((one) => keyOf(one.question) === key).length;
    return planned.at(-1) === key && planned.filter((one) => one === key).length === before + 1;
  }

  function onChange() {
    if (pending && (pending.isTarget || pending.look().echo.length)) {
      turns.push(pending);
      pending = null;
    }
    const turn = turns.at(-1);
    if (!turn) return;
    const view = turn.look();
    const text = plan ? "" : prose(view.reply.filter(isVisible));
    if (plan && turn.isTarget && !plan.is_held) turn.strike(plan, view);
    const { id, question, isTarget: is_target, isStruck: is_struck } = turn;
    const news = JSON.stringify({ id, question, text, previous: view.previous, is_target, is_struck }, (_, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    if (news !== lastTold) Reflect.get(globalThis, "__chatproofSabotage")((lastTold = news)).catch(() => {});
  }

  /** @param {Event} event */
  function onGesture(event) {
    if (event instanceof KeyboardEvent && (event.key !== "Enter" || event.shiftKey)) return;
    const [target] = event.composedPath();
    const typed = field instanceof HTMLElement ? String(Reflect.get(field, "value") ?? field.innerText).trim() : "";
    const clicked = target instanceof Element && event instanceof MouseEvent ? target : null;
    const question = typed || clicked?.textContent?.trim();
    const last = pending ?? turns.at(-1);
    const isSameGesture = last && performance.now() - last.startedAt < SAME_GESTURE_MS && pending?.isTyped && !typed;
    const isSentAgain = last && last.question === question && !last.isStruck && !last.look().echo.length;
    const source = typed ? field : clicked;
    if (!question || !source || isSameGesture || isSentAgain || clicked?.closest(EDITABLE)) return;
    pending = new Turn(question, source);
    [pending.isTyped, pending.isTarget] = [Boolean(typed), isTarget(pending)];
  }

  addEventListener(
    "input",
    (event) => {
      const [target] = event.composedPath();
      if (target instanceof Element && target.matches(EDITABLE)) field = target.matches(NO_QUESTION) ? null : target;
    },
    true,
  );
  for (const type of ["keydown", "pointerdown", "click"]) addEventListener(type, onGesture, true);
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attach.call(this, options);
    shadows.set(this, root);
    observer.observe(root, CHANGES);
    return root;
  };
  observer.observe(document, CHANGES);
  Reflect.set(globalThis, Symbol.for("chatproof.strike"), () => {
    if (plan) plan.is_held = false;
    onChange();
  });
}
