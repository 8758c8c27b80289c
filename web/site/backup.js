// All saved work as one file, to keep or to take to another browser. `flank board --work` opens it too.

import { sync, storedFiles } from "./store.js";
import { send } from "./transport.js";

const FORMAT = "flank-board/1";
/** Receipts say which of a tab's changes are in one store, so they mean nothing in another. */
const isWork = (/** @type {string} */ name) => !name.startsWith("receipt/");

const everything = () => sync({ store: null, since: 0, items: {} });

/**
 * @param {ArrayBuffer} bytes
 * @returns {Promise<string>}
 */
function base64(bytes) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes]));
  return new Promise((resolve) => (reader.onload = () => resolve(String(reader.result).split(",")[1])));
}

export async function exportWork() {
  const items = Object.entries((await everything()).items).flatMap(([name, text]) =>
    isWork(name) && text !== null ? [[name, JSON.parse(text)]] : [],
  );
  const files = [];
  for (const { name, bytes } of await storedFiles()) files.push({ name, base64: await base64(bytes) });
  const backup = { format: FORMAT, items: Object.fromEntries(items), files };
  return new Blob([JSON.stringify(backup)], { type: "application/json" });
}

/**
 * Reads all of the file before anything is changed.
 * @param {File} file
 */
async function readBackup(file) {
  try {
    const { format, items, files = [] } = JSON.parse(await file.text());
    if (format !== FORMAT) throw new Error(`its format is ${JSON.stringify(format)}, not ${FORMAT}`);
    if (items?.constructor !== Object) throw new Error("it has no items");
    const toFile = (/** @type {{ name: string, base64: string }} */ { name, base64 }) =>
      new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name);
    const texts = Object.entries(items).map(([name, item]) => [name, JSON.stringify(item)]);
    return {
      texts: texts.filter(([name, text]) => isWork(name) && text !== "null"),
      files: /** @type {File[]} */ (files.map(toFile)),
    };
  } catch (error) {
    throw new Error(`${file.name} is not a file of flank's work: ${/** @type {Error} */ (error).message}`, {
      cause: error,
    });
  }
}

/**
 * Adds the file's work to what is here, and deletes nothing.
 * @param {File} file
 * @param {(count: number) => boolean} mayReplace Asked if the file has other versions of items that are here.
 */
export async function importWork(file, mayReplace) {
  const { texts, files } = await readBackup(file);
  for (let accepted = false; !accepted;) {
    const { store, revision, items } = await everything();
    const fresh = texts.filter(([name]) => !items[name]);
    const differing = texts.filter(([name, text]) => items[name] && items[name] !== text);
    const taken = differing.length > 0 && mayReplace(differing.length) ? [...fresh, ...differing] : fresh;
    ({ accepted } = await sync({ store, since: revision, items: Object.fromEntries(taken) }));
  }
  for (const games of files) {
    await send(`library/add?${new URLSearchParams({ name: games.name })}`, games).catch((error) => {
      // The library refuses a file that it has already.
      if (error.kind !== "bad_request") throw error;
    });
  }
}
