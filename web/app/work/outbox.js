// Changes that the store has not taken yet, kept in the browser so that they outlive their tab.
// Each has a key of its own, so no tab ever overwrites another's.

export class Outbox {
  #storage;
  #prefix;

  /**
   * @param {Storage | null} storage Null if the browser blocks site data.
   * @param {string} store The id of the store that the changes are for.
   */
  constructor(storage, store) {
    this.#storage = storage;
    this.#prefix = `flank-change/${store}/`;
  }

  /**
   * The changes of all tabs, each tab's in order.
   * @returns {Numbered[]}
   */
  all() {
    const storage = this.#storage;
    const keys = Array.from({ length: storage?.length ?? 0 }, (_, index) => storage?.key(index) ?? "");
    return keys
      .filter((key) => key.startsWith(this.#prefix))
      .flatMap((key) => JSON.parse(storage?.getItem(key) ?? "[]"))
      .sort((a, b) => a.tab.localeCompare(b.tab) || a.number - b.number);
  }

  /**
   * Says whether there was room.
   * @param {Numbered} entry
   */
  add(entry) {
    try {
      this.#storage?.setItem(this.#keyOf(entry), JSON.stringify(entry));
      return this.#storage !== null;
    } catch {
      return false;
    }
  }

  /** @param {Numbered} entry */
  remove(entry) {
    this.#storage?.removeItem(this.#keyOf(entry));
  }

  /** @param {Numbered} entry */
  #keyOf({ tab, number }) {
    return `${this.#prefix}${tab}/${number}`;
  }
}
