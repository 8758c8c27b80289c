// Games against flank in the saved work. Each is one study from its first move to its last.

import { insist } from "./api.js";
import { forgetStudy, savedStudies, savedStudy, saveStudy } from "./studies.js";
import { Study } from "./study.js";
import { change, keep, recall, THIS_TAB } from "./work.js";
import { historyOf } from "./work/changes.js";
import { covers, treeOf } from "./work/tree.js";

/** The name of the game that was changed last, or "" if there is none. */
export function latestGame() {
  const data = savedStudies().find(({ play }) => play);
  return data ? new Study(data).name : "";
}

/**
 * Saves a game's next state, and gives its name.
 * @param {PlayView} view
 * @param {StudyData | { id: string }} before The state that the user or flank acted on.
 * @param {{ isAutomatic?: boolean, signal?: AbortSignal }} [options] Automatic is whatever the user did not do.
 */
export async function fileGame(view, before, { isAutomatic = false, signal } = {}) {
  /** @type {GameView | null} Null while Reversi's centre is being filled. */
  const game = view.record ? await insist("game", { position: view.record }, { signal }) : null;
  const played = game ? Study.of(game) : Study.nameless(view.step.position, []);
  const { start, record, black, white, about } = played.data;
  const { path } = played;
  const line = path.flatMap((move, at) =>
    played.forcesPass(path.slice(0, at + 1)) ? [move, "pass"] : [move],
  );
  const state = { person: view.person, play: { ...view, line }, driver: THIS_TAB, thought: 0 };
  const head = { id: before.id, start, record, black, white, about, ...state };
  const [name, last] = [`study/${before.id}`, "root" in before ? before : null];
  if (signal?.aborted) return name;

  // Going back into Reversi's centre gives the game another start, which its notes would not fit.
  if (last && last.start !== start && isAnnotated(last)) saveStudy(Study.nameless(last.start, [], last.root));
  const seen = historyOf(last);
  change({ kind: "play", name, head, path, at: path, known: null, time: Date.now(), seen, isAutomatic });
  return name;
}

/**
 * A game in which the user never moved is not worth a row under Open.
 * @param {string} name
 */
export function discardIfUnplayed(name) {
  const data = savedStudy(name);
  if (data?.play?.turn && !data.play.can_undo && !isAnnotated(data)) forgetStudy(data);
}

/** `flank-board/1` kept the game in Play apart from the studies, and sometimes among them too. */
export async function adoptFirstFormatGame() {
  const view = recall("play", /** @type {PlayView | null} */ (null));
  if (!view) return;
  const twin = savedStudies().find((data) => data.record === view.record && !data.play);
  await fileGame(view, twin ?? { id: "game-in-play" });
  keep("play", null);
}

/** @param {StudyData} data */
function isAnnotated({ play, root }) {
  return !covers(treeOf(play?.moves ?? []), root);
}
