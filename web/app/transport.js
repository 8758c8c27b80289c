// Requests over HTTP, to the `flank board` that serves the page. The static site has its own module in
// place of this one.

import { Refusal, Unreachable } from "./errors.js";

/** Tells this browser tab's jobs from another's. */
const CLIENT = crypto.randomUUID();
/** The least time between two updates from a search, in milliseconds. */
const UPDATE_INTERVAL = 70;
/** How long flank may hold a request for news, in seconds. All of a browser's tabs share six connections. */
const NEWS_WAIT = 0.25;

/**
 * @typedef {object} Progress
 * @property {number} job
 * @property {number} revision
 * @property {"running" | "done" | "stopped"} state
 * @property {unknown} answer
 */

/** @type {Map<string, Promise<unknown>>} A job stops the last of its route, so no start may overtake another. */
const starts = new Map();

/**
 * @param {string} route
 * @param {object} request Sent as JSON, unless it is a file.
 * @param {{ signal?: AbortSignal, onProgress?: (answer: any) => void }} [options] With `onProgress`, it is a job.
 * @returns {Promise<any>}
 */
export function send(route, request, { signal, onProgress } = {}) {
  return onProgress ? follow(route, request, onProgress, signal) : exchange(route, request, signal);
}

/**
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
async function exchange(route, request, signal) {
  const body = request instanceof Blob ? request : JSON.stringify(request);
  let response, answer;
  try {
    response = await fetch(`api/${route}`, { method: "POST", body, signal });
    answer = await response.json();
  } catch {
    signal?.throwIfAborted();
    throw new Unreachable("flank does not answer. Run “flank board” again, and your work will be there.");
  }
  if (!response.ok) throw new Refusal(answer.error, answer.kind);
  return answer;
}

/**
 * @param {string} route
 * @param {object} request
 * @param {(answer: any) => void} onProgress
 * @param {AbortSignal} [signal]
 */
async function follow(route, request, onProgress, signal) {
  const start = () => (signal?.throwIfAborted(), exchange(`${route}?client=${CLIENT}`, request));
  const started = (starts.get(route) ?? Promise.resolve()).then(start, start);
  starts.set(route, started);
  /** @type {Progress} */
  let progress = await started;
  const { job } = progress;
  const stop = () => navigator.sendBeacon(`api/${route}/stop`, JSON.stringify({ job }));
  addEventListener("pagehide", stop);
  try {
    for (let shown = 0; progress.state === "running";) {
      signal?.throwIfAborted();
      const { revision, answer } = progress;
      if (revision > shown) onProgress(answer);
      shown = revision;
      // A hidden tab's timers are so slow that flank would think it had left.
      if (!document.hidden) await new Promise((resolve) => setTimeout(resolve, UPDATE_INTERVAL));
      progress = await exchange(`${route}/next`, { job, revision, wait: NEWS_WAIT });
    }
  } finally {
    removeEventListener("pagehide", stop);
    if (progress.state === "running") stop();
  }
  signal?.throwIfAborted();
  if (progress.state === "stopped") throw new Refusal("The search was stopped.", "stopped");
  return progress.answer;
}
