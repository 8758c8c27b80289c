// The study that is open, and those kept from earlier. Looking through a study saves nothing; `edits.js`
// has the changes.

import { tell } from "./alerts.js";
import { post } from "./api.js";
import { localData } from "./storage.js";
import { Study } from "./study.js";
import { change, recall, recallAll, update, watch } from "./work.js";
import { covers, ranksOf } from "./work/tree.js";

/** @type {Study} */
export let study;
/** @type {Study | null} While the openings are browsed, `study` is a nameless stand-in for this one. */
let behind = null;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let listener = () => {};

watch("study/", (name) => {
  const open = openedStudy();
  if (name !== open?.name) return;
  const isDeleted = !open.data.borrowed && !savedStudy(name);
  if (isDeleted) tell("Another tab has deleted this study. Any change here keeps it.");
  refreshStudy();
});

/** @param {() => void} callback */
export function onStudyChange(callback) {
  listener = callback;
}

/** The study that the user has open, even while its stand-in is shown. */
export function openedStudy() {
  return behind ?? study;
}

export function isBrowsing() {
  return behind !== null;
}

/**
 * @param {string} name
 * @returns {StudyData | null}
 */
export function savedStudy(name) {
  return recall(name, null);
}

/** The latest first. */
export function savedStudies() {
  /** @type {StudyData[]} */
  const all = recallAll("study/");
  return all.filter((data) => data.root).sort((a, b) => b.shown - a.shown);
}

/**
 * Runs `action` after those before it, since a quick second click can come before the first is
 * answered, and then shows the study.
 * @param {() => unknown} action
 */
export function inTurn(action) {
  const done = queue.then(async () => {
    await action();
    catchUp(openedStudy());
    await study.load(study.path);
    listener();
  });
  queue = done.catch(() => {});
  return done;
}

export function refreshStudy() {
  return inTurn(() => {});
}

/**
 * Takes the saved version, if there is one.
 * @param {Study} shown
 */
function catchUp(shown) {
  const saved = savedStudy(shown.name);
  if (saved && saved.start !== shown.data.start) shown.path = [];
  shown.data = saved ?? (shown.data.borrowed ? shown.data : { ...shown.data, borrowed: true });
}

/** @param {() => string[]} findPath Says where to go once it is this move's turn. */
export function goTo(findPath) {
  return inTurn(() => moveTo(findPath()));
}

/** @param {string[]} path */
export async function moveTo(path) {
  await study.load(path);
  study.path = path;
  // The stand-in remembers the latest line, for the arrows.
  if (behind && !study.nodeAt(path)) study = Study.nameless(study.data.start, path);
}

/** @param {Direction} direction */
export function stepThrough(direction) {
  return goTo(() => study.towards(direction));
}

/** @param {Study} next */
export function openStudy(next) {
  return inTurn(() => switchTo(next));
}

/** @param {Study} next */
export async function switchTo(next) {
  if (!next.isIncoming) catchUp(next);
  await next.load(next.path);
  if (next.isIncoming) saveStudy(next);
  [study, behind] = behind ? [Study.nameless(next.data.start, next.path), next] : [next, null];
}

/**
 * Browsing the openings neither changes the open study nor shows its players. Afterwards the study
 * comes back if it has the position reached.
 * @param {boolean} isOn
 */
export function browse(isOn) {
  if (isOn && !behind) [study, behind] = [Study.nameless(study.data.start, study.path), study];
  if (isOn || !behind) return;
  const { path } = study;
  if (behind.nodeAt(path) || path.join() === behind.path.join()) study = new Study(behind.data, path);
  behind = null;
}

/** Saves whatever the study has that its saved version lacks. */
export function saveStudy(saving = openedStudy()) {
  const saved = savedStudy(saving.name);
  const { name, head, data } = saving;
  saving.isIncoming = false;
  if (!saved || saved.borrowed || !covers(saved.root, data.root))
    change({
      kind: "graft",
      name,
      head,
      path: [],
      tree: data.root,
      known: null,
      time: Date.now(),
      at: saving.path,
    });
  catchUp(saving);
}

/**
 * Makes an edit in the open study, which is saved first if it is borrowed.
 * @param {Edit} edit
 * @param {string[]} at The place to come back to when the study is next opened.
 */
export function editStudy(edit, at) {
  if (study.data.borrowed) saveStudy();
  const { name, head, data } = study;
  const ranks = ranksOf(data.root, edit.path);
  const known = edit.path.filter((_, count) => ranks[count] >= 0);
  change({ ...edit, name, head, known, at, time: Date.now() });
  catchUp(study);
}

/** @param {StudyData} data */
export function forgetStudy(data) {
  change({ kind: "remove", name: `study/${data.id}`, seen: data.root });
}

/**
 * Shows or hides the answer to a mistake of the review.
 * @param {string} mistake The moves up to and including it.
 * @param {boolean} isRevealed
 */
export function setRevealed(mistake, isRevealed) {
  return inTurn(() => {
    const { name, data } = study;
    const others = (data.revealed ?? []).filter((other) => other !== mistake);
    if (!savedStudy(name)) study.data = { ...data, revealed: isRevealed ? [...others, mistake] : others };
    else update(name, { when: { id: data.id }, [isRevealed ? "include" : "exclude"]: { revealed: mistake } });
  });
}

/**
 * A study of `game`, which is saved when it is opened unless it is borrowed. If one was kept from
 * earlier, the two become one.
 * @param {GameView} game
 * @param {Partial<StudyData>} [more]
 */
export function studyOf(game, more) {
  const made = Study.of(game, more);
  const labels = /** @type {const} */ (["start", "black", "white", "about"]);
  const isSame = (/** @type {StudyData} */ data) =>
    labels.every((label) => data[label] === game[label]) &&
    new Study(data).mainLine.join() === game.moves.join();
  const kept = savedStudies().find(isSame);
  if (kept) made.data = made.data.borrowed ? kept : { ...kept, root: game.root };
  made.isIncoming = !more?.borrowed;
  return made;
}

/**
 * @param {string} position A game or a position in any format.
 * @returns {Promise<GameView>}
 */
export function readGame(position) {
  return post("game", { position });
}

export async function openEmptyStudy() {
  await openStudy(Study.of(await readGame("start"), { borrowed: true }));
}

/** flank 0.2 left unsent studies in the browser, with no word of their work file or their age. */
export function adoptFirstFormatChanges() {
  const unsent = JSON.parse(localData?.getItem("flank-board-unsent") ?? "{}");
  for (const [name, data] of Object.entries(unsent)) {
    const isNews = data?.root && !data.borrowed && !covers(savedStudy(name)?.root, data.root);
    if (isNews) saveStudy(new Study({ ...data, id: `${data.id}-unsent` }));
  }
  localData?.removeItem("flank-board-unsent");
}
