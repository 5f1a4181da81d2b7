// What must be in place before the page's own scripts run. Nothing here changes what the page sends or gets.

/** @import {Limit} from "./limits.js" */

const BATCH_MS = 30;
// A page that is flooded runs no timers.
const LARGEST_BATCH = 100_000;

/** @param {{kind: string, id?: string, url: string, text?: string}} event */
const tell = (event) => void Reflect.get(globalThis, "__chatproofTap")?.(event)?.catch(() => {});

export function installHooks() {
  openShadowRoots();
  tapFetch();
  tapRequests();
  tapEventSources();
  tapSockets();
}

function openShadowRoots() {
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    return attach.call(this, { ...options, mode: "open" });
  };
}

/**
 * Playwright gives a response's body only at its end, and not at all if the page cancels it.
 * @param {string} url
 */
function tap(url) {
  const id = Math.random().toString(36);
  let [text, timer] = ["", 0];
  /** @param {string} kind */
  function flush(kind) {
    clearTimeout(timer);
    tell({ kind, id, url, text: text.slice(0, LIMITS.response + 1).toWellFormed() });
    [text, timer] = ["", 0];
  }
  return {
    write(/** @type {string} */ more) {
      text += more;
      if (text.length > LARGEST_BATCH) flush("chunk");
      else timer ||= setTimeout(() => flush("chunk"), BATCH_MS);
    },
    end: () => flush("end"),
  };
}

/** Listens only as the page reads: reading a clone would keep open a stream that the page cancels. */
function tapFetch() {
  const original = /** @type {() => ReadableStream | null} */ (
    Object.getOwnPropertyDescriptor(Response.prototype, "body")?.get
  );
  const tapped = new WeakMap();
  Object.defineProperty(Response.prototype, "body", {
    get() {
      const body = original.call(this);
      const isStreamedText =
        !this.headers.has("content-length") && /^$|text|json/.test(this.headers.get("content-type") ?? "");
      if (!body || !this.url || !isStreamedText) return body;
      if (!tapped.has(body)) tapped.set(body, passOn(body, tap(this.url)));
      return tapped.get(body);
    },
  });
}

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
        listener.end();
        controller.close();
        return controller.byobRequest?.respond(0);
      }
      listener.write(decoder.decode(value, { stream: true }));
      controller.enqueue(value);
    },
    cancel: (reason) => (reader ?? body).cancel(reason),
  });
}

function tapRequests() {
  const send = XMLHttpRequest.prototype.send;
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
    this.addEventListener("loadend", () => this.removeEventListener("progress", onProgress), { once: true });
    return send.apply(this, given);
  };
}

function tapEventSources() {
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

    /** @param {[string, any, any?]} given */
    addEventListener(...given) {
      super.addEventListener(given[0], this.#onEvent);
      super.addEventListener(...given);
    }
  };
}

/** Playwright tells that a socket closed, but not whether it broke. */
function tapSockets() {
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
