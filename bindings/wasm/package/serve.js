// The worker's side of a Thread.

/** @import { Call, Reply } from "./internal.js" */

import { FlankError, instantiate } from "./instance.js";
import { isRaised, watch } from "./stop.js";

/**
 * @param {(reply: Reply) => void} post
 * @returns {(message: Call | { module: WebAssembly.Module }) => void} Takes the module, and then one call at a time.
 */
export function serve(post) {
  /** @type {ReturnType<typeof instantiate>} */
  let ready;
  return async (message) => {
    if ("module" in message) return void (ready = instantiate(message.module));
    const { name, body, flag, hasSignal, wantsProgress } = message;
    try {
      const bytes = body instanceof Uint8Array ? body : new Uint8Array(await body.arrayBuffer());
      const ask = await ready;
      // A page's policy may hide the flag, which then looks raised. Only a call with a signal fails for it.
      const mustStop = flag && (hasSignal || !isRaised(flag)) ? watch(flag) : () => false;
      let stopped = false;
      const answer = ask(name, bytes, {
        isStopped: () => (stopped ||= mustStop()),
        onProgress: wantsProgress ? (progress) => post({ progress }) : undefined,
      });
      // A worker that searches makes no garbage, so the collector would leave a file of weights here for good.
      /** @type {{ transfer?: (length: number) => void }} */ (bytes.buffer).transfer?.(0);
      post(stopped ? { error: "the search was stopped", kind: "stopped" } : { answer });
    } catch (error) {
      post(
        error instanceof FlankError
          ? { error: error.message, kind: error.kind }
          : { error: String(error), kind: "failed" },
      );
    }
  };
}
