// Copy streamed responses to Python, and keep shadow roots open. This runs before the page's own scripts, and changes
// nothing that the page sends or gets.

/// <reference path="./globals.d.ts" />

// Text goes to Python in batches, as each is a round trip. A page that is flooded runs no timers, so size counts too.
const LARGEST_BATCH = 100_000;

/** @param {{kind: string, id?: string, url: string, text?: string, pieces?: number}} event */
const tell = (event) => void Reflect.get(globalThis, "__chatproofTap")?.(event)?.catch(() => {});

/** @type {Set<() => void>} */
const unflushed = new Set();

// For a report: what the screen shows must have been heard.
Object.defineProperty(globalThis, Symbol.for("chatproof.flush"), { value: () => unflushed.forEach((one) => one()) });

const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  return attachShadow.call(this, { ...options, mode: "open" });
};

/**
 * Playwright gives a response's body only at its end, and not at all if the page cancels it.
 * @param {string} url
 */
function tap(url) {
  const id = Math.random().toString(36);
  let [text, pieces, timer, flushedAt] = ["", 0, 0, -Infinity];
  /** @param {"flow" | "pause" | "end"} kind */
  function flush(kind = "flow") {
    if (kind !== "flow") clearTimeout(timer);
    tell({ kind, id, url, pieces, text: text.slice(0, LIMITS.response + 1).toWellFormed() });
    [text, pieces, flushedAt] = ["", 0, performance.now()];
    unflushed.delete(flush);
  }
  return {
    write(/** @type {string} */ more) {
      [text, pieces] = [text + more, pieces + 1];
      unflushed.add(flush);
      clearTimeout(timer);
      timer = setTimeout(() => flush("pause"), BATCHES.pauseMs);
      if (text.length > LARGEST_BATCH || performance.now() - flushedAt > BATCHES.longestMs) flush("flow");
    },
    flush,
  };
}

// For fetch(), listen only as the page reads: reading a clone would keep open a stream that the page cancels.
const getBody = /** @type {() => ReadableStream | null} */ (
  Object.getOwnPropertyDescriptor(Response.prototype, "body")?.get
);
const tapped = new WeakMap();
Object.defineProperty(Response.prototype, "body", {
  get() {
    const body = getBody.call(this);
    const isStreamedText =
      !this.headers.has("content-length") && /^$|text|json/.test(this.headers.get("content-type") ?? "");
    if (!body || !this.url || !isStreamedText) return body;
    if (!tapped.has(body)) tapped.set(body, passOn(body, tap(this.url)));
    return tapped.get(body);
  },
});

/**
 * @param {ReadableStream} body
 * @param {ReturnType<typeof tap>} listener
 */
function passOn(body, listener) {
  const decoder = new TextDecoder();
  /** @type {ReadableStreamDefaultReader | undefined} */
  let reader;
  return new ReadableStream({
    type: "bytes",
    async pull(controller) {
      const { done, value } = await (reader ??= body.getReader()).read();
      if (done) {
        listener.flush("end");
        controller.close();
        return controller.byobRequest?.respond(0);
      }
      listener.write(decoder.decode(value, { stream: true }));
      controller.enqueue(value);
    },
    cancel(reason) {
      listener.flush("pause");
      return (reader ?? body).cancel(reason);
    },
  });
}

const sendRequest = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (...given) {
  /** @type {ReturnType<typeof tap> | undefined} */
  let listener;
  let heard = 0;
  const onProgress = (/** @type {ProgressEvent} */ event) => {
    if (event.lengthComputable || !["", "text"].includes(this.responseType)) return;
    (listener ??= tap(this.responseURL)).write(this.responseText.slice(heard));
    heard = this.responseText.length;
  };
  this.addEventListener("progress", onProgress);
  const onEnd = () => {
    this.removeEventListener("progress", onProgress);
    listener?.flush("pause");
  };
  this.addEventListener("loadend", onEnd, { once: true });
  return sendRequest.apply(this, given);
};

globalThis.EventSource = class extends EventSource {
  #listener = tap(this.url);
  #onEvent = (/** @type {Event} */ event) => {
    if (event instanceof MessageEvent)
      this.#listener.write(`event: ${event.type}\ndata: ${event.data.replaceAll("\n", "\ndata: ")}\n\n`);
  };

  /** @param {ConstructorParameters<typeof EventSource>} given */
  constructor(...given) {
    super(...given);
    super.addEventListener("message", this.#onEvent);
  }

  close() {
    super.close();
    // The page closes it from a listener, and ours may come after that one.
    setTimeout(() => this.#listener.flush("pause"));
  }

  /** @param {[string, any, any?]} given */
  addEventListener(...given) {
    super.addEventListener(given[0], this.#onEvent);
    super.addEventListener(...given);
  }
};

// Playwright tells that a socket closed, but not whether it broke. A test may have taken WebSocket away.
if (globalThis.WebSocket) {
  const send = WebSocket.prototype.send;
  /** @this {WebSocket} @param {CloseEvent} event */
  function onClose(event) {
    if (!event.wasClean || event.code === 1011) tell({ kind: "broken", url: this.url });
  }
  WebSocket.prototype.send = function (data) {
    this.addEventListener("close", onClose);
    return send.call(this, data);
  };
}
