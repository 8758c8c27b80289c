// The site's workers: one that never searches, one that does, and others only while searches overlap. Each
// one that searches has its own copy of the weights, so they are what the site's memory goes on.

/** @import { Watchers } from "./package/thread.js" */

import { Files, once } from "./package/files.js";
import { browser } from "./package/platform.js";
import { Thread } from "./package/thread.js";

/** Small, for a phone's sake: a table of this size fits in the memory that the file of weights has left. */
const HASH_MB = 11;
/** How long a failed download waits for its next try, in milliseconds. */
const RETRY_INTERVAL = 2000;

export const files = new Files(browser);

/** The weights. The board works without them, so a search waits for as long as they take. */
export const weights = (async () => {
  for (;;) {
    try {
      // The board needs the module, so that has the line to itself first.
      await files.module();
      return await files.weights();
    } catch {
      files.dispatchEvent(new Event("error"));
      await new Promise((resolve) => setTimeout(resolve, RETRY_INTERVAL));
    }
  }
})();

/** @param {boolean} searches */
async function startWorker(searches) {
  const thread = new Thread(browser.spawn, await files.module());
  if (searches) {
    await thread.ask("weights", await weights);
    await thread.ask("start", { hashMb: HASH_MB });
  }
  return thread;
}

/** A worker that is started on demand, and again after it has been closed or has crashed. */
class Lane {
  #searches;
  /** @type {() => Promise<Thread>} */
  #thread = once(() => startWorker(this.#searches));
  /** @type {Set<Watchers>} One for each request that has no answer yet. */
  #requests = new Set();
  #closesWhenIdle;

  constructor({ searches = true, closesWhenIdle = false } = {}) {
    this.#searches = searches;
    this.#closesWhenIdle = closesWhenIdle;
  }

  /** Whether a request would wait for no more than a stop. */
  get isFree() {
    return [...this.#requests].every(({ signal }) => signal?.aborted);
  }

  /**
   * @param {string} route
   * @param {object} request
   * @param {Watchers} [given]
   */
  async ask(route, request, given) {
    const watchers = { ...given };
    this.#requests.add(watchers);
    const started = this.#thread;
    /** @type {Thread | undefined} */
    let thread;
    try {
      thread = await started();
      return await thread.ask(`board/${route}`, request, watchers);
    } finally {
      this.#requests.delete(watchers);
      if (this.#requests.size === 0 && this.#closesWhenIdle) thread?.close();
      if (thread?.isClosed && started === this.#thread)
        this.#thread = once(() => startWorker(this.#searches));
    }
  }
}

const quick = new Lane({ searches: false });
const main = new Lane();
const spare = new Lane({ closesWhenIdle: true });
/** A review starts from an empty table, so its worker has nothing worth the memory. */
const review = new Lane({ closesWhenIdle: true });

/** @type {Lane["ask"]} Refuses as "busy" if the request needs an engine. */
export const answer = (route, request, watchers) => quick.ask(route, request, watchers);

/** @type {Lane["ask"]} */
export function search(route, request, watchers) {
  const lane = route === "review" ? review : main.isFree ? main : spare;
  return lane.ask(route, request, watchers);
}
