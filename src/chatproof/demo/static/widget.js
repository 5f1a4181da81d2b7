// The demo's chat widget.

const GREETING = "Hello! I am the Quillmoor assistant. Ask me about our services, past projects or prices.";

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const [launcher, panel, log, typing, form] = ["#chat-launcher", "#chat", "#chat-log", ".typing", "#chat-form"].map(find);
const input = /** @type {HTMLTextAreaElement} */ (find("#chat-input"));
const send = /** @type {HTMLButtonElement} */ (find("#chat-send"));
const conversation = Math.random().toString(36).slice(2);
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
    const parts = line.slice(isItem ? 2 : 0).split(/\[([^\]]+)\]\(((?:https|mailto):[^)]+)\)/);
    for (let index = 0; index < parts.length; index += 3) {
      block.append(parts[index]);
      if (parts[index + 1]) block.append(create("a", { textContent: parts[index + 1], href: parts[index + 2] }));
    }
    (isItem ? bubble.lastElementChild : bubble)?.append(block);
  }
}

/** @param {Response} response */
async function* eventsOf(response) {
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** @param {string} message */
async function ask(message) {
  if (isBusy) return;
  for (const button of log.querySelectorAll("button")) button.remove();
  addToLog("message user", message);
  setBusy(true);
  /** @type {{element: HTMLElement, text: string}[]} */
  const bubbles = [];
  try {
    const response = await fetch("/api/chat", { method: "POST", body: JSON.stringify({ conversation, message }) });
    for await (const event of eventsOf(response)) {
      typing.hidden = true;
      if (event.text) {
        const bubble = (bubbles[event.bubble] ??= { element: addToLog("message bot"), text: "" });
        draw(bubble.element, (bubble.text += event.text));
      }
      for (const label of event.quickReplies ?? []) {
        const button = create("button", { className: "plain", textContent: label, onclick: () => ask(label) });
        bubbles.at(-1)?.element.append(button);
      }
      log.scrollTop = log.scrollHeight;
    }
  } catch {
    // Like many widgets, this one leaves a broken-off reply standing as if it were whole.
    if (!bubbles.length) addToLog("error", "Something went wrong. Please try again.");
  }
  setBusy(false);
}

/** @param {boolean} value */
function setBusy(value) {
  isBusy = value;
  typing.hidden = !value;
  updateSend();
}

function updateSend() {
  send.disabled = isBusy || !input.value.trim();
}

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  [panel.hidden, launcher.hidden] = [!isOpen, isOpen];
  if (!log.querySelector(".message")) addToLog("message bot", GREETING);
  (isOpen ? input : launcher).focus();
}

launcher.addEventListener("click", () => setOpen(true));
find("#chat-close").addEventListener("click", () => setOpen(false));
input.addEventListener("input", updateSend);
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  send.click();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const message = input.value.trim();
  input.value = "";
  ask(message);
});
