// Replace fetch(), so that the fake backend can answer a question.
import { asBytes, hangUp, headOf, play } from "./bridge.js";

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
