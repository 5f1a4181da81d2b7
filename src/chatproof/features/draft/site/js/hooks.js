// Runs before a page's own scripts: takes away what sends without a request, and notes the work that is under way.

// A timer that is set by timers, again and again, is a clock or a poll.
const MOST_NESTED = 3;
const LONGEST_TIMER_MS = 3000;

export const later = setTimeout.bind(globalThis);
/** The timers that have not run yet, with the time at which each was set. @type {Map<number, number>} */
export const timers = new Map();
/** The calls to a server that have not ended, likewise. @type {Map<object, number>} */
export const calls = new Map();
/** @type {WeakSet<EventTarget>} */
export const withClickListener = new WeakSet();
/** Whether a script would notice that the page is scrolled. */
export const scrolling = { isWatched: false };

/**
 * Puts `instead` in the place of a function. It is given a call of the original, the arguments and `this`.
 * @param {any} owner
 * @param {string} name
 * @param {(original: (...given: any[]) => any, given: any[], self: any) => any} instead
 */
function wrap(owner, name, instead) {
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, given) => instead((...changed) => original.apply(self, changed), given, self),
  });
}

let nesting = 0;
for (const name of ["setTimeout", "setInterval"]) {
  wrap(globalThis, name, (original, [work, delay, ...rest]) => {
    if (typeof work !== "function") return original(work, delay, ...rest);
    const depth = nesting + 1;
    const run = () => {
      nesting = timers.delete(id) ? depth : MOST_NESTED;
      try {
        work.apply(globalThis, rest);
      } finally {
        nesting = 0;
      }
    };
    const id = original(run, delay);
    if (depth <= MOST_NESTED && !(delay > LONGEST_TIMER_MS)) timers.set(id, performance.now());
    return id;
  });
}
for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(globalThis, name, (original, [id]) => {
    timers.delete(id);
    original(id);
  });
}

for (const [owner, name] of /** @type {const} */ ([
  [globalThis, "fetch"],
  [Response.prototype, "json"],
  [Response.prototype, "text"],
])) {
  wrap(owner, name, (original, given) => {
    const call = original(...given);
    calls.set(call, performance.now());
    return call.finally(() => calls.delete(call));
  });
}
wrap(XMLHttpRequest.prototype, "send", (original, given, request) => {
  calls.set(request, performance.now());
  request.addEventListener("loadend", () => calls.delete(request));
  original(...given);
});
wrap(EventTarget.prototype, "addEventListener", (original, given, target) => {
  if (given[0] === "click" && target instanceof Element) withClickListener.add(target);
  scrolling.isWatched ||= ["scroll", "scrollend"].includes(given[0]);
  original(...given);
});
wrap(IntersectionObserver.prototype, "observe", (original, given) => {
  scrolling.isWatched = true;
  original(...given);
});

// The interception sees no socket, whether a page or a worker opens it. These never connect, and never fail.
for (const name of ["WebSocket", "Worker", "SharedWorker"]) {
  const idle = class extends EventTarget {
    static CONNECTING = 0;
    static OPEN = 1;
    static CLOSING = 2;
    static CLOSED = 3;
    readyState = 0;
    port = new MessageChannel().port1;
    send() {}
    close() {}
    postMessage() {}
    terminate() {}
  };
  Reflect.set(globalThis, name, idle);
}
for (const name of ["WebSocketStream", "WebTransport", "RTCPeerConnection", "webkitRTCPeerConnection"]) {
  Reflect.deleteProperty(globalThis, name);
}
// Nor does it see the pages that the browser loads ahead by these rules.
new MutationObserver(() => {
  for (const script of Array.from(document.scripts)) if (/speculationrules/i.test(script.type)) script.remove();
}).observe(document, { childList: true, subtree: true });
wrap(globalThis, "open", () => null);
wrap(globalThis, "print", () => {});
// A form may be sent with GET too.
wrap(HTMLFormElement.prototype, "submit", () => {});
addEventListener("submit", (event) => event.preventDefault(), true);
