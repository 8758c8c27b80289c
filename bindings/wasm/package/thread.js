// An instance of the module in a worker. Requests take turns, in the order in which they are made.

/** @import { Port, Reply, Spawn } from "./internal.js" */

import { FlankError, encode } from "./instance.js";
import { newFlag, raise } from "./stop.js";

const BLOCKED =
  "flank cannot watch its AbortSignal: the Content-Security-Policy must allow connect-src blob:";

/** @typedef {{ signal?: AbortSignal, onProgress?: (soFar: any) => void }} Watchers */

export class Thread {
  /** @type {Port} */
  #port;
  /** @type {(reply: Reply) => void} */
  #receive = () => {};
  /** @type {Promise<unknown>} */
  #lastTurn = Promise.resolve();
  /** Its reason is the error for every request from then on. */
  #closing = new AbortController();

  /**
   * @param {Spawn} spawn
   * @param {WebAssembly.Module} module
   */
  constructor(spawn, module) {
    this.#port = spawn(
      (reply) => this.#receive(reply),
      (cause) => this.close({ error: `flank's worker failed: ${cause}`, kind: "crashed" }),
    );
    this.#port.post({ module });
  }

  get isClosed() {
    return this.#closing.signal.aborted;
  }

  /**
   * After an abort this rejects as soon as the worker has stopped, and is free for the next request.
   * @param {string} name
   * @param {object} request Sent as JSON, unless it is a Blob.
   * @param {Watchers} watchers
   * @returns {Promise<any>}
   */
  ask(name, request = {}, watchers = {}) {
    const { signal } = watchers;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const body = request instanceof Blob ? request : encode(request);
      const leaveQueue = () => reject(signal?.reason);
      signal?.addEventListener("abort", leaveQueue);
      this.#lastTurn = this.#lastTurn.then(() => {
        signal?.removeEventListener("abort", leaveQueue);
        return this.#run(name, body, watchers).then(resolve, reject);
      });
    });
  }

  /** Ends the worker, and fails every request that has no answer yet. */
  close(refused = { error: "the engine is closed", kind: "closed" }) {
    this.#closing.abort(new FlankError(refused));
    this.#receive(refused);
    this.#port.end();
  }

  /**
   * @param {string} name
   * @param {Uint8Array | Blob} body
   * @param {Watchers} watchers
   */
  async #run(name, body, { signal, onProgress }) {
    signal?.throwIfAborted();
    this.#closing.signal.throwIfAborted();
    const flag = (signal || onProgress) && newFlag();
    const stop = () => flag && raise(flag);
    signal?.addEventListener("abort", stop);
    /** @type {unknown[]} What `onProgress` threw. */
    const thrown = [];
    this.#port.keepAlive(true);
    /** @type {Exclude<Reply, { progress: unknown }>} */
    const reply = await new Promise((resolve) => {
      this.#receive = (reply) => {
        if (!("progress" in reply)) return resolve(reply);
        try {
          if (!signal?.aborted && !this.isClosed && thrown.length === 0) onProgress?.(reply.progress);
        } catch (error) {
          thrown.push(error);
          stop();
        }
      };
      this.#port.post({
        name,
        body,
        flag,
        hasSignal: Boolean(signal),
        wantsProgress: onProgress !== undefined,
      });
    });
    this.#port.keepAlive(false);
    signal?.removeEventListener("abort", stop);
    stop();

    if ("kind" in reply && reply.kind === "crashed") this.close(reply);
    if (thrown.length > 0) throw thrown[0];
    signal?.throwIfAborted();
    if ("answer" in reply) return reply.answer;
    // The flag was not raised, so the worker only failed to read it.
    throw new FlankError(reply.kind === "stopped" ? { error: BLOCKED, kind: "failed" } : reply);
  }
}
