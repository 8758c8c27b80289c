// The tree of a study's moves and notes, as plain data.

/** Stands between two versions of a note that were written at the same time. */
const BREAK = "\n\n";

/**
 * @param {TreeNode} root
 * @param {string[]} path
 */
export function nodeAt(root, path) {
  /** @type {TreeNode | undefined} */
  let node = root;
  for (const move of path) node = node?.next.find((child) => child.move === move);
  return node;
}

/**
 * The moves after `node`, taking the first choice each time.
 * @param {TreeNode} node
 */
export function continuation(node) {
  const moves = [];
  for (let next = node.next[0]; next; next = next.next[0]) moves.push(next.move);
  return moves;
}

/**
 * A tree with a single line.
 * @param {string[]} moves
 * @returns {TreeNode}
 */
export function treeOf(moves) {
  const root = { move: "", next: [] };
  extend(root, moves);
  return root;
}

/**
 * Adds the moves of `path` that the tree lacks, and gives the last one's node.
 * @param {TreeNode} root
 * @param {string[]} path
 */
export function extend(root, path) {
  let node = root;
  for (const move of path) {
    if (!nodeAt(node, [move])) node.next.push({ move, next: [] });
    node = nodeAt(node, [move]) ?? node;
  }
  return node;
}

/**
 * Adds the moves and notes of `other` to `node`.
 * @param {TreeNode} node
 * @param {TreeNode} other
 * @returns {string[]} The moves that had a note with another text.
 */
export function graft(node, other) {
  const { note = "" } = node;
  if (other.note && !holds(note, other.note)) rewriteNote(node, "", other.note);
  const below = other.next.flatMap((child) => graft(extend(node, [child.move]), child));
  return note && note !== node.note ? [node.move, ...below] : below;
}

/**
 * Whether `text` is the note or some whole lines of it. White space may differ, as files do not keep it all.
 * @param {string} note
 * @param {string} text
 */
function holds(note, text) {
  const words = (/** @type {string} */ part) => part.trim().replace(/\s+/g, " ");
  const lines = (/** @type {string} */ part) =>
    `\n${part.split("\n").map(words).filter(Boolean).join("\n")}\n`;
  return words(note) === words(text) || lines(note).includes(lines(text));
}

/**
 * Whether every move and note of `node` is also in `other`.
 * @param {TreeNode | undefined} other
 * @param {TreeNode} node
 * @returns {boolean}
 */
export function covers(other, node) {
  if (!other || (node.note && node.note !== other.note)) return false;
  return node.next.every((child) => covers(nodeAt(other, [child.move]), child));
}

/**
 * Each move's place among its alternatives, where 0 is the first choice and -1 is not in the tree.
 * @param {TreeNode} root
 * @param {string[]} path
 */
export function ranksOf(root, path) {
  return path.map(
    (move, at) => nodeAt(root, path.slice(0, at))?.next.findIndex((child) => child.move === move) ?? -1,
  );
}

/**
 * Gives the moves of `path` these ranks, and the first rank where `ranks` has none.
 * @param {TreeNode} root
 * @param {string[]} path
 * @param {number[]} [ranks]
 */
export function reorder(root, path, ranks = []) {
  ranksOf(root, path).forEach((rank, at) => {
    const choices = nodeAt(root, path.slice(0, at))?.next;
    if (choices && rank >= 0) choices.splice(ranks[at] ?? 0, 0, ...choices.splice(rank, 1));
  });
}

/**
 * Changes a note from `before` to `after`. If somebody else has rewritten it since, their text stays,
 * `after` follows it as a paragraph of its own, and the answer is false.
 * @param {TreeNode} node
 * @param {string} before
 * @param {string} after
 */
export function rewriteNote(node, before, after) {
  const note = node.note ?? "";
  // Where `text` stands in the note as whole paragraphs.
  const find = (/** @type {string} */ text) => (BREAK + note + BREAK).lastIndexOf(BREAK + text + BREAK);
  const start = before ? find(before) : -1;
  let isClean = true;
  if (note === before) node.note = after;
  else if (start >= 0) node.note = note.slice(0, start) + after + note.slice(start + before.length);
  else if (after.startsWith(note)) node.note = after;
  else if (after && find(after) < 0) [node.note, isClean] = [note + BREAK + after, false];
  if (!node.note) delete node.note;
  return isClean;
}

/**
 * The moves of the game that a study records, or null if it is free analysis. A game has players or
 * a result, and its moves stay the study's main line.
 * @param {StudyHead} head
 * @returns {string[] | null}
 */
export function recordedMoves({ record, black, white, person }) {
  const { moves, result } = JSON.parse(record);
  const squares = moves.match(/[a-h][1-8]/g) ?? [];
  return person || (squares.length > 0 && (black || white || result)) ? squares : null;
}
