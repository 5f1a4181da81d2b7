// Replace WebSocket. The fake backend serves a hub's socket alone. Any other socket also goes to its real server, if
// that answers, but without the questions.
import { ask, hangUp, imitate, play, toBase64 } from "./bridge.js";

const RealWebSocket = globalThis.WebSocket;
const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const CLOSES = {
  whole: { code: 1000, wasClean: true },
  failed: { code: 1011, wasClean: true },
  dropped: { code: 1006, wasClean: false },
};

class FakeSocket extends EventTarget {
  readyState = STATES.CONNECTING;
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
    if (this.readyState === STATES.CONNECTING)
      throw new DOMException("Still in CONNECTING state.", "InvalidStateError");
    if (this.readyState !== STATES.OPEN) return;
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
    if (this.readyState >= STATES.CLOSING) return;
    this.readyState = STATES.CLOSING;
    this.#sending = this.#sending.then(() => this.#end({ code, reason, wasClean: true }));
  }

  /** @param {string[]} protocols */
  async #connect(protocols) {
    const { connection, isOwn } = await ask({ kind: "connect", url: this.url });
    this.#connection = connection;
    if (!isOwn) await this.#reachTheServer(protocols).catch(() => {});
    if (this.readyState !== STATES.CONNECTING) return;
    this.protocol = this.#real?.protocol ?? protocols[0] ?? "";
    this.readyState = STATES.OPEN;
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
    if (this.readyState !== STATES.OPEN) return;
    const data = typeof frame === "string" || this.binaryType === "arraybuffer" ? frame : new Blob([frame]);
    this.dispatchEvent(new MessageEvent("message", { data, origin: new URL(this.url).origin }));
  }

  /** @param {CloseEventInit} close */
  #end(close) {
    if (this.readyState === STATES.CLOSED) return;
    this.readyState = STATES.CLOSED;
    this.#real?.close();
    hangUp(this.#connection);
    this.dispatchEvent(new CloseEvent("close", close));
  }
}

imitate(FakeSocket, Object.keys(STATES), ["open", "message", "error", "close"]);
if (RealWebSocket) Object.assign(globalThis, { WebSocket: FakeSocket });
