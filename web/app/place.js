// Where the user is looking. That is not work, so it stays in the browser: a tab has its own place,
// and a new tab begins at the latest.

import { localData, tabData, unlessBlocked } from "./storage.js";
import { storeId } from "./work.js";

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function place(name, fallback) {
  return JSON.parse(tabData?.getItem(keyOf(name)) ?? localData?.getItem(keyOf(name)) ?? "null") ?? fallback;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function setPlace(name, value) {
  for (const storage of [tabData, localData])
    unlessBlocked(() => storage?.setItem(keyOf(name), JSON.stringify(value ?? null)));
}

/** @param {string} name */
function keyOf(name) {
  return `flank-place/${storeId()}/${name}`;
}
