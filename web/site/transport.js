// The board's requests, answered in the browser. The built site has this in place of app/transport.js.

import { Refusal } from "../app/errors.js";
import { answer, search } from "./engines.js";
import { FlankError } from "./package/instance.js";
import { changeFiles, storedFiles, sync } from "./store.js";

/** @type {Set<string>} The stored files that this tab's library has been given. */
const loaded = new Set();

/**
 * @param {string} route
 * @param {any} request JSON, unless it is a file.
 * @param {{ signal?: AbortSignal, onProgress?: (answer: any) => void }} [options] With `onProgress`, it is a job.
 * @returns {Promise<any>}
 */
export async function send(route, request, options = {}) {
  try {
    if (route === "work/sync") return await sync(request);
    if (route === "library") await catchUp();
    const answered = await (options.onProgress ? search : answerOrSearch)(route, request, options);
    if (route === "library/remove") await changeFiles((files) => files.delete(request.file));
    else if (request instanceof Blob && answered.file) await keepFile(answered, route, request);
    return answered;
  } catch (error) {
    if (!(error instanceof FlankError)) throw error;
    // A worker that crashes takes its library with it.
    if (error.kind === "crashed") loaded.clear();
    throw new Refusal(error.message, /** @type {ErrorKind} */ (error.kind));
  }
}

/**
 * A worker with no engine is asked first, so that only what must search waits for the weights or a turn.
 * @type {typeof search}
 */
function answerOrSearch(route, request, options) {
  return answer(route, request, options).catch((error) => {
    if (error.kind !== "busy") throw error;
    return search(route, request, options);
  });
}

/**
 * @param {{ file: string, messages: string[] }} opened
 * @param {string} route
 * @param {Blob} file
 */
async function keepFile({ file: id, messages }, route, file) {
  const name = new URLSearchParams(route.split("?")[1]).get("name") ?? "";
  const stored = { id, name, bytes: await file.arrayBuffer(), added: Date.now() };
  await changeFiles((files) => files.put(stored)).then(
    () => loaded.add(id),
    (error) => messages.push(`it will be gone after a reload: ${error.message}`),
  );
}

/**
 * Brings the library into step with the stored files, which another tab may have changed. A file that fails
 * must not keep the board from opening.
 */
async function catchUp() {
  const stored = await storedFiles();
  for (const file of loaded) {
    if (stored.some(({ id }) => id === file)) continue;
    loaded.delete(file);
    await answer("library/remove", { file }).catch(console.warn);
  }
  for (const { id, name, bytes } of stored) {
    if (loaded.has(id)) continue;
    loaded.add(id);
    await answer(`library/add?${new URLSearchParams({ name })}`, new Blob([bytes])).catch(console.warn);
  }
}
