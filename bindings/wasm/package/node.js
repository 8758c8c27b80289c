// The package in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

import { usePlatform } from "./engine.js";
import { browser } from "./platform.js";

export { Engine, init } from "./engine.js";
export { Game, Position } from "./game.js";
export { FlankError } from "./instance.js";

usePlatform({
  files: browser.files,

  fetch: async (url) => new Response(await readFile(url)),

  spawn(receive, fail) {
    // A worker would inherit flags such as --input-type, and refuse to start.
    const worker = new Worker(new URL("./worker-node.js", import.meta.url), { execArgv: [] });
    worker.on("message", receive).on("error", fail);
    return {
      post: (message) => worker.postMessage(message),
      keepAlive: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => worker.terminate(),
    };
  },
});
