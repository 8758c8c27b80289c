// A Web Worker that runs the module.

import { serve } from "./serve.js";

const receive = serve((reply) => postMessage(reply));
addEventListener("message", (event) => receive(event.data));
