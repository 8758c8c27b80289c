// The module and the weights. Each is fetched once, however many workers use it.

/** @import { Platform } from "./internal.js" */

import { FlankError } from "./instance.js";

/**
 * Keeps a result, but not a failure, so that a download that broke off can be tried again.
 * @template T
 * @param {() => Promise<T>} make
 * @returns {() => Promise<T>}
 */
export function once(make) {
  /** @type {Promise<T> | undefined} */
  let made;
  return () =>
    (made ??= make().catch((error) => {
      made = undefined;
      throw error;
    }));
}

export class Files extends EventTarget {
  #platform;
  /** How much of the weights has arrived, from 0 to 1. A "progress" event follows each change. */
  progress = 0;

  module = once(() =>
    this.#fetch("module", async (response) => WebAssembly.compile(await response.arrayBuffer())),
  );

  weights = once(() =>
    this.#fetch("weights", (response) =>
      unpack(response, (progress) => {
        this.progress = progress;
        this.dispatchEvent(new Event("progress"));
      }),
    ),
  );

  /** @param {Platform} platform */
  constructor(platform) {
    super();
    this.#platform = platform;
  }

  /**
   * @template T
   * @param {keyof Platform["files"]} name
   * @param {(response: Response) => Promise<T>} read
   */
  async #fetch(name, read) {
    const url = this.#platform.files[name];
    try {
      const response = await this.#platform.fetch(url);
      if (!response.ok) throw new Error(`status ${response.status}`);
      return await read(response);
    } catch (cause) {
      throw new FlankError({ error: `cannot load ${url}: ${cause}`, kind: "unreachable" });
    }
  }
}

/**
 * A .pack file is gzip under a name for which no host adds or strips an encoding of its own.
 * @param {Response} response
 * @param {(share: number) => void} onProgress
 */
async function unpack(response, onProgress) {
  const total = Number(response.headers.get("content-length")) || Infinity;
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      loaded += chunk.length;
      onProgress(Math.min(loaded / total, 0.99));
      stream.enqueue(chunk);
    },
  });
  const unpacked = response.body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  const blob = await new Response(unpacked).blob();
  onProgress(1);
  return blob;
}
