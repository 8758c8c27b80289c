// The types that the package's files share.

import type { Flag } from "./stop.js";

export interface Call {
  name: string;
  body: Uint8Array | Blob;
  flag?: Flag;
  hasSignal: boolean;
  wantsProgress: boolean;
}

export interface Refused {
  error: string;
  kind: string;
}

export type Reply = { progress: unknown } | { answer: unknown } | Refused;

/** A worker, from outside. */
export interface Port {
  post(message: Call | { module: WebAssembly.Module }): void;
  /** An idle engine should not keep Node from exiting. */
  keepAlive(isBusy: boolean): void;
  end(): void;
}

export type Spawn = (receive: (reply: Reply) => void, fail: (cause: unknown) => void) => Port;

/** What differs between a browser and Node. */
export interface Platform {
  files: Record<"module" | "weights", URL>;
  fetch(url: URL): Promise<Response>;
  spawn: Spawn;
}
