// Requests to flank, and whether it is there to answer. Only this module knows the transport.

import { Refusal, Unreachable } from "./errors.js";
import { send } from "./transport.js";

/** How often flank is looked for while it is away or busy, in milliseconds. */
const RETRY_INTERVAL = 1000;

/** @typedef {{ signal?: AbortSignal, onProgress?: (answer: any) => void }} RequestOptions */

let reachable = true;
let probe = 0;
/** @type {Set<(reachable: boolean) => void>} */
const listeners = new Set();

export function isReachable() {
  return reachable;
}

/** @param {(reachable: boolean) => void} listener Called when flank stops, and when it is back. */
export function onReachable(listener) {
  listeners.add(listener);
}

/** @param {boolean} now */
function setReachable(now) {
  if (now === reachable) return;
  reachable = now;
  clearInterval(probe);
  if (!now) probe = setInterval(() => post("game", { position: "start" }).catch(() => {}), RETRY_INTERVAL);
  for (const listener of [...listeners]) listener(now);
}

/**
 * @template T
 * @param {string} route
 * @param {object} request Sent as JSON, unless it is a file.
 * @param {RequestOptions} [options] An abort also ends the request's search.
 * @returns {Promise<T>}
 */
export async function post(route, request = {}, options = {}) {
  const query = request instanceof File ? `?name=${encodeURIComponent(request.name)}` : "";
  try {
    const answer = await send(route + query, request, options);
    setReachable(true);
    return answer;
  } catch (error) {
    if (error instanceof Unreachable || error instanceof Refusal) setReachable(error instanceof Refusal);
    throw error;
  }
}

/**
 * Like `post`, but if flank is away, it waits for its return and asks again.
 * @template T
 * @param {string} route
 * @param {object} request
 * @param {RequestOptions} [options]
 * @returns {Promise<T>}
 */
export async function insist(route, request = {}, options = {}) {
  for (;;) {
    try {
      return await post(route, request, options);
    } catch (error) {
      // A job has stopped if flank was restarted between two of its reports, or this tab was asleep.
      const isLostJob = options.onProgress && error instanceof Refusal && /stopped|busy/.test(error.kind);
      if (isLostJob) await pause(RETRY_INTERVAL);
      else if (error instanceof Unreachable) await flanksReturn();
      else throw error;
      options.signal?.throwIfAborted();
    }
  }
}

/** @returns {Promise<void>} */
function flanksReturn() {
  return new Promise((resolve) => {
    const listener = () => reachable && (listeners.delete(listener), resolve());
    listeners.add(listener);
    listener();
  });
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * A search that reports as it goes, and starts again if flank does. Starting one ends the one before.
 * @template T
 */
export class Job {
  #route;
  #running = new AbortController();

  /** @param {string} route */
  constructor(route) {
    this.#route = route;
  }

  /**
   * @param {object} request
   * @param {(answer: T, state: "running" | "done") => void} show
   */
  async start(request, show) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    const onProgress = (/** @type {T} */ answer) =>
      signal.aborted || (setReachable(true), show(answer, "running"));
    try {
      const answer = await insist(this.#route, request, { signal, onProgress });
      if (!signal.aborted) show(answer, "done");
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  stop() {
    this.#running.abort();
  }
}
