// Replace EventSource, so that the fake backend can answer a question.
import { asBytes, hangUp, headOf, imitate, play } from "./bridge.js";

/** @import {Head} from "./bridge.js" */

const RealEventSource = EventSource;
const [CONNECTING, OPEN, CLOSED] = [0, 1, 2];
// As in Chromium.
const RECONNECT_MS = 3000;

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
