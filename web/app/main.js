// The entry point. The other modules read the saved work as they load, so that is fetched first.

import { Unreachable } from "./errors.js";
import { loadLibrary } from "./library.js";
import { messageOf, toast } from "./toast.js";
import { loadWork } from "./work.js";

// Whatever a request fails with is for the user to read.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  // Once the page runs, a banner says that flank has stopped.
  if (!(event.reason instanceof Unreachable && document.body.dataset.ready)) toast(messageOf(event.reason));
});

Promise.all([loadWork(), loadLibrary()]).then(async () => (await import("./start.js")).start());
