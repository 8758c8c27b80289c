// What each kind of change does to an item. All rules for merging the work of several tabs are here.
//
// A change is replayed on the item's latest version, which its author may never have seen. So it says
// what the author saw, and it destroys nothing else.

import { continuation, covers, extend, graft, nodeAt, recordedMoves, reorder, rewriteNote } from "./tree.js";

/**
 * @typedef {object} Outcome
 * @property {unknown} item Null if it is deleted.
 * @property {string} [conflict] Tells the user how a conflict was settled.
 */

/**
 * @param {any} item The item's latest version, or null. It is left as it is.
 * @param {Change} change
 * @returns {Outcome}
 */
export function applyChange(item, change) {
  if (change.kind === "keep") return { item: JSON.stringify(item) === change.seen ? change.value : item };
  if (change.kind === "update") return { item: updated(item, change) };
  if (change.kind === "remove") {
    if (!item || covers(change.seen, item.root)) return { item: null };
    return { item, conflict: "The study was not deleted, because another tab has added to it." };
  }
  const adds = change.kind !== "cut" && change.kind !== "order";
  if (!item && !adds) return { item };

  /** @type {StudyData} */
  const study = structuredClone(item ?? { ...change.head, root: { move: "", next: [] } });
  const game = item ? gameOf(study) : recordedMoves(study);
  const isRestored = adds && change.known !== null && !(item && nodeAt(study.root, change.known));
  const conflict = change.kind === "play" ? play(study, change) : edit(study.root, change);
  // Only playing changes a game's moves.
  if (game && change.kind !== "play") makeMainLine(study.root, game);
  delete study.borrowed;
  const restored = isRestored ? "Another tab had deleted these moves. They are back, with your change." : "";
  return { item: { ...study, path: change.at, shown: change.time }, conflict: conflict || restored };
}

/**
 * One change with the effect of both, if there is one. It keeps a note from costing a change a letter.
 * @param {Change} first
 * @param {Change} second
 * @returns {Change | null}
 */
export function joinChanges(first, second) {
  if (first.kind !== "note" || second.kind !== "note" || first.name !== second.name) return null;
  if (first.after !== second.before || first.path.join() !== second.path.join()) return null;
  return { ...second, before: first.before, known: first.known };
}

/**
 * The moves of the study's game. In a study of flank 0.2 the main line may have left them.
 * @param {StudyData} study
 */
export function gameOf(study) {
  const moves = recordedMoves(study);
  return moves && continuation(study.root).join("").startsWith(moves.join("")) ? moves : null;
}

/**
 * Tells one state of a game against flank from every other.
 * @param {StudyHead | null} study
 */
export function historyOf(study) {
  return JSON.stringify(study?.play?.game ?? null);
}

/**
 * @param {Record<string, any> | null} item
 * @param {Update} update
 */
function updated(item, { when = {}, set = {}, add = {}, include = {}, exclude = {}, most = Infinity }) {
  const isSame = (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
    JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
  if (!Object.entries(when).every(([field, value]) => isSame(item?.[field], value))) return item;
  const next = { ...item, ...set };
  const without = (/** @type {string} */ field, /** @type {unknown} */ value) =>
    (next[field] ?? []).filter((/** @type {unknown} */ other) => !isSame(other, value));
  for (const [field, amount] of Object.entries(add)) next[field] = (next[field] ?? 0) + amount;
  for (const [field, value] of Object.entries(exclude)) next[field] = without(field, value);
  for (const [field, value] of Object.entries(include))
    next[field] = [...without(field, value), value].slice(-most);
  return next;
}

/**
 * @param {TreeNode} root
 * @param {Edit} edit
 * @returns {string | undefined} The conflict, if there was one.
 */
function edit(root, edit) {
  const { path } = edit;
  if (edit.kind === "graft") {
    const merged = graft(extend(root, path), edit.tree ?? { move: "", next: [] });
    if (edit.ranks) reorder(root, path, edit.ranks);
    const places = merged.map((move) => move || "the start").join(", ");
    if (places) return `The saved study had a different note on ${places}. It now has both versions.`;
  } else if (edit.kind === "note") {
    if (!rewriteNote(extend(root, path), edit.before, edit.after))
      return `Another tab also changed the note on ${path.at(-1) ?? "the start"}. It now has both versions.`;
  } else if (edit.kind === "order") {
    reorder(root, path, edit.ranks);
  } else {
    const [parent, node] = [nodeAt(root, path), nodeAt(root, [...path, edit.seen.move])];
    if (node && !covers(edit.seen, node))
      return `${node.move} was not deleted, because another tab has added to it.`;
    if (parent) parent.next = parent.next.filter((child) => child !== node);
  }
}

/**
 * Moves that are taken back stay as a variation, with their notes.
 * @param {StudyData} study
 * @param {PlayEdit} turn
 * @returns {string | undefined} The conflict, if there was one.
 */
function play(study, { head, path, seen, isAutomatic }) {
  const isNew = historyOf(study) === historyOf(head);
  if (!isNew && study.play && (historyOf(study) !== seen || (isAutomatic && study.driver !== head.driver))) {
    // The tab that now has the game gets its own move from flank, and has its own clock.
    if (isAutomatic) return;
    if (study.start !== head.start || nodeAt(study.root, path))
      return "Another tab had gone on with this game.";
    extend(study.root, path);
    return `Another tab moved first in this game. Your ${path.at(-1)} is kept as a variation.`;
  }
  // The start changes only while Reversi's centre is being filled.
  if (study.start !== head.start) study.root = { move: "", next: [] };
  Object.assign(study, head);
  makeMainLine(study.root, path);
}

/**
 * @param {TreeNode} root
 * @param {string[]} moves
 */
function makeMainLine(root, moves) {
  extend(root, moves);
  reorder(root, moves);
}
