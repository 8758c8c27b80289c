// The package's Engine. flank.d.ts documents it.

/** @import * as Public from "./flank.js" */
/** @import { Platform } from "./internal.js" */

import { Files, once } from "./files.js";
import { Game, Position, useRules } from "./game.js";
import { instantiate } from "./instance.js";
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
  return position instanceof Position ? String(position) : position;
}

/** @implements {Public.Engine} */
export class Engine {
  #thread;

  /** @param {Thread} thread */
  constructor(thread) {
    this.#thread = thread;
  }

  /** @param {Public.EngineOptions} options */
  static async create({ weights, book, onProgress, ...setup } = {}) {
    const report = () => onProgress?.(files.progress);
    files.addEventListener("progress", report);
    const loaded = Promise.all([weights ?? files.weights(), files.module(), init()]);
    const [weightsFile, module] = await loaded.finally(() => files.removeEventListener("progress", report));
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
  analyze(position, options) {
    return this.#search("analyze", positionText(position), options);
  }

  /** @type {Public.Engine["solve"]} */
  solve(position, options) {
    return this.#search("solve", positionText(position), options);
  }

  /** @type {Public.Engine["choose"]} */
  choose(position, options) {
    return this.#search("choose", positionText(position), options);
  }

  /** @type {Public.Engine["review"]} */
  review(game, options) {
    return this.#search("review", game instanceof Game ? String(game) : game, options);
  }

  async clear() {
    await this.#thread.ask("clear");
  }

  close() {
    this.#thread.close();
  }

  /**
   * @param {string} name
   * @param {unknown} text
   * @param {{ signal?: AbortSignal, onProgress?: (soFar: any) => void }} options
   */
  #search(name, text, { signal, onProgress, ...options } = {}) {
    return this.#thread.ask(name, { text, options }, { signal, onProgress });
  }
}
