// Wraps a pi extension, and adds up the time that it holds the main thread in each turn of the event loop.
import { createHook } from "node:async_hooks";

class Stopwatch {
  /** For each turn since the last report, the milliseconds that were the extension's. */
  turns = [];
  /** The promises and native callbacks that the extension's code has set up. */
  #owned = new Set();
  #depth = 0;
  #began = 0;
  #turnMs;

  constructor() {
    createHook({
      init: (id) => this.#depth > 0 && this.#owned.add(id),
      before: (id) => this.#owned.has(id) && this.#enter(),
      after: (id) => this.#owned.has(id) && this.#leave(),
    }).enable();
  }

  wrap(work) {
    return (...args) => {
      this.#enter();
      try {
        return work(...args);
      } finally {
        this.#leave();
      }
    };
  }

  #enter() {
    if (this.#depth++ === 0) this.#began = performance.now();
  }

  #leave() {
    if (--this.#depth > 0) return;
    const ms = performance.now() - this.#began;
    if (this.#turnMs === undefined) setImmediate(() => this.endTurn());
    this.#turnMs = (this.#turnMs ?? 0) + ms;
  }

  endTurn() {
    if (this.#turnMs !== undefined) this.turns.push(this.#turnMs);
    this.#turnMs = undefined;
  }
}

/** pi may evaluate this module again for each session. */
const SHARED = Symbol.for("benchmark stopwatch");

/** `/turns` reports, as a notice, the load's times and the turns since the last `/turns`. */
export const withStopwatch = (importExtension) => async (pi) => {
  const began = performance.now();
  const { default: extension } = await importExtension();
  const importMs = performance.now() - began;

  globalThis[SHARED] ??= new Stopwatch();
  const stopwatch = globalThis[SHARED];
  let sessionStartMs;
  const timedToItsEnd =
    (handler) =>
    async (...args) => {
      const started = performance.now();
      await stopwatch.wrap(handler)(...args);
      sessionStartMs = performance.now() - started;
    };
  stopwatch.wrap(extension)({
    ...pi,
    on: (event, handler) =>
      pi.on(event, (event === "session_start" ? timedToItsEnd : stopwatch.wrap.bind(stopwatch))(handler)),
    registerTool: (tool) => pi.registerTool({ ...tool, execute: stopwatch.wrap(tool.execute) }),
  });
  stopwatch.endTurn();
  const loadMs = stopwatch.turns.pop();

  pi.registerCommand("turns", {
    handler: (_line, ctx) =>
      ctx.ui.notify(JSON.stringify({ importMs, loadMs, sessionStartMs, turns: stopwatch.turns.splice(0) })),
  });
};
