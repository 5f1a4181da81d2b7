// Put the turn's traceparent into each SignalR invocation, where the hub protocol has a place for it.

const END_OF_RECORD = "\x1e";
const INVOCATIONS = [1, 4];
const CURRENT = Symbol.for("chatproof.traceparent");

/** @param {string} traceparent */
export function propagate(traceparent) {
  const prototype = /** @type {any} */ (globalThis.WebSocket)?.prototype;
  if (!prototype) return;
  if (!(CURRENT in prototype)) {
    const send = prototype.send;
    prototype.send = function (/** @type {unknown} */ data) {
      return send.call(this, typeof data === "string" ? withHeader(data, prototype[CURRENT]) : data);
    };
  }
  prototype[CURRENT] = traceparent;
}

/**
 * @param {string} frame
 * @param {string} traceparent
 */
function withHeader(frame, traceparent) {
  if (!frame.endsWith(END_OF_RECORD)) return frame;
  const records = frame.split(END_OF_RECORD).map((text) => {
    try {
      const record = JSON.parse(text);
      if (!INVOCATIONS.includes(record.type) || !record.target) return text;
      return JSON.stringify({ ...record, headers: { ...record.headers, traceparent } });
    } catch {
      return text;
    }
  });
  return records.join(END_OF_RECORD);
}
