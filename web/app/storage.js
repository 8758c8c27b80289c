// The browser's own storage, which the user may have blocked.

export const localData = unlessBlocked(() => localStorage);
export const tabData = unlessBlocked(() => sessionStorage);

/**
 * @template T
 * @param {() => T} use
 * @returns {T | null} Null if site data is blocked, or there is no room for more.
 */
export function unlessBlocked(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
