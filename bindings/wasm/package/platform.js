// What a browser provides. The bundlers recognise these uses of `new URL`, and copy the files.

/** @import { Platform } from "./internal.js" */

/** @type {Platform} */
export const browser = {
  files: {
    module: new URL("./flank.wasm", import.meta.url),
    weights: new URL("./weights.pack", import.meta.url),
  },

  fetch: (url) => fetch(url),

  spawn(receive, fail) {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => fail(event.message ?? "its script did not load");
    return { post: (message) => worker.postMessage(message), keepAlive() {}, end: () => worker.terminate() };
  },
};
