// The user's work and files of games, in the browser's IndexedDB. Every tab of the site shares them.

import { once } from "./package/files.js";

const [NAME, VERSION] = ["flank-board", 1];

/**
 * @typedef {{ name: string, text: string | null, revision: number }} Item A deleted item has no text.
 * @typedef {{ id: string, name: string, bytes: ArrayBuffer, added: number }} StoredFile
 */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase | null> | undefined} */
let opened;

/** The database, or null if the browser blocks storage. */
function database() {
  return (opened ??= open().catch(() => null));
}

async function open() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("about").put(crypto.randomUUID(), "store");
    request.result.createObjectStore("items", { keyPath: "name" }).createIndex("revision", "revision");
    request.result.createObjectStore("files", { keyPath: "id" });
  };
  const connection = await result(request);
  // A browser may close the connection of a page that sleeps, and a later release may need it closed.
  connection.onclose = connection.onversionchange = () => (connection.close(), (opened = undefined));
  return connection;
}

/** Asks the browser not to evict the work when it is short of room. */
const protect = once(async () => navigator.storage?.persist?.());

/**
 * Runs `work` in one transaction, and resolves once that is committed.
 * @template T
 * @param {string[]} names
 * @param {IDBTransactionMode} mode
 * @param {(...stores: IDBObjectStore[]) => T | Promise<T>} work
 */
async function transact(names, mode, work) {
  const transaction = (await database())?.transaction(names, mode, { durability: "strict" });
  if (!transaction) throw new Error("this browser blocks storage");
  if (mode === "readwrite") protect().catch(() => {});
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () =>
      reject(new Error(transaction.error?.message || "the browser's storage is full"));
  });
  const [answer] = await Promise.all([
    work(...names.map((name) => transaction.objectStore(name))),
    committed,
  ]);
  return answer;
}

/**
 * Gives the items that have changed since a revision, and writes new ones unless one of them is among those.
 * @param {SyncRequest} request
 * @returns {Promise<SyncAnswer>}
 */
export async function sync(request) {
  const written = Object.entries(request.items);
  // With no storage the board still opens, and says at the first change that it cannot be saved.
  if (written.length === 0 && !(await database()))
    return { store: "", revision: 0, accepted: true, items: {} };

  return transact(["about", "items"], written.length > 0 ? "readwrite" : "readonly", async (about, items) => {
    /** @type {[string, number | undefined, Item[]]} */
    const [store, latest = 0, news] = await Promise.all([
      result(about.get("store")),
      result(about.get("revision")),
      result(items.index("revision").getAll(IDBKeyRange.lowerBound(request.since, true))),
    ]);
    const isInStep = request.store === store && request.since <= latest;
    const accepted = isInStep && !news.some(({ name }) => Object.hasOwn(request.items, name));
    const revision = accepted && written.length > 0 ? latest + 1 : latest;
    if (revision > latest) {
      for (const [name, text] of written) items.put({ name, text, revision });
      about.put(revision, "revision");
    }
    return {
      store,
      revision,
      accepted,
      items: Object.fromEntries(news.map(({ name, text }) => [name, text])),
    };
  });
}

/** @returns {Promise<StoredFile[]>} Oldest first. */
export async function storedFiles() {
  if (!(await database())) return [];
  const files = await transact(["files"], "readonly", (files) => result(files.getAll()));
  return files.sort((a, b) => a.added - b.added);
}

/** @param {(files: IDBObjectStore) => unknown} change */
export function changeFiles(change) {
  return transact(["files"], "readwrite", change);
}
