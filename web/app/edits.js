// Changes to the open study, and taking them back.
//
// An undo is one more change, the opposite of the first. So it leaves alone whatever was done since,
// in this tab or in another.

import {
  editStudy,
  forgetStudy,
  inTurn,
  isBrowsing,
  moveTo,
  openedStudy,
  openEmptyStudy,
  refreshStudy,
  saveStudy,
  study,
  switchTo,
} from "./studies.js";
import { Study } from "./study.js";
import { toast } from "./toast.js";
import { nodeAt, ranksOf, treeOf } from "./work/tree.js";

/**
 * @typedef {object} Done
 * @property {Edit} edit
 * @property {Edit} opposite
 * @property {string[]} from The position shown before the edit.
 * @property {string[]} to The position shown after it.
 * @property {Study} [original] The game of which the study became a copy for this edit.
 * @property {number} [order] Its place among all edits and deletions of studies.
 */

/** @type {Map<string, { done: Done[], undone: Done[] }>} By the study's id. */
const histories = new Map();
/** @type {{ kept: Study, wasOpen: boolean, order: number }[]} Undo brings these back, whichever study is open. */
const deletions = [];
let order = 0;

export function editHistory() {
  const history = histories.get(study.data.id) ?? { done: [], undone: [] };
  histories.set(study.data.id, history);
  return history;
}

/** @param {string} square Ignored unless it is a legal move. */
export function playSquare(square) {
  return inTurn(async () => {
    if (!study.step.legal.includes(square)) return;
    const from = study.path;
    await moveTo([...from, square]);
    add(study.path, from);
  });
}

/**
 * Adds moves to the study, without going to them.
 * @param {string[]} path
 */
export function addLine(path) {
  add(path, study.path);
}

/**
 * @param {string[]} path
 * @param {string[]} from
 */
function add(path, from) {
  const fork = ranksOf(study.data.root, path).indexOf(-1);
  if (fork < 0 || isBrowsing()) return;
  const [seen] = treeOf(path.slice(fork)).next;
  const opposite = /** @type {const} */ ({ kind: "cut", path: path.slice(0, fork), seen });
  make({ edit: { kind: "graft", path }, opposite, from, to: study.path });
}

/**
 * @param {string[]} path
 * @param {string} before The note as it was shown.
 * @param {string} after
 */
export function writeNote(path, before, after) {
  const { done } = editHistory();
  const last = done.at(-1)?.edit;
  const isContinued = last?.kind === "note" && last.after === before && last.path.join() === path.join();
  const first = isContinued ? (done.pop(), last.before) : before;
  const opposite = /** @type {const} */ ({ kind: "note", path, before: after, after: first });
  editStudy({ kind: "note", path, before, after }, path);
  remember({ edit: { kind: "note", path, before: first, after }, opposite, from: path, to: path });
}

/** Makes the line shown the main line. */
export function promote() {
  return inTurn(async () => {
    const { path } = study;
    const original = await copyIfRecord();
    add(path, path);
    const opposite = /** @type {const} */ ({ kind: "order", path, ranks: ranksOf(study.data.root, path) });
    make({ edit: { kind: "order", path, ranks: [] }, opposite, from: path, to: path, original });
  });
}

/** Deletes the last move and all that follows it. */
export function cut() {
  return inTurn(async () => {
    const [from, to] = [study.path, study.path.slice(0, -1)];
    const seen = nodeAt(study.data.root, from);
    if (from.length === 0 || !seen) return moveTo(to);
    const original = study.sharedMoves === from.length ? await copyIfRecord() : undefined;
    const ranks = ranksOf(study.data.root, from);
    const opposite = /** @type {const} */ ({ kind: "graft", path: from, tree: seen, ranks });
    make({ edit: { kind: "cut", path: to, seen }, opposite, from, to, original });
  });
}

/** @param {Study} kept */
export function deleteStudy(kept) {
  const wasOpen = kept.name === openedStudy().name;
  deletions.push({ kept, wasOpen, order: ++order });
  forgetStudy(kept.data);
  return wasOpen ? openEmptyStudy() : refreshStudy();
}

/** @param {Study} kept Ignored unless it is still deleted. */
export function restoreStudy(kept) {
  return inTurn(() => bringBack(kept));
}

/** @param {Study} kept */
async function bringBack(kept) {
  const index = deletions.findIndex((deletion) => deletion.kept === kept);
  if (index < 0) return;
  const [{ wasOpen }] = deletions.splice(index, 1);
  saveStudy(kept);
  if (wasOpen && openedStudy().data.borrowed) await switchTo(kept);
  toast(`${kept.title} is back under Open.`);
}

export function canUndo() {
  return editHistory().done.length > 0 || deletions.length > 0;
}

export function undo() {
  return inTurn(async () => {
    const { done, undone } = editHistory();
    const deletion = deletions.at(-1);
    if (deletion && deletion.order > (done.at(-1)?.order ?? 0)) return bringBack(deletion.kept);
    const last = done.pop();
    if (!last) return;
    editStudy(last.opposite, last.from);
    undone.push(last);
    if (!last.original) return moveTo(last.from);
    // The copy goes, unless it has gained something that the game lacks.
    forgetStudy({ ...study.data, root: last.original.data.root });
    await switchTo(last.original);
  });
}

export function redo() {
  return inTurn(async () => {
    const { done, undone } = editHistory();
    const last = undone.pop();
    if (!last) return;
    editStudy(last.edit, last.to);
    done.push({ ...last, order: ++order });
    await moveTo(last.to);
  });
}

/** A game that was played keeps its moves, so the edit goes to a copy. Gives the game if so. */
async function copyIfRecord() {
  const original = study;
  if (!original.isRecord) return undefined;
  const { start, root, black, white } = original.data;
  const copy = Study.nameless(start, original.path, root);
  copy.data.about = `A copy of ${black || white ? original.title : "a game"}`;
  saveStudy(copy);
  await switchTo(copy);
  toast("The game stays as it was played. This is a copy of it.");
  return original;
}

/** @param {Done} done */
function make(done) {
  editStudy(done.edit, done.to);
  study.path = done.to;
  remember(done);
}

/** @param {Done} done */
function remember(done) {
  const history = editHistory();
  history.done.push({ ...done, order: ++order });
  history.undone = [];
}
