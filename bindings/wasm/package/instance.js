// One instance of the WebAssembly module, called directly. src/host.rs is the other side.

/** @import { Refused } from "./internal.js" */

const [ANSWER, REFUSAL, PROGRESS, PANIC] = [0, 1, 2, 3];

export class FlankError extends Error {
  name = "FlankError";

  /** @param {Refused} refused */
  constructor({ error, kind }) {
    super(error);
    this.kind = kind;
  }
}

/**
 * @param {boolean} isRight
 * @param {string} name The argument.
 * @param {string} expected
 * @returns {asserts isRight}
 */
export function check(isRight, name, expected) {
  if (!isRight) throw new FlankError({ error: `${name} must be ${expected}`, kind: "bad_request" });
}

/**
 * JSON would turn NaN and Infinity into null, which means that an option is not given.
 * @param {object} request
 */
export function encode(request) {
  const json = JSON.stringify(request, (name, value) => {
    const type = typeof value;
    check(!["bigint", "function", "symbol"].includes(type), name, `a plain value, not a ${type}`);
    return type === "number" && !Number.isFinite(value) ? String(value) : value;
  });
  return new TextEncoder().encode(json);
}

/**
 * @typedef {{ isStopped?: () => boolean, onProgress?: (soFar: any) => void }} Watchers
 * @typedef {(name: string, body: Uint8Array, watchers?: Watchers) => any} Ask
 */

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<Ask>} Answers a request before it returns, or throws a FlankError.
 */
export async function instantiate(module) {
  /** @type {Watchers & { parts: Uint8Array[], emitted: any[] } | null} */
  let call = null;
  /** @type {FlankError | undefined} After a trap the module's state cannot be trusted. */
  let failure;
  const bytesAt = (/** @type {number} */ address) => new Uint8Array(memory.buffer, address >>> 0);

  const host = {
    /** @param {number} address */
    copy_request(address) {
      for (const part of call?.parts ?? []) {
        bytesAt(address).set(part);
        address += part.length;
      }
    },
    /** @type {(kind: number, address: number, length: number) => void} */
    emit(kind, address, length) {
      const value = JSON.parse(new TextDecoder().decode(bytesAt(address).subarray(0, length)));
      if (kind === PROGRESS) call?.onProgress?.(value);
      else if (call) call.emitted[kind] = value;
    },
    milliseconds: () => performance.now(),
    random: Math.random,
    is_stopped: () => call?.isStopped?.() ?? false,
  };
  /** @type {WebAssembly.Imports} */
  const imports = { host };
  // A dependency of the board's trainer links wasm-bindgen for a clock that flank never reads.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] ??= () => {
      throw new Error(`${name} was called`);
    };
  }
  const { exports } = await WebAssembly.instantiate(module, imports);
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const answer = /** @type {(nameLength: number, bodyLength: number) => void} */ (exports.answer);

  return (name, body, watchers) => {
    if (failure) throw failure;
    const parts = [new TextEncoder().encode(name), body];
    const { emitted } = (call = { ...watchers, parts, emitted: /** @type {any[]} */ ([]) });
    try {
      answer(parts[0].length, body.length);
    } catch (trap) {
      throw (failure = new FlankError({ error: `flank failed: ${emitted[PANIC] ?? trap}`, kind: "crashed" }));
    } finally {
      call = null;
    }
    if (REFUSAL in emitted) throw new FlankError(emitted[REFUSAL]);
    return emitted[ANSWER];
  };
}
