// Replace fetch() and XMLHttpRequest, so that the fake backend can answer a question.
import { asBytes, hangUp, headOf, play } from "./bridge.js";

/** @import {Head} from "./bridge.js" */

const realFetch = fetch;

globalThis.fetch = async (input, options) => {
  const request = new Request(input, options);
  const { method, url, signal } = request;
  const head = await headOf({ method, url, accept: request.headers.get("accept") }, request.clone());
  if (!head) return realFetch(request);
  let isOver = false;
  const giveUp = () => [(isOver = true), hangUp(head.connection)];
  if (signal.aborted) giveUp();
  signal.throwIfAborted();
  const body = new ReadableStream({
    start(controller) {
      // The page's own signal: the request's copy of it may be collected as garbage.
      (options?.signal ?? signal).addEventListener("abort", () => [giveUp(), controller.error(signal.reason)]);
      play(head.connection, {
        take: (chunk) => isOver || controller.enqueue(asBytes(chunk)),
        close: (how) =>
          isOver || (how === "whole" ? controller.close() : controller.error(new TypeError("network error"))),
      });
    },
    cancel: () => void giveUp(),
  });
  const response = new Response(body, { status: head.status, headers: { "content-type": head.contentType } });
  return Object.defineProperty(response, "url", { value: url });
};

globalThis.XMLHttpRequest = class extends XMLHttpRequest {
  #request = { method: "", url: "", accept: /** @type {string | null} */ (null), isAsync: true, isSent: false };
  /** @type {Head | null} */
  #head = null;
  #state = 0;
  #hasFailed = false;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #chunks = [];
  #text = "";

  /** @param {[string, string | URL, boolean?, (string | null)?, (string | null)?]} given */
  open(...given) {
    if (this.#head) hangUp(this.#head.connection);
    [this.#head, this.#hasFailed, this.#chunks, this.#text] = [null, false, [], ""];
    Reflect.apply(super.open, this, given);
    const [method, url] = [given[0].toUpperCase(), new URL(given[1], document.baseURI).href];
    this.#request = { method, url, accept: null, isAsync: given[2] !== false, isSent: false };
  }

  /** @param {[string, string]} header */
  setRequestHeader(...header) {
    if (header[0].toLowerCase() === "accept") this.#request.accept = header[1];
    super.setRequestHeader(...header);
  }

  /** @param {Document | XMLHttpRequestBodyInit | null} [body] */
  send(body) {
    const request = this.#request;
    if (!request.isAsync || !request.url || body instanceof Document) return super.send(body);
    request.isSent = true;
    headOf(request, new Response(body)).then((head) => {
      const isWanted = request === this.#request && request.isSent;
      request.isSent = false;
      if (isWanted && head) this.#respond(head);
      else if (isWanted) super.send(body);
      else if (head) hangUp(head.connection);
    });
  }

  abort() {
    if (this.#head && this.#state !== this.DONE) {
      hangUp(this.#head.connection);
      this.#end("abort");
    } else if (this.#request.isSent) {
      this.#request.isSent = false;
      for (const type of ["abort", "loadend"]) this.dispatchEvent(new ProgressEvent(type));
    } else super.abort();
  }

  /** @param {Head} head */
  #respond(head) {
    const decoder = new TextDecoder();
    const isOpen = () => this.#head === head && this.#state !== this.DONE;
    this.#head = head;
    this.dispatchEvent(new ProgressEvent("loadstart"));
    this.#enter(this.HEADERS_RECEIVED);
    play(head.connection, {
      take: (chunk) => {
        if (!isOpen()) return;
        this.#chunks.push(asBytes(chunk));
        this.#text += decoder.decode(asBytes(chunk), { stream: true });
        this.#enter(this.LOADING, "progress");
      },
      close: (how) => isOpen() && this.#end(how === "whole" ? "load" : "error"),
    });
  }

  /** @param {"load" | "error" | "abort"} type */
  #end(type) {
    if (type !== "load") [this.#hasFailed, this.#chunks, this.#text] = [true, [], ""];
    this.#enter(this.DONE, type, "loadend");
  }

  /**
   * @param {number} state
   * @param {string[]} events
   */
  #enter(state, ...events) {
    this.#state = state;
    this.dispatchEvent(new Event("readystatechange"));
    const loaded = this.#chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    for (const type of events) this.dispatchEvent(new ProgressEvent(type, { loaded }));
  }

  get readyState() {
    return this.#head ? this.#state : super.readyState;
  }

  get status() {
    return this.#hasFailed ? 0 : (this.#head?.status ?? super.status);
  }

  get responseURL() {
    return this.#head ? this.#request.url : super.responseURL;
  }

  get responseText() {
    return this.#head ? this.#text : super.responseText;
  }

  get response() {
    if (!this.#head) return super.response;
    if (["", "text"].includes(this.responseType)) return this.#text;
    if (this.#state !== this.DONE || this.#hasFailed) return null;
    if (this.responseType === "blob") return new Blob(this.#chunks, { type: this.#head.contentType });
    if (this.responseType === "arraybuffer") return Uint8Array.from(this.#chunks.flatMap((one) => [...one])).buffer;
    try {
      return JSON.parse(this.#text);
    } catch {
      return null;
    }
  }

  /** @param {string} name */
  getResponseHeader(name) {
    if (!this.#head) return super.getResponseHeader(name);
    return name.toLowerCase() === "content-type" ? this.#head.contentType : null;
  }

  getAllResponseHeaders() {
    return this.#head ? `content-type: ${this.#head.contentType}\r\n` : super.getAllResponseHeaders();
  }
};
