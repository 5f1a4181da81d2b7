// How the demo's widget reaches its bot: over SignalR, or over HTTP in a browser that has no WebSockets.

/** @typedef {import("./form.js").Field} Field */
/** @typedef {{text?: string, quickReplies?: string[], replyId?: string, form?: Field[], ticket?: string}} Piece */
/** @typedef {(piece: Piece) => void} Listener */

const HUB = "/hubs/chat";
const END_OF_RECORD = "\x1e";
const [INVOCATION, COMPLETION, PING] = [1, 3, 6];
const PING_EVERY_MS = 15_000;
const POLL_EVERY_MS = 2_000;
const conversation = Math.random().toString(36).slice(2);

/** @type {Promise<WebSocket> | null} */
let connection = null;
/** @type {{listener: Listener, resolve: (value?: unknown) => void, reject: (error: Error) => void} | null} */
let call = null;
let calls = 0;

/**
 * @param {WebSocket} socket
 * @param {object} record
 */
const write = (socket, record) => socket.send(JSON.stringify(record) + END_OF_RECORD);

/** @param {{type?: number, target?: string, arguments?: Piece[], error?: string}} record */
function hear({ type, target, arguments: values, error }) {
  if (type === INVOCATION && target === "ReceiveMessage" && values) call?.listener(values[0]);
  if (type === COMPLETION && error) call?.reject(new Error(error));
  if (type === COMPLETION) call?.resolve();
}

/** @returns {Promise<WebSocket>} */
async function openSocket() {
  const response = await fetch(`${HUB}/negotiate?negotiateVersion=1`, { method: "POST" });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const { connectionToken } = await response.json();
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${HUB}?id=${connectionToken}`);
  let [rest, pinging] = ["", 0];
  return new Promise((resolve, reject) => {
    socket.addEventListener("open", () => {
      write(socket, { protocol: "json", version: 1 });
      pinging = setInterval(() => write(socket, { type: PING }), PING_EVERY_MS);
    });
    socket.addEventListener("message", ({ data }) => {
      const records = (rest + data).split(END_OF_RECORD);
      rest = records.pop() ?? "";
      resolve(socket); // the first record answers the handshake
      for (const record of records) hear(JSON.parse(record));
    });
    socket.addEventListener("close", () => {
      clearInterval(pinging);
      connection = null;
      for (const fail of [reject, call?.reject]) fail?.(new Error("the connection closed"));
    });
  });
}

function connected() {
  connection ??= openSocket().catch((error) => {
    connection = null;
    throw error;
  });
  return connection;
}

/**
 * @param {string} message
 * @param {Listener} listener
 */
async function askTheHub(message, listener) {
  const socket = await connected();
  await new Promise((resolve, reject) => {
    call = { listener, resolve, reject };
    write(socket, { type: INVOCATION, invocationId: String(++calls), target: "SendMessage", arguments: [message] });
  }).finally(() => (call = null));
}

/**
 * @param {string} message
 * @param {Listener} listener
 */
async function askOverHttp(message, listener) {
  const response = await fetch("/api/chat", { method: "POST", body: JSON.stringify({ conversation, message }) });
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) listener(JSON.parse(line));
  }
}

/**
 * @param {string} replyId
 * @param {string | null} feedback
 */
export async function rate(replyId, feedback) {
  const response = await fetch("/api/feedback", { method: "POST", body: JSON.stringify({ replyId, feedback }) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
}

/**
 * Resolves to the words by which a message refers to the file.
 * @param {File} file
 */
export async function upload(file) {
  const response = await fetch(`/api/files?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return `[file ${(await response.json()).id}]`;
}

/**
 * Polls until a person has taken the ticket, and then passes on what they say.
 * @param {string} ticket
 * @param {(text: string) => void} listener
 */
export function awaitPerson(ticket, listener) {
  setTimeout(async () => {
    const answer = await fetch(`/api/tickets/${ticket}`).then((response) => response.json()).catch(() => ({}));
    if (answer.text) listener(answer.text);
    else awaitPerson(ticket, listener);
  }, POLL_EVERY_MS);
}

const hasSockets = () => "WebSocket" in globalThis;

/** Ahead of the first question. If it fails, that question tries again. */
export function connect() {
  if (hasSockets()) connected().catch(() => {});
}

/**
 * Resolves once the reply is whole.
 * @param {string} message
 * @param {Listener} listener
 */
export const askTheBot = (message, listener) => (hasSockets() ? askTheHub : askOverHttp)(message, listener);
