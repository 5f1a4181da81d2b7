// Replace EventSource and WebSocket, so that the fake backend can answer a question.
import { asBytes, ask, hangUp, headOf, play, toBase64 } from "./bridge.js";

/** @import {Head} from "./bridge.js" */

const RealEventSource = EventSource;
// The states of an EventSource, and its wait as in Chromium.
const [CONNECTING, OPEN, CLOSED] = [0, 1, 2];
const RECONNECT_MS = 3000;
const RealWebSocket = globalThis.WebSocket;
const SOCKET_STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const CLOSES = {
  whole: { code: 1000, wasClean: true },
  failed: { code: 1011, wasClean: true },
  dropped: { code: 1006, wasClean: false },
};

class FakeEventSource extends EventTarget {
  #state = CONNECTING;
  /** @type {EventSource | undefined} */
  #real;
  /** @type {Head | null} */
  #head = null;
  #types = new Set(["open", "message", "error"]);

  /**
   * @param {string | URL} url
   * @param {EventSourceInit} [options]
   */
  constructor(url, options) {
    super();
    this.url = new URL(url, document.baseURI).href;
    this.withCredentials = Boolean(options?.withCredentials);
    this.#connect();
  }

  get readyState() {
    return this.#real?.readyState ?? this.#state;
  }

  /** @param {Parameters<EventTarget["addEventListener"]>} given */
  addEventListener(...given) {
    this.#types.add(given[0]);
    this.#real?.addEventListener(given[0], this.#passOn);
    super.addEventListener(...given);
  }

  close() {
    this.#state = CLOSED;
    this.#real?.close();
    if (this.#head) hangUp(this.#head.connection);
  }

  #passOn = (/** @type {Event} */ event) => {
    const { type, data, lastEventId, origin } = /** @type {MessageEvent} */ (event);
    this.dispatchEvent(data === undefined ? new Event(type) : new MessageEvent(type, { data, lastEventId, origin }));
  };

  async #connect() {
    const head = await headOf({ method: "GET", url: this.url, accept: "text/event-stream" }, new Response());
    this.#head = head;
    if (this.#state === CLOSED) return this.close();
    if (!head) {
      this.#real = new RealEventSource(this.url, { withCredentials: this.withCredentials });
      for (const type of this.#types) this.#real.addEventListener(type, this.#passOn);
    } else if (head.status !== 200 || !head.contentType.includes("event-stream")) {
      this.close();
      this.dispatchEvent(new Event("error"));
    } else {
      this.#state = OPEN;
      this.dispatchEvent(new Event("open"));
      await this.#listen(head.connection);
    }
  }

  /** @param {number} connection */
  #listen(connection) {
    const decoder = new TextDecoder();
    let rest = "";
    return play(connection, {
      take: (chunk) => {
        const blocks = (rest + decoder.decode(asBytes(chunk), { stream: true })).split(/\r?\n\r?\n/);
        rest = blocks.pop() ?? "";
        for (const block of blocks) this.#tell(block);
      },
      close: () => {
        if (this.#state === CLOSED) return;
        this.#state = CONNECTING;
        this.dispatchEvent(new Event("error"));
        setTimeout(() => this.#state === CLOSED || this.#connect(), RECONNECT_MS);
      },
    });
  }

  /** @param {string} block */
  #tell(block) {
    const fields = block.split(/\r?\n/).map((line) => /^([^:]*):? ?(.*)/s.exec(line) ?? []);
    const values = (/** @type {string} */ name) => fields.filter((one) => one[1] === name).map((one) => one[2]);
    if (this.#state === CLOSED || !values("data").length) return;
    const content = { data: values("data").join("\n"), lastEventId: values("id").at(-1) };
    const type = values("event").at(-1) || "message";
    this.dispatchEvent(new MessageEvent(type, { ...content, origin: new URL(this.url).origin }));
  }
}

imitate(FakeEventSource, ["CONNECTING", "OPEN", "CLOSED"], ["open", "message", "error"]);
Object.assign(globalThis, { EventSource: FakeEventSource });

/** The fake backend serves a hub alone. Any other socket also goes to its real server, but without the questions. */
class FakeSocket extends EventTarget {
  readyState = SOCKET_STATES.CONNECTING;
  bufferedAmount = 0;
  extensions = "";
  protocol = "";
  /** @type {BinaryType} */
  binaryType = "blob";
  /** @type {WebSocket | undefined} */
  #real;
  #connection = -1;
  // Each keeps its steps in order.
  /** @type {Promise<unknown>} */
  #sending;
  #playing = Promise.resolve();

  /**
   * @param {string | URL} url
   * @param {string | string[]} protocols
   */
  constructor(url, protocols = []) {
    super();
    this.url = new URL(url, document.baseURI).href.replace(/^http/, "ws");
    this.#sending = this.#connect([protocols].flat());
  }

  /** @param {string | Blob | ArrayBuffer | ArrayBufferView<ArrayBuffer>} data */
  send(data) {
    if (this.readyState === SOCKET_STATES.CONNECTING)
      throw new DOMException("Still in CONNECTING state.", "InvalidStateError");
    if (this.readyState !== SOCKET_STATES.OPEN) return;
    const isBinary = data instanceof Blob || data instanceof ArrayBuffer || ArrayBuffer.isView(data);
    const frame = isBinary ? new Blob([data]) : String(data);
    this.#sending = this.#sending.then(async () => {
      const content = typeof frame === "string" ? { text: frame } : { bytes: toBase64(await frame.arrayBuffer()) };
      const passed = await ask({ kind: "frame", connection: this.#connection, isAlone: !this.#real, ...content });
      if (passed) this.#real?.send(passed === true ? frame : passed);
      if (passed !== true) this.#play();
    });
  }

  close(code = 1005, reason = "") {
    if (this.readyState >= SOCKET_STATES.CLOSING) return;
    this.readyState = SOCKET_STATES.CLOSING;
    this.#sending = this.#sending.then(() => this.#end({ code, reason, wasClean: true }));
  }

  /** @param {string[]} protocols */
  async #connect(protocols) {
    const { connection, isOwn } = await ask({ kind: "connect", url: this.url });
    this.#connection = connection;
    if (!isOwn) await this.#reachTheServer(protocols).catch(() => {});
    if (this.readyState !== SOCKET_STATES.CONNECTING) return;
    this.protocol = this.#real?.protocol ?? protocols[0] ?? "";
    this.readyState = SOCKET_STATES.OPEN;
    this.dispatchEvent(new Event("open"));
    this.#play();
  }

  /** @param {string[]} protocols */
  async #reachTheServer(protocols) {
    const real = Object.assign(new RealWebSocket(this.url, protocols), { binaryType: "arraybuffer" });
    await new Promise((resolve, reject) => Object.assign(real, { onopen: resolve, onclose: reject }));
    this.#real = real;
    real.onmessage = ({ data }) => this.#receive(data);
    real.onclose = ({ code, reason, wasClean }) => this.#end({ code, reason, wasClean });
  }

  #play() {
    this.#playing = this.#playing.then(() =>
      play(this.#connection, {
        take: (chunk) => this.#receive(typeof chunk === "string" ? chunk : chunk.buffer),
        close: (how) => this.#end(CLOSES[how]),
      }),
    );
  }

  /** @param {string | ArrayBuffer} frame */
  #receive(frame) {
    if (this.readyState !== SOCKET_STATES.OPEN) return;
    const data = typeof frame === "string" || this.binaryType === "arraybuffer" ? frame : new Blob([frame]);
    this.dispatchEvent(new MessageEvent("message", { data, origin: new URL(this.url).origin }));
  }

  /** @param {CloseEventInit} close */
  #end(close) {
    if (this.readyState === SOCKET_STATES.CLOSED) return;
    this.readyState = SOCKET_STATES.CLOSED;
    this.#real?.close();
    hangUp(this.#connection);
    this.dispatchEvent(new CloseEvent("close", close));
  }
}

imitate(FakeSocket, Object.keys(SOCKET_STATES), ["open", "message", "error", "close"]);
if (RealWebSocket) Object.assign(globalThis, { WebSocket: FakeSocket });

/**
 * Give a class of ours the constants and the on… properties of the browser's own.
 * @param {{prototype: EventTarget}} own
 * @param {string[]} states
 * @param {string[]} events
 */
function imitate(own, states, events) {
  for (const [value, state] of states.entries()) {
    for (const holder of [own, own.prototype]) Object.defineProperty(holder, state, { value });
  }
  for (const type of events) {
    const handlers = new WeakMap();
    Object.defineProperty(own.prototype, `on${type}`, {
      configurable: true,
      get() {
        return handlers.get(this) ?? null;
      },
      set(handler) {
        if (!handlers.has(this))
          this.addEventListener(type, (/** @type {Event} */ event) => handlers.get(this)?.call(this, event));
        handlers.set(this, handler);
      },
    });
  }
}
