// The user's work, as named items that all tabs share. Reading and changing them never waits: a change
// shows at once, and goes to the store as soon as the store answers. `work/` has the rules.

import { showTrouble, tell } from "./alerts.js";
import { onReachable, post } from "./api.js";
import { Unreachable } from "./errors.js";
import { localData, unlessBlocked } from "./storage.js";
import { messageOf } from "./toast.js";
import { OtherStore, Replica } from "./work/replica.js";

/** How often the store is asked for other browsers' changes, in milliseconds. */
const POLL_INTERVAL = 1000;
/** A flank that leaves a request unanswered for this long, in milliseconds, has been suspended. */
const SILENCE = 5000;

export const THIS_TAB = `${Date.now()}-${crypto.randomUUID().slice(0, 8)}`;

/** @type {[string, (name: string) => void][]} */
const watchers = [];
/** Tabs of one browser tell each other when to ask. */
const channel = unlessBlocked(() => new BroadcastChannel("flank-work"));
const replica = new Replica({
  tab: THIS_TAB,
  exchange: (request) => post("work/sync", request),
  storage: localData,
  onNews(names) {
    for (const [prefix, watcher] of watchers)
      for (const name of names) if (name.startsWith(prefix)) watcher(name);
  },
  onConflict: tell,
});
/** @type {unknown} Why the latest exchange failed. */
let trouble = null;
let isDue = false;
let wake = () => {};

export async function loadWork() {
  await replica.sync();
  if (channel) channel.onmessage = hurry;
  onReachable(hurry);
  addEventListener("focus", hurry);
  addEventListener("beforeunload", (event) => replica.isSafe || event.preventDefault());
  keepInStep();
}

export function storeId() {
  return replica.store;
}

export function isStopped() {
  return trouble instanceof Unreachable;
}

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {T} It must not be altered.
 */
export function recall(name, fallback) {
  return replica.get(name) ?? fallback;
}

/**
 * @template T
 * @param {string} prefix
 * @returns {T[]} The items whose names begin with `prefix`.
 */
export function recallAll(prefix) {
  return replica
    .names()
    .flatMap((name) => (name.startsWith(prefix) && replica.get(name) ? [replica.get(name)] : []));
}

/**
 * Replaces an item, unless another tab gets there first. Null deletes it.
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  const seen = JSON.stringify(replica.get(name));
  if (JSON.stringify(value ?? null) !== seen) change({ kind: "keep", name, seen, value: value ?? null });
}

/**
 * Changes some fields of an item, whatever other tabs do to it.
 * @param {string} name
 * @param {Update} fields
 */
export function update(name, fields) {
  change({ ...fields, kind: "update", name });
}

/** @param {Change} made */
export function change(made) {
  replica.change(made);
  showState();
  hurry();
}

/**
 * Calls `watcher` whenever another tab has changed an item whose name begins with `prefix`.
 * @param {string} prefix
 * @param {(name: string) => void} watcher
 */
export function watch(prefix, watcher) {
  watchers.push([prefix, watcher]);
}

function hurry() {
  isDue = true;
  wake();
}

async function keepInStep() {
  for (;;) {
    const isWriting = !replica.isSaved;
    const silence = setTimeout(() => ((trouble = new Unreachable()), showState()), SILENCE);
    isDue = false;
    trouble = await replica.sync().then(
      () => null,
      (error) => error,
    );
    clearTimeout(silence);
    showState();
    if (isWriting && !trouble) channel?.postMessage(null);
    if (trouble || (replica.isSaved && !isDue)) {
      await new Promise((resolve) => {
        wake = () => resolve(null);
        setTimeout(wake, POLL_INTERVAL);
      });
    }
  }
}

function showState() {
  document.body.dataset.saved = String(replica.isSaved);
  const where = replica.isSafe && localData ? "in this browser" : "in this tab, so keep it open";
  if (trouble === null) showTrouble("");
  else if (trouble instanceof Unreachable)
    showTrouble(
      `flank has stopped, and clocks are paused. Changes wait ${where}. Run “flank board” to go on.`,
    );
  else if (trouble instanceof OtherStore)
    showTrouble(`flank now has another work file; reload to open it. Changes wait for their own ${where}.`);
  else showTrouble(`Changes cannot be saved, and wait ${where}: ${messageOf(trouble)}`);
}
