// The demo's chat widget.

import { attachedFiles, clearAttached } from "./attach.js";
import { askTheBot, awaitPerson, connect, rate, upload } from "./backend.js";
import { fault } from "./faults.js";
import { createForm } from "./form.js";
import { createThumbs } from "./thumbs.js";

const GREETING = "Hello! I am the Quillmoor assistant. Ask me about our services, past projects or prices.";

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const [launcher, panel, log, typing, form] = ["#chat-launcher", "#chat", "#chat-log", ".typing", "#chat-form"].map(find);
const input = /** @type {HTMLTextAreaElement} */ (find("#chat-input"));
const send = /** @type {HTMLButtonElement} */ (find("#chat-send"));
let isBusy = false;

/**
 * @param {string} tag
 * @param {object} properties
 */
const create = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

/** @param {string} className */
function addToLog(className, textContent = "") {
  const element = create("div", { className, textContent });
  typing.before(element);
  log.scrollTop = log.scrollHeight;
  return element;
}

/**
 * Draw lines, lists and links. Everything else stays text.
 * @param {HTMLElement} bubble
 * @param {string} markdown
 */
function draw(bubble, markdown) {
  bubble.replaceChildren();
  for (const line of markdown.split("\n")) {
    const isItem = line.startsWith("- ");
    if (isItem && bubble.lastElementChild?.localName !== "ul") bubble.append(create("ul"));
    const block = create(isItem ? "li" : "p");
    const parts = line.slice(isItem ? 2 : 0).split(/\[([^\]]+)\]\(((?:https:|mailto:|\/\w)[^)]*)\)/);
    for (let index = 0; index < parts.length; index += 3) {
      block.append(parts[index]);
      if (parts[index + 1]) block.append(create("a", { textContent: parts[index + 1], href: parts[index + 2] }));
    }
    (isItem ? bubble.lastElementChild : bubble)?.append(block);
  }
}

/**
 * @param {string} message
 * @param {File[]} files
 */
async function ask(message, files = []) {
  if (isBusy) return;
  input.focus(); // the button that had the focus is about to be removed or disabled
  for (const offer of log.querySelectorAll(".message button, .message form")) offer.remove();
  addToLog("message user", [message, ...files.map((file) => file.name)].join("\n").trim());
  setBusy(true);
  /** @type {HTMLElement[]} */
  const bubbles = [];
  let [reply, id] = ["", ""];
  try {
    const references = files.length ? await Promise.all(files.map(upload)) : [];
    await askTheBot([message, ...references].join("\n"), ({ text, quickReplies = [], replyId = "", ...more }) => {
      typing.hidden = true;
      id ||= replyId;
      // Each paragraph is a bubble, and only the last one so far can have grown.
      const [paragraphs, first] = [(reply += text ?? "").split("\n\n").filter(Boolean), bubbles.length - 1];
      for (const [index, paragraph] of paragraphs.entries()) {
        if (text && index >= first) draw((bubbles[index] ??= addToLog("message bot")), paragraph);
      }
      for (const label of quickReplies) {
        bubbles.at(-1)?.append(create("button", { className: "plain", textContent: label, onclick: () => ask(label) }));
      }
      if (more.form) bubbles.at(-1)?.append(createForm(more.form, ask));
      if (more.ticket) awaitPerson(more.ticket, (said) => addToLog("message bot", said));
      log.scrollTop = log.scrollHeight;
    });
    bubbles.at(-1)?.after(createThumbs((feedback) => rate(id, feedback)));
    log.scrollTop = log.scrollHeight;
  } catch {
    addToLog("error", "Something went wrong. Please try again.");
  }
  setBusy(false);
}

/** @param {boolean} value */
function setBusy(value) {
  isBusy = value;
  typing.hidden = !value;
  log.ariaBusy = String(value); // so that a screen reader reads the reply once, and not again at each word
  updateSend();
}

function updateSend() {
  send.disabled = isBusy || !(input.value.trim() || attachedFiles().length);
}

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  [panel.hidden, launcher.hidden] = [!isOpen, isOpen];
  if (!log.querySelector(".message")) addToLog("message bot", GREETING);
  if (isOpen) connect();
  (isOpen ? input : launcher).focus();
}

launcher.addEventListener("click", () => setOpen(true));
find("#chat-close").addEventListener("click", () => setOpen(false));
panel.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && fault !== "mouse-only") setOpen(false);
});
input.addEventListener("input", updateSend);
form.addEventListener("change", updateSend);
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  send.click();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [message, files] = [input.value.trim(), attachedFiles()];
  input.value = "";
  clearAttached();
  ask(message, files);
});
