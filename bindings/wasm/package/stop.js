// A flag that one thread raises and another reads in the middle of a search.
//
// A searching worker receives no messages, and a page has no shared memory unless its host sends special
// headers. But a worker may request a blob: URL synchronously, and the page may revoke that URL at any
// time. So without shared memory, the flag is raised once its URL no longer loads.

/** Such a request takes about a millisecond, so it is made only this often, in milliseconds. */
export const URL_POLL_INTERVAL = 25;

/** @typedef {Int32Array | string} Flag It can be posted to a worker. */

/** @returns {Flag} */
export function newFlag() {
  const canShare = typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
  return canShare ? new Int32Array(new SharedArrayBuffer(4)) : URL.createObjectURL(new Blob([]));
}

/**
 * This also frees the flag.
 * @param {Flag} flag
 */
export function raise(flag) {
  if (typeof flag === "string") URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}

/** @param {Flag} flag */
export function isRaised(flag) {
  if (typeof flag !== "string") return Atomics.load(flag, 0) !== 0;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", flag, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

/**
 * @param {Flag} flag
 * @returns {() => boolean} `isRaised`, cheap enough to call every few microseconds.
 */
export function watch(flag) {
  if (typeof flag !== "string") return () => isRaised(flag);
  let [raised, polled] = [false, performance.now()];
  return () => {
    if (!raised && performance.now() - polled >= URL_POLL_INTERVAL) {
      raised = isRaised(flag);
      polled = performance.now();
    }
    return raised;
  };
}
