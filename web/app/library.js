// What flank holds besides the user's work: the games of the files, and the named openings.

import { find } from "../shared/dom.js";
import { insist, onReachable, post } from "./api.js";
import { unlessBlocked } from "./storage.js";
import { messageOf } from "./toast.js";

/** @type {Library} */
export let library;

/** Other browser tabs share the library. */
const channel = unlessBlocked(() => new BroadcastChannel(`flank-library ${location.pathname}`));
let listener = () => {};

if (channel) channel.onmessage = loadLibrary;
onReachable((isBack) => isBack && loadLibrary());

/** @param {() => void} callback */
export function onLibraryChange(callback) {
  listener = callback;
}

export async function loadLibrary() {
  library = await insist("library");
  find("#players").replaceChildren(...library.players.map((name) => new Option(name)));
  listener();
}

function announceChange() {
  channel?.postMessage(null);
  return loadLibrary();
}

/**
 * Adds files to the library, unless there is one file with one game: that game comes back instead.
 * @param {File[]} files
 */
export async function addFiles(files) {
  /** @type {{ game: GameView | null, added: number, messages: string[] }} */
  const result = { game: null, added: 0, messages: [] };
  // WTHOR's games take their names from the lists that are there before them.
  const lists = files.filter((file) => /\.(jou|trn)$/i.test(file.name));
  const others = files.filter((file) => !lists.includes(file));
  let hasChanged = false;
  for (const file of [...lists, ...others]) {
    try {
      /** @type {Opened} */
      const opened = await post(others.length > 1 ? "library/add" : "open", file);
      const said = lists.includes(file) && others.length === 0 ? ["its names are in use"] : opened.messages;
      result.messages.push(...said.map((message) => named(file, message)));
      result.game ??= opened.game;
      result.added += opened.added;
      hasChanged ||= opened.file !== null;
    } catch (error) {
      result.messages.push(named(file, messageOf(error)));
    }
  }
  if (hasChanged) await announceChange();
  return result;
}

/**
 * @param {File} file
 * @param {string} message
 */
function named({ name }, message) {
  return message.startsWith(`${name}:`) ? message : `${name}: ${message}`;
}

/** @param {GameFile} file */
export async function removeFile({ id }) {
  await post("library/remove", { file: id }).finally(announceChange);
}

/** How many games the files on the command line have. They are the first of the library. */
export function givenGames() {
  return library.all_files.reduce((sum, file) => sum + (file.given ? file.games - file.repeated : 0), 0);
}

/** The choices for a list of the named openings. */
export function openingOptions() {
  const sorted = library.openings.toSorted((a, b) => a.name.localeCompare(b.name));
  return sorted.map(({ name, moves }) => new Option(name, moves));
}

/**
 * @param {number} id
 * @returns {Promise<GameView>}
 */
export function libraryGame(id) {
  return post("library/game", { id });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
