// Pass messages to the fake backend in Python, which decides everything. A connection is a request or a socket.

/** @typedef {"whole" | "failed" | "dropped"} Close */
/** @typedef {{text?: string, bytes?: string, precedesADrop?: boolean, close?: Close}} Step */
/** @typedef {{connection: number, status: number, contentType: string}} Head */
/** @typedef {{take: (chunk: string | Uint8Array<ArrayBuffer>) => void, close: (how: Close) => void}} Receiver */

const BETWEEN_CHUNKS_MS = 5;
// A stream that fails discards what the page has not read yet.
const BEFORE_A_DROP_MS = 200;

/** @param {{kind: "request" | "connect" | "frame" | "next" | "hang up", [key: string]: unknown}} message */
export const ask = async (message) =>
  JSON.parse(await Reflect.get(globalThis, "__chatproofBackend")(JSON.stringify(message)));

/** @param {number} connection */
export const hangUp = (connection) => void ask({ kind: "hang up", connection });

/** @param {ArrayBuffer} buffer */
export const toBase64 = (buffer) =>
  btoa(Array.from(new Uint8Array(buffer), (one) => String.fromCharCode(one)).join(""));

/** @param {string | Uint8Array<ArrayBuffer>} chunk */
export const asBytes = (chunk) => (typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk);

/**
 * Null for a request that is no question.
 * @param {{method: string, url: string, accept: string | null}} request
 * @param {Request | Response} body
 * @returns {Promise<Head | null>}
 */
export async function headOf({ method, url, accept }, body) {
  return ask({ kind: "request", method, url, accept: accept ?? "", bytes: toBase64(await body.arrayBuffer()) });
}

/**
 * Hand over all that is due.
 * @param {number} connection
 * @param {Receiver} receiver
 */
export async function play(connection, receiver) {
  for (/** @type {Step | null} */ let step; (step = await ask({ kind: "next", connection }));) {
    if (step.close) return receiver.close(step.close);
    receiver.take(step.text ?? Uint8Array.from(atob(step.bytes ?? ""), (one) => one.charCodeAt(0)));
    const pauseMs = step.precedesADrop ? BEFORE_A_DROP_MS : BETWEEN_CHUNKS_MS;
    await new Promise((done) => setTimeout(done, pauseMs));
  }
}
