// One tab's copy of the work: the store's items, with the changes that are still waiting replayed on top.
//
// The store takes a write only if none of its items has changed since the revision that the tab last
// saw. Otherwise the tab takes in the news, replays its changes and tries again. Every write includes
// a receipt, the number of the author's latest change in it. So a change is made exactly once, even if
// the answer is lost or another tab sends it too.

import { applyChange, joinChanges } from "./changes.js";
import { Outbox } from "./outbox.js";

const CHANGES_PER_WRITE = 200;

/** The store that answers is not the one that the work came from. */
export class OtherStore extends Error {}

/**
 * @typedef {object} Surroundings
 * @property {string} tab A name that no other tab has or will have. Older tabs' names sort first.
 * @property {(request: SyncRequest) => Promise<SyncAnswer>} exchange
 * @property {Storage | null} storage
 * @property {(names: string[]) => void} onNews These items may have been changed by another tab.
 * @property {(conflict: string) => void} onConflict
 */

/** @typedef {Numbered & { isInOutbox?: boolean, isSent?: boolean, conflict?: string }} Waiting */

export class Replica {
  /** @type {string | null} */
  store = null;
  #surroundings;
  #outbox = new Outbox(null, "");
  #revision = 0;
  #count = 0;
  /** @type {Map<string, any>} */
  #saved = new Map();
  /** @type {Map<string, any>} The items that the waiting changes alter. */
  #altered = new Map();
  /** @type {Waiting[]} */
  #waiting = [];
  /** Closed tabs may have left changes behind before this one began, and while the store was away. */
  #mayFindChanges = true;

  /** @param {Surroundings} surroundings */
  constructor(surroundings) {
    this.#surroundings = surroundings;
  }

  get isSaved() {
    return this.#waiting.length === 0;
  }

  /** Whether closing the tab now would lose nothing. */
  get isSafe() {
    return this.#waiting.every((entry) => entry.isInOutbox);
  }

  /** @param {string} name */
  get(name) {
    return this.#latest(name, this.#altered);
  }

  /** Deleted items' names may be among them. */
  names() {
    return [...new Set([...this.#saved.keys(), ...this.#altered.keys()])];
  }

  /** @param {Change} given */
  change(given) {
    const { tab } = this.#surroundings;
    // What is replayed here must be what another tab would read from the outbox.
    const change = JSON.parse(JSON.stringify(given));
    this.#altered.set(change.name, applyChange(this.get(change.name), change).item);
    const last = this.#waiting.at(-1);
    const joined = last?.tab === tab && !last.isSent && joinChanges(last.change, change);
    if (last && joined) this.#outbox.remove(this.#waiting.pop() ?? last);
    this.#waiting.push({ tab, number: ++this.#count, change: joined || change });
    // A receipt covers all earlier changes, so none may be left out of the outbox before a later one.
    this.#waiting.every(
      (entry) =>
        (entry.isInOutbox ||= this.#outbox.add({
          tab: entry.tab,
          number: entry.number,
          change: entry.change,
        })),
    );
  }

  /** One exchange with the store. The next must not begin before it has ended. */
  async sync() {
    const batch = this.#waiting.slice(0, CHANGES_PER_WRITE);
    const written = this.#replay(batch);
    for (const entry of batch) {
      entry.isSent = true;
      written.set(`receipt/${entry.tab}`, entry.number);
    }
    const texts = [...written].map(([name, item]) => [name, item === null ? null : JSON.stringify(item)]);
    let answer = await this.#exchange(this.#revision, Object.fromEntries(texts));
    const news = [];
    if (answer.revision < this.#revision) {
      // The store has been restored from a backup.
      answer = { ...(await this.#exchange(0, {})), accepted: false };
      news.push(...this.#saved.keys());
      this.#saved.clear();
    }

    this.#revision = answer.revision;
    for (const [name, text] of Object.entries(answer.items))
      this.#saved.set(name, JSON.parse(text ?? "null"));
    if (answer.accepted) for (const [name, item] of written) this.#saved.set(name, item);
    const found = this.#adoptChanges();
    const settled = this.#waiting.filter(({ tab, number }) => number <= (this.get(`receipt/${tab}`) ?? 0));
    this.#waiting = this.#waiting.filter((entry) => !settled.includes(entry));
    for (const entry of settled) this.#outbox.remove(entry);
    this.#altered = this.#replay(this.#waiting);

    const names = [...news, ...Object.keys(answer.items), ...found.map(({ change }) => change.name)];
    if (names.length > 0) this.#surroundings.onNews([...new Set(names)]);
    for (const { conflict } of settled) if (conflict) this.#surroundings.onConflict(conflict);
  }

  /**
   * @param {number} since
   * @param {SyncRequest["items"]} items
   */
  async #exchange(since, items) {
    try {
      const answer = await this.#surroundings.exchange({ store: this.store, since, items });
      if (this.store === null) this.#outbox = new Outbox(this.#surroundings.storage, answer.store);
      if ((this.store ??= answer.store) !== answer.store) throw new OtherStore();
      return answer;
    } catch (error) {
      this.#mayFindChanges = true;
      throw error;
    }
  }

  /** Takes on the changes that other tabs have left in the outbox. */
  #adoptChanges() {
    if (!this.#mayFindChanges) return [];
    this.#mayFindChanges = false;
    const own = this.#waiting.filter((entry) => entry.tab === this.#surroundings.tab);
    const found = this.#outbox.all().filter((entry) => entry.tab !== this.#surroundings.tab);
    this.#waiting = [...found.map((entry) => ({ ...entry, isInOutbox: true })), ...own];
    return found;
  }

  /**
   * The items that `entries` alter.
   * @param {Waiting[]} entries
   */
  #replay(entries) {
    /** @type {Map<string, any>} */
    const altered = new Map();
    for (const entry of entries) {
      const { item, conflict } = applyChange(this.#latest(entry.change.name, altered), entry.change);
      altered.set(entry.change.name, item);
      entry.conflict = conflict;
    }
    return altered;
  }

  /**
   * @param {string} name
   * @param {Map<string, any>} altered
   */
  #latest(name, altered) {
    return (altered.has(name) ? altered : this.#saved).get(name) ?? null;
  }
}
