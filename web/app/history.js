// The browser's history. Each tab and each study that the user opens is an entry, so Back returns to the
// one before. Stepping through the moves only rewrites the present entry.

import { fragmentOf } from "./link.js";
import { setPlace } from "./place.js";
import { openedStudy, savedStudy, study } from "./studies.js";
import { storeId } from "./work.js";

/** WebKit refuses more than 100 changes of the address in 10 seconds. In milliseconds. */
const LEAST_INTERVAL = 150;

/** @type {{ view: View, address: string } | null} */
let unwritten = null;
let timer = 0;
let lastPage = "";
/** One action may open both a study and a tab, and still makes a single entry. */
let hasActed = false;
/** How many entries are being brought back. Forward can come before Back has finished. */
let restoring = 0;

for (const type of ["click", "keydown", "paste", "drop", "change"])
  addEventListener(type, () => (hasActed = true), { capture: true });
addEventListener("popstate", () => ([unwritten, hasActed] = [null, false]));

/**
 * What the present entry shows, unless it is new or belongs to another work file.
 * @returns {View | null}
 */
export function entryView() {
  return history.state?.store === storeId() ? history.state : null;
}

/**
 * @param {string} mode
 * @param {boolean} isLink Whether the address names the study's position.
 */
export function recordView(mode, isLink) {
  const { name, data, path } = openedStudy();
  const unsaved = savedStudy(name) ? null : data;
  const view = { store: storeId(), mode, name, unsaved, path, shown: study.path };
  const address = location.pathname + location.search + (isLink ? fragmentOf(study) : "");
  setPlace("view", view);

  const page = `${mode} ${name}`;
  const isOtherPage = page !== lastPage;
  lastPage = page;
  if (restoring > 0) return;
  if (hasActed && isOtherPage) {
    hasActed = false;
    write();
    if (attempt(() => history.pushState(view, "", address))) return;
  }
  unwritten = { view, address };
  // Back drops what is unwritten, so only a step through the moves may wait.
  if (!timer || isOtherPage) write();
}

/**
 * Leaves the present entry as it is while `show` brings back what it holds, step by step.
 * @param {() => Promise<unknown>} show
 */
export async function restoreView(show) {
  restoring++;
  await show().finally(() => restoring--);
}

function write() {
  clearTimeout(timer);
  timer = unwritten ? setTimeout(write, LEAST_INTERVAL) : 0;
  if (unwritten && attempt(() => history.replaceState(unwritten?.view, "", unwritten?.address)))
    unwritten = null;
}

/**
 * Says whether the browser allowed it.
 * @param {() => void} change
 */
function attempt(change) {
  try {
    change();
    return true;
  } catch {
    return false;
  }
}
