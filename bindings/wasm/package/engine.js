// The package's Engine. flank.d.ts documents it.

/** @import * as Public from "./flank.js" */
/** @import { Platform } from "./internal.js" */

import { Files, once } from "./files.js";
import { Game, Position, useRules } from "./game.js";
import { check, instantiate } from "./instance.js";
import { Thread } from "./thread.js";

const DEFAULT_HASH_MB = 64;

/** @type {Platform} */
let platform;
/** @type {Files} */
let files;

/** @param {Platform} chosen */
export function usePlatform(chosen) {
  [platform, files] = [chosen, new Files(chosen)];
}

export const init = once(async () => useRules(await instantiate(await files.module())));

/** @param {Public.Subject} subject */
function positionText(subject) {
  const position = subject instanceof Game ? subject.position : subject;
  check(
    typeof position === "string" || position instanceof Position,
    "position",
    "a Position, a Game or a string",
  );
  return String(position);
}

/**
 * The module checks the other options.
 * @template {{ signal?: unknown, onProgress?: unknown }} T
 * @param {T} options
 */
function checked(options) {
  check(Object.prototype.toString.call(options) === "[object Object]", "options", "an object");
  const { signal, onProgress } = options;
  check(signal === undefined || signal instanceof AbortSignal, "options.signal", "an AbortSignal");
  check(onProgress === undefined || typeof onProgress === "function", "options.onProgress", "a function");
  return options;
}

/** @implements {Public.Engine} */
export class Engine {
  #thread;

  /** @param {Thread} thread */
  constructor(thread) {
    this.#thread = thread;
  }

  /** @param {Public.EngineOptions} options */
  static async create(options = {}) {
    const { weights, book, onProgress, ...setup } = checked(options);
    let report = () => {};
    /** @type {Promise<never>} */
    const thrown = new Promise((_, reject) => {
      report = () => {
        try {
          onProgress?.(files.progress);
        } catch (error) {
          reject(error);
        }
      };
    });
    files.addEventListener("progress", report);
    const loaded = Promise.all([weights ?? files.weights(), files.module(), init()]);
    const [weightsFile, module] = await Promise.race([loaded, thrown]).finally(() =>
      files.removeEventListener("progress", report),
    );
    const thread = new Thread(platform.spawn, module);
    try {
      if (book === false) await thread.ask("no-book");
      else if (book) await thread.ask("book", new Blob([book]));
      await thread.ask("weights", new Blob([weightsFile]));
      await thread.ask("start", { ...setup, hashMb: setup.hashMb ?? DEFAULT_HASH_MB });
    } catch (error) {
      thread.close();
      throw error;
    }
    return new Engine(thread);
  }

  /** @type {Public.Engine["analyze"]} */
  async analyze(position, options) {
    return this.#search("analyze", positionText(position), options);
  }

  /** @type {Public.Engine["solve"]} */
  async solve(position, options) {
    return this.#search("solve", positionText(position), options);
  }

  /** @type {Public.Engine["choose"]} */
  async choose(position, options) {
    return this.#search("choose", positionText(position), options);
  }

  /** @type {Public.Engine["review"]} */
  async review(game, options) {
    check(typeof game === "string" || game instanceof Game, "game", "a Game or a string");
    return this.#search("review", String(game), options);
  }

  async clear() {
    await this.#thread.ask("clear");
  }

  close() {
    this.#thread.close();
  }

  /**
   * @param {string} name
   * @param {string} text
   * @param {{ signal?: AbortSignal, onProgress?: (soFar: any) => void }} given
   */
  #search(name, text, given = {}) {
    const { signal, onProgress, ...options } = checked(given);
    return this.#thread.ask(name, { text, options }, { signal, onProgress });
  }
}
