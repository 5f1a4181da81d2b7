// Tell what belongs to the chat from the rest of the page, where no question on the screen shows it.
import { composerBox, knownMessageList, noteMessageList, promptOf, transcriptAbove, TYPED_INTO } from "./composer.js";
import { commonAncestor, encloses, layerOf, lineage, parentOf, queryAll } from "./dom.js";

export const FILLABLE = `input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea,
  [role=radio], [role=checkbox], [role=switch], [role=combobox]`;
// Files that wait to be sent are shown this close to the composer.
const STAGING_PX = 120;

/** @type {Set<Element> | undefined} the fields that were there before the conversation */
let fieldsOfThePage;

/** @param {Element} field */
const faceOfField = (field) => [promptOf(field), field.getAttribute("type"), field.classList[0]].join();

export class ChatArea {
  /**
   * @param {Element} field the composer
   * @param {Element | null} panel where a turn has found the conversation
   */
  constructor(field, panel) {
    this.field = field;
    /** @type {Element | undefined} where the visitor's last question stands */
    this.echo = undefined;
    const holdsMessages = (/** @type {Element} */ one) => one.clientHeight > field.clientHeight + 200;
    if (!this.list) noteMessageList(transcriptAbove(field, []), field);
    const { list } = this;
    const around = list && (field.isConnected ? commonAncestor(list, field) : list);
    this.panel = panel ?? around ?? layerOf(field) ?? lineage(field).find(holdsMessages) ?? document.body;
    fieldsOfThePage ??= new Set(queryAll(FILLABLE));
  }

  get list() {
    return knownMessageList();
  }

  /**
   * Among the messages, as against in the composer or beside the chat.
   * @param {Element} element
   */
  isInConversation(element) {
    if (this.list) return encloses(this.list, element);
    const distance = this.field.getBoundingClientRect().top - element.getBoundingClientRect().bottom;
    const isInComposer = encloses(composerBox(this.field), element) || Math.abs(distance) < STAGING_PX;
    return this.isInColumn(element) && !isInComposer;
  }

  /**
   * How many pictures the messages have.
   * @param {Element[]} shown
   */
  picturesAmong(shown) {
    return shown.filter((one) => one.matches("img, svg, canvas") && this.isInConversation(one)).length;
  }

  /**
   * A field that the bot has put into the chat. Any other must never be filled in.
   * @param {Element} input
   */
  isFromTheBot(input) {
    // Some widgets draw a new composer for each question.
    const isTwin =
      input.localName === this.field.localName &&
      input.matches(TYPED_INTO) &&
      faceOfField(input) === faceOfField(this.field);
    if (isTwin || encloses(this.field, input)) return false;
    if (this.list && encloses(this.list, input)) return true;
    const isApart =
      this.list !== null && this.panel === document.body && this.panel.clientWidth > 2 * this.list.clientWidth;
    return !isApart && !fieldsOfThePage?.has(input) && this.isInColumn(input) && !this.#isBeyondTheChat(input);
  }

  /**
   * Above the messages or below the composer, where a page may load a form of its own at any time.
   * @param {Element} input
   */
  #isBeyondTheChat(input) {
    const own = (input.getClientRects().length ? input : (parentOf(input) ?? input)).getBoundingClientRect();
    const isAbove = this.list !== null && own.bottom <= this.list.getBoundingClientRect().top;
    const isBelow = this.field.checkVisibility() && own.top >= this.field.getBoundingClientRect().bottom;
    return !layerOf(this.field) && window === window.top && (isAbove || isBelow);
  }

  /** @param {Element} element */
  holdsMoreThanAMessage(element) {
    return [this.list, this.panel, this.field, this.echo].some((one) => one && encloses(element, one));
  }

  /**
   * In the panel, and above or below the composer.
   * @param {Element} element
   */
  isInColumn(element) {
    if (!encloses(this.panel, element) || layerOf(element) !== layerOf(this.list ?? this.field)) return false;
    const column = (this.list ?? composerBox(this.field)).getBoundingClientRect();
    const own = lineage(element)
      .find((one) => one.clientWidth)
      ?.getBoundingClientRect();
    return !column.width || (own !== undefined && own.right > column.left && own.left < column.right);
  }
}
