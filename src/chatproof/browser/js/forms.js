// Find the forms that the bot shows in the chat, and read their fields as a visitor does. actions/form.py fills them in.
import { isBlockerField } from "./blockers.js";
import { FILLABLE } from "./chat_area.js";
import { actsInPage, hiddenLabelOf, isDisabled, labelOf, labelsOf, namesOf } from "./controls.js";
import { childrenOf, commonAncestor, descendants, encloses, isShown, lineage, parentOf, rootOf } from "./dom.js";
import { numberOf } from "./registry.js";
import { gist, piecesOf, textOf, valueOf } from "./text.js";
import { WORDS } from "./words.js";

const RADIO = "[type=radio], [role=radio]";
const TICKED = "[type=checkbox], [role=checkbox], [role=switch]";
const LONGEST_CAPTION = 120;
const MOST_CAPTION_WORDS = 4;
const EXAMPLE = /@|\d|^e\.?g\b/i;
/** @type {Record<string, string>} */
const FIELD_KINDS = { email: "email", tel: "phone", number: "number", numeric: "number", date: "date", file: "file" };

/**
 * @typedef {import("./chat_area.js").ChatArea} ChatArea
 * @typedef {{inputs: Element[], label: string, names: string[], options: string[]}} Entry one field, or a group of radio buttons
 */

export class ChatForm {
  /**
   * @param {Element} root
   * @param {Element[]} inputs
   * @param {Element | undefined} submit
   */
  constructor(root, inputs, submit) {
    this.root = root;
    this.inputs = inputs;
    this.submit = submit;
    this.entries = entriesOf(root, inputs);
    this.signature = this.entries.map(({ label }) => label).join();
    this.textsBefore = textsIn(root);
    /** The form may give way to something else, which then stands in one of these. */
    this.place = lineage(root).slice(0, 2);
  }

  /** A form for a rating or a newsletter may come with any reply, and is no part of what the bot says or asks. */
  get isExtra() {
    const isOneOfMany = this.entries.length > 2;
    const names = [namesOf(this.root), this.submit && labelsOf(this.submit), !isOneOfMany && this.entries[0].names];
    return WORDS.extra.test(names.flat().filter(Boolean).join(" , "));
  }

  get isStillFilledIn() {
    return this.isOpen && this.fields().some(({ value }) => value);
  }

  get isOpen() {
    return this.inputs.some((input) => input.isConnected && isOpenField(input));
  }

  /** As FormField has them. */
  fields() {
    return this.entries.map(({ inputs, label, options }) => {
      const marked = [inputs[0], inputs[0].closest("[role=radiogroup]")];
      return {
        label: label.replace(/^[\s*]+|[\s*:：]+$/g, ""),
        kind: kindOfField(inputs[0]),
        options,
        required: label.includes("*") || marked.some((one) => one?.matches("[required], [aria-required=true]")),
        value: heldBy(inputs, options),
      };
    });
  }

  /** The fields, with what Python needs to fill them in. */
  parts() {
    const fields = this.fields().map((field, index) => {
      const { inputs, names } = this.entries[index];
      const targets = inputs.map((input) => numberOf(input.matches(`${RADIO}, ${TICKED}`) ? faceOf(input) : input));
      return { field, names, targets, is_list: inputs[0].localName === "select", is_dropdown: isDropdown(inputs[0]) };
    });
    return { fields, submit: numberOf(this.submit) };
  }

  /**
   * Whether the text is a field's label or an option, and so no part of the message. A sentence beside a field is both.
   * @param {import("./reply_lines.js").Run} run
   */
  isCaption({ text, element }) {
    if (!encloses(this.root, element) || element.matches("textarea")) return false;
    const isLong = text.split(" ").length > MOST_CAPTION_WORDS;
    const captions = this.entries.flatMap(({ label, options }) => (isLong ? options : [label, ...options])).map(gist);
    const isWhole = captions.includes(gist(text)) && !/[.!?。？]$/.test(text);
    return isWhole || /^[*:]$/.test(text) || element.closest("label, legend") !== null;
  }

  /** @param {Element} control */
  hasControl(control) {
    return control === this.submit || this.inputs.some((one) => encloses(control, faceOf(one)));
  }

  /**
   * Whether the element is in the form's message.
   * @param {Element} element
   * @param {Element} list
   */
  hasGivenWayTo(element, list) {
    return this.place.some((one) => encloses(one, element) && !encloses(one, list));
  }

  /** What the browser has against the values, if it checks them. */
  objections() {
    return this.entries.flatMap(({ inputs: [input] }, index) => {
      const { form, validationMessage } = /** @type {HTMLInputElement} */ (input);
      return form && !form.noValidate && validationMessage ? `${this.fields()[index].label}: ${validationMessage}` : [];
    });
  }

  /** What has come up in the form since it was found, and whether the form marks anything as wrong. */
  complaint() {
    if (!this.isOpen) return { text: "", is_marked: false };
    const fresh = textsIn(this.root).filter((text) => !this.textsBefore.includes(text));
    const inside = descendants(this.root);
    // A complaint may still stand from the last try.
    const alerts = inside.filter((one) => one.matches("[role=alert]") && isShown(one)).map(textOf);
    const isInvalid = inside.some((one) => one.matches("[aria-invalid=true]"));
    return { text: (isInvalid && !fresh.length ? alerts : fresh).join(" "), is_marked: isInvalid };
  }
}

/** @param {Element} root */
const textsIn = (root) => piecesOf(root).map(({ text }) => text);

/**
 * The forms that can be filled in, from the oldest to the latest.
 * @param {Element[]} elements where to look, in reading order
 * @param {ChatArea} area
 */
export function formsAmong(elements, area) {
  const fillable = elements.flatMap((one) => (one instanceof HTMLLabelElement ? (one.control ?? []) : one));
  const found = [...new Set(fillable.filter((one) => one.matches(FILLABLE)))];
  const open = found.filter((input) => area.isFromTheBot(input) && isOpenField(input) && !isBlockerField(input));
  let rest = open.filter((outer) => !open.some((inner) => inner !== outer && encloses(outer, inner)));
  /** @type {ChatForm[]} */
  const forms = [];
  for (let last; (last = rest.at(-1));) {
    const { root, submit } = frameOfForm(last, area);
    const inputs = rest.filter((input) => encloses(root, input));
    rest = rest.filter((input) => !inputs.includes(input));
    // A reply may be a draft that can be edited, and a lone switch or a row of stars is no form.
    const isDraft = inputs.every((input) => input.matches("textarea") && valueOf(input));
    const takesEnter = inputs.some(
      (input) => input.matches("input") && !input.matches(`${RADIO}, ${TICKED}, [type=range]`),
    );
    if (!isDraft && (submit || takesEnter)) forms.unshift(new ChatForm(root, inputs, submit));
  }
  return forms;
}

/**
 * What a visitor sees of a field: a box or a radio button is often hidden behind its label.
 * @param {Element} input
 */
function faceOf(input) {
  const labels = input.matches(`${RADIO}, ${TICKED}, [type=file]`) ? labelElementsOf(input) : [];
  // A link in the label could take the click.
  const isLinked = labels.some((label) => label.querySelector("a")) && isShown(input);
  return (!isLinked && labels.find((label) => isShown(label))) || input;
}

/** @param {Element} input */
function isOpenField(input) {
  const isOff = input.matches("[role=combobox]:not(:disabled, [aria-disabled=true])") ? false : isDisabled(input);
  return !isOff && !input.closest("[inert], [aria-hidden=true]") && lineage(faceOf(input)).every((one) => isShown(one));
}

/** @param {Element} input */
const labelElementsOf = (input) => Array.from(/** @type {HTMLInputElement} */ (input).labels ?? []);

/**
 * The smallest element that holds the field and a button to send it, within its message.
 * @param {Element} input the last field
 * @param {ChatArea} area
 */
function frameOfForm(input, area) {
  const around = lineage(input, (one) => area.holdsMoreThanAMessage(one));
  const form = around.find((one) => one.matches("form, [role=form]"));
  const within = form ? around.slice(around.indexOf(form)).slice(0, 2) : around.slice(1, 8);
  for (const root of within) {
    if (!form && holdsOtherForm(root, input)) break;
    const submit = submitIn(root, input);
    if (submit) return { root, submit };
  }
  return { root: form ?? within[0] ?? input, submit: undefined };
}

/**
 * Whether a button that sends other fields comes before this field.
 * @param {Element} outer
 * @param {Element} input
 */
function holdsOtherForm(outer, input) {
  const inside = descendants(outer);
  const before = inside.slice(0, inside.indexOf(input));
  const first = before.findIndex((one) => one.matches(FILLABLE));
  return first >= 0 && before.slice(first).some((one) => mayBeSubmit(one) && textOf(one));
}

/** @param {Element} control */
function mayBeSubmit(control) {
  if (!actsInPage(control) || control.closest(`label, ${FILLABLE}, [role=option], [type=reset]`)) return false;
  const words = labelsOf(control);
  const isOther = [WORDS.close, WORDS.copy, WORDS.back].some((other) => other.test(labelOf(control)));
  const isNamed = /\p{L}/u.test(control.matches("input") ? words : textOf(control)) || WORDS.send.test(words);
  return !isOther && (isNamed || isSubmitOfItsForm(control)) && isShown(control) && !control.querySelector(FILLABLE);
}

/** @param {Element} control */
const isSubmitOfItsForm = (control) =>
  Reflect.get(control, "type") === "submit" && Boolean(Reflect.get(control, "form"));

/**
 * @param {Element} root
 * @param {Element} input the last field, which the button follows
 */
function submitIn(root, input) {
  const inside = descendants(root);
  const buttons = inside.slice(inside.indexOf(input)).filter(mayBeSubmit);
  const says = (/** @type {Element} */ one) =>
    [WORDS.send, WORDS.save, WORDS.continue].some((words) => words.test(labelsOf(one)));
  const own = buttons.filter(isSubmitOfItsForm);
  return own.find(says) ?? own[0] ?? buttons.find(says) ?? buttons[0];
}

/**
 * @param {Element} root
 * @param {Element[]} inputs
 * @returns {Entry[]}
 */
function entriesOf(root, inputs) {
  const groupOf = (/** @type {Element} */ one) =>
    one.matches(RADIO) ? (one.closest("[role=radiogroup]") ?? one.getAttribute("name") ?? root) : one;
  const flow = flowOf(root, inputs);
  const groups = [...Map.groupBy(inputs, groupOf).values()];
  const before = groups.map(([first]) => captionIn(flow.slice(0, flow.indexOf(first)).toReversed()));
  const after = (/** @type {Element} */ one) => captionIn(flow.slice(flow.indexOf(one) + 1));
  const ofBox = (/** @type {Element} */ one) => ownLabelOf(one) || textOf(one) || after(one);
  // Text above the first field alone is a heading.
  const areAllCaptioned = groups.length > 1 && groups.every(([first], index) => before[index] || ownLabelOf(first));
  return groups.map((group, index) => {
    const [first] = group;
    const hint = first.getAttribute("placeholder")?.trim() ?? "";
    const isBeside = !hint || EXAMPLE.test(hint) || areAllCaptioned;
    const own = first.matches(RADIO)
      ? groupLabelOf(group, root)
      : first.matches(TICKED)
        ? ofBox(first)
        : ownLabelOf(first);
    const names = [own, isBeside ? before[index] : "", hint, hiddenLabelOf(first), first.getAttribute("name") ?? ""];
    const options = first.matches(RADIO) ? group.map(ofBox) : listedIn(first);
    const given = names.map((name) => name.replace(/\s+/g, " ").trim()).filter(Boolean);
    return { inputs: group, label: given[0] ?? `field ${index + 1}`, names: given, options };
  });
}

/** @param {Element} input */
const isDropdown = (input) => input.matches("[role=combobox]:not(select, input:read-write)");

/**
 * The options of a list. One that the page draws by itself may have none until it is opened.
 * @param {Element} input
 */
function listedIn(input) {
  if (input instanceof HTMLSelectElement)
    return [...input.options].filter((one) => one.value && !one.disabled).map(({ label }) => label.trim());
  if (!isDropdown(input)) return [];
  const named = rootOf(input).getElementById(
    input.getAttribute("aria-controls") ?? input.getAttribute("aria-owns") ?? "",
  );
  const list = named ?? [input, input.nextElementSibling].find((one) => one?.querySelector("[role=option]"));
  const options = list?.querySelectorAll("[role=option]:not([aria-disabled=true])") ?? [];
  return [...options].map((one) => one.textContent.replace(/\s+/g, " ").trim());
}

/** @param {Element} element */
function ownLabelOf(element) {
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const named = ids.flatMap((id) => rootOf(element).getElementById(id) ?? []).filter((one) => one !== element);
  const [shown, pointedAt] = [labelElementsOf(element), named].map((labels) => labels.map(textOf).join(" ").trim());
  return shown || pointedAt || element.getAttribute("aria-label") || "";
}

/**
 * @param {Element[]} radios
 * @param {Element} root
 */
function groupLabelOf(radios, root) {
  const around = lineage(radios.reduce(commonAncestor), (one) => one === parentOf(root));
  const group = around.find((one) => one.matches("fieldset, [role=radiogroup], [role=group]"));
  const legend = group?.querySelector("legend");
  return legend ? textOf(legend) : group ? ownLabelOf(group) : "";
}

/**
 * The fields and the loose texts between them, in order.
 * @param {Node} node
 * @param {Element[]} inputs
 * @returns {(Element | string)[]}
 */
function flowOf(node, inputs) {
  if (node instanceof Text) return node.data.trim() ? [node.data.trim()] : [];
  if (!(node instanceof Element)) return [];
  if (inputs.includes(node) || node.matches("button, select, textarea")) return [node];
  const inside = isShown(node) ? childrenOf(node).flatMap((child) => flowOf(child, inputs)) : [];
  const isTaken = node instanceof HTMLLabelElement && node.control !== null;
  return isTaken ? inside.filter((part) => part instanceof Element) : inside;
}

/** @param {(Element | string)[]} flow from the field outward */
function captionIn(flow) {
  const end = flow.findIndex((part) => part instanceof Element || gist(part));
  const caption = flow[end];
  if (typeof caption !== "string" || caption.length > LONGEST_CAPTION) return "";
  return caption + (flow.slice(0, end).includes("*") ? " *" : "");
}

/** @param {Element} input */
function kindOfField(input) {
  if (input.matches(TICKED)) return "checkbox";
  if (input.matches(`select, ${RADIO}`) || isDropdown(input)) return "choice";
  if (/^\S+@\S+\.\w+$/.test(input.getAttribute("placeholder") ?? "")) return "email";
  return FIELD_KINDS[input.getAttribute("type") ?? ""] ?? FIELD_KINDS[input.getAttribute("inputmode") ?? ""] ?? "text";
}

/**
 * @param {Element[]} inputs
 * @param {string[]} options
 */
function heldBy(inputs, options) {
  const [first] = inputs;
  const ticked = inputs.findIndex((one) => one.matches(":checked, [aria-checked=true]"));
  if (first.matches(RADIO)) return options[ticked] ?? "";
  if (first.matches(TICKED)) return ticked ? "" : "yes";
  if (first instanceof HTMLSelectElement) return first.value ? (first.selectedOptions[0]?.label.trim() ?? "") : "";
  if (first instanceof HTMLInputElement && first.files) return [...first.files].map(({ name }) => name).join(", ");
  const held = valueOf(first).trim();
  // A closed list says "Select…" until something is chosen.
  return options.length && !options.includes(held) ? "" : held;
}
