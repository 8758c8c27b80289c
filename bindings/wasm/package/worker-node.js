// A thread of Node that runs the module.

import { parentPort } from "node:worker_threads";

import { serve } from "./serve.js";

parentPort?.on(
  "message",
  serve((reply) => parentPort?.postMessage(reply)),
);
