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
      if (typeof data !== "string" || !data.endsWith(END_OF_RECORD)) return send.call(this, data);
      return send.call(this, data.split(END_OF_RECORD).map(withHeader).join(END_OF_RECORD));
    };
  }
  prototype[CURRENT] = traceparent;

  /** @param {string} text one record */
  function withHeader(text) {
    try {
      const record = JSON.parse(text);
      if (!INVOCATIONS.includes(record.type) || !record.target) return text;
      return JSON.stringify({ ...record, headers: { ...record.headers, traceparent: prototype[CURRENT] } });
    } catch {
      return text;
    }
  }
}
