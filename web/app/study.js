// A game with its tree of variations, and a place in that tree. Nothing here changes saved work.

import { post } from "./api.js";
import { gameOf } from "./work/changes.js";
import { continuation, nodeAt, recordedMoves, treeOf } from "./work/tree.js";

/** @type {Map<string, Step>} Every position seen so far, by its moves, so that stepping needs no request. */
const steps = new Map();

/** @param {GameView} game */
function learnSteps({ start, moves, steps: reached }) {
  reached.forEach((step, count) => steps.set(`${start} ${moves.slice(0, count).join("")}`, step));
}

export class Study {
  /** Whether it brings moves or notes from outside, which opening it saves. */
  isIncoming = false;
  /** @type {StudyData | null} The data that `#game` was found in. */
  #examined = null;
  /** @type {string[] | null} */
  #game = null;

  /**
   * @param {StudyData} data
   * @param {string[]} [path] The moves to the position shown, which may go beyond the tree.
   */
  constructor(data, path = data.path) {
    this.data = data;
    this.path = path;
  }

  /**
   * A study of `game`, at the end of its main line.
   * @param {GameView} game
   * @param {Partial<StudyData>} [more]
   */
  static of(game, more) {
    learnSteps(game);
    const { start, record, black, white, about, moves, root } = game;
    const id = crypto.randomUUID();
    return new Study({ id, start, record, black, white, about, root, path: moves, shown: 0, ...more });
  }

  /**
   * A study of `path` that has no players, and is not saved.
   * @param {string} start
   * @param {string[]} path
   */
  static nameless(start, path, root = treeOf(path)) {
    const record = JSON.stringify({ format: "flank-game/1", start, moves: "" });
    const labels = { black: "", white: "", about: "" };
    return new Study({
      id: crypto.randomUUID(),
      start,
      record,
      ...labels,
      root,
      path,
      shown: 0,
      borrowed: true,
    });
  }

  /** The study's name in the saved work. */
  get name() {
    return `study/${this.data.id}`;
  }

  /** @returns {StudyHead} */
  get head() {
    return Object.assign({ ...this.data }, { root: undefined, borrowed: undefined });
  }

  /** Whether the main line is a game that was played, which exploring must not change. */
  get isRecord() {
    return this.#gameMoves !== null;
  }

  get #gameMoves() {
    if (this.#examined !== this.data) [this.#examined, this.#game] = [this.data, gameOf(this.data)];
    return this.#game;
  }

  /** The result, the event and the date, unless the main line has left the game that they describe. */
  get about() {
    return this.isRecord || !recordedMoves(this.data) ? this.data.about : "";
  }

  get title() {
    const { black, white, root } = this.data;
    if (black || white) return `${black || "Black"} vs ${white || "White"}`;
    return continuation(root).slice(0, 10).join(" ") || "A position";
  }

  /** @returns {TreeNode} */
  get node() {
    return this.nodeAt(this.path) ?? { move: this.path.at(-1) ?? "", next: [] };
  }

  /** The position shown. */
  get step() {
    return /** @type {Step} */ (this.stepAt(this.path));
  }

  get mainLine() {
    return this.#gameMoves ?? continuation(this.data.root);
  }

  /** The moves to the position shown and on to the end of its variation. */
  get line() {
    return this.#lineThrough(this.path);
  }

  /** How many of the moves to the position shown are on the main line. */
  get sharedMoves() {
    const main = this.mainLine;
    const fork = this.path.findIndex((move, at) => move !== main[at]);
    return fork < 0 ? this.path.length : fork;
  }

  /** @param {string[]} path */
  nodeAt(path) {
    return nodeAt(this.data.root, path);
  }

  /**
   * The position after `path`, if it has been loaded.
   * @param {string[]} path
   */
  stepAt(path) {
    return steps.get(this.text(path));
  }

  /**
   * Whether the last move of `path` is known to leave the opponent without a move.
   * @param {string[]} path
   */
  forcesPass(path) {
    const [before, after] = [this.stepAt(path.slice(0, -1)), this.stepAt(path)];
    return after?.over === false && after.side === before?.side;
  }

  /**
   * Moves from the study's start as text that flank reads.
   * @param {string[]} moves
   */
  text(moves) {
    return `${this.data.start} ${moves.join("")}`;
  }

  /**
   * Asks for the positions along `path`, the rest of its line and the main line. Only those of `path`
   * are needed, so it fails only if they stay unknown.
   * @param {string[]} path
   */
  async load(path) {
    try {
      for (const line of [this.#lineThrough(path), this.mainLine])
        if (!this.stepAt(line)) learnSteps(await post("game", { position: this.text(line) }));
    } catch (error) {
      if (!this.stepAt(path)) throw error;
    }
  }

  /**
   * Where a step leads. Up and down go round the alternatives to the last move.
   * @param {Direction} direction
   */
  towards(direction) {
    const before = this.path.slice(0, -1);
    if (direction === "up" || direction === "down") {
      const siblings = this.path.length > 0 ? (this.nodeAt(before)?.next ?? []) : [];
      const sibling = siblings.at(
        (siblings.indexOf(this.node) + (direction === "up" ? -1 : 1)) % siblings.length,
      );
      return sibling ? [...before, sibling.move] : this.path;
    }
    const next = [...this.path, ...continuation(this.node).slice(0, 1)];
    return { first: [], previous: before, next, last: this.line }[direction];
  }

  /**
   * Every line from the start to an end, the main line first.
   * @returns {TreeNode[][]}
   */
  lines() {
    /** @type {(node: TreeNode) => TreeNode[][]} */
    const linesAfter = (node) =>
      node.next.length === 0
        ? [[]]
        : node.next.flatMap((child) => linesAfter(child).map((rest) => [child, ...rest]));
    const [lines, { length }] = [linesAfter(this.data.root), this.mainLine];
    return lines[0].length > length ? [lines[0].slice(0, length), ...lines] : lines;
  }

  /** @param {string[]} path */
  #lineThrough(path) {
    const [main, node] = [this.mainLine, this.nodeAt(path)];
    if (path.every((move, at) => move === main[at])) return main;
    return [...path, ...(node ? continuation(node) : [])];
  }
}
