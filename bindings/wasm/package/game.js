// Positions and games, answered at once by an instance of the module on the calling thread.

/** @import { Ask } from "./instance.js" */
/** @import * as Public from "./flank.js" */

import { FlankError, check, encode } from "./instance.js";

/** @type {Ask | undefined} */
let ask;

/** @param {Ask} instance */
export function useRules(instance) {
  ask = instance;
}

/**
 * @param {"position" | "game"} name
 * @param {string} text
 * @param {readonly string[]} moves
 */
function facts(name, text, moves = []) {
  if (!ask) throw new FlankError({ error: "await init() or Engine.create() first", kind: "bad_request" });
  for (const move of moves) check(typeof move === "string", "move", 'a string such as "f5"');
  return ask(name, encode({ text, moves }));
}

/** @implements {Public.Position} */
export class Position {
  #text;

  /** @param {Omit<Public.Position, "play"> & { text: string }} facts */
  constructor(facts) {
    this.#text = facts.text;
    this.side = facts.side;
    this.squares = Object.freeze(facts.squares);
    this.legalMoves = Object.freeze(facts.legalMoves);
    this.counts = Object.freeze(facts.counts);
    this.empties = facts.empties;
    this.isOver = facts.isOver;
    this.blackLead = facts.blackLead;
    Object.freeze(this);
  }

  static start() {
    return Position.parse("");
  }

  /** @param {string} text */
  static parse(text) {
    check(typeof text === "string", "text", "a string");
    return new Position(facts("position", text));
  }

  /** @param {string} move */
  play(move) {
    return new Position(facts("position", this.#text, [move]));
  }

  toString() {
    return this.#text;
  }
}

/** @implements {Public.Game} */
export class Game {
  #facts;

  /** @param {string | Public.Position} start */
  constructor(start = "") {
    check(typeof start === "string" || start instanceof Position, "start", "a string or a Position");
    this.#facts = facts("game", String(start));
  }

  get start() {
    return new Position(this.#facts.start);
  }

  get position() {
    return new Position(this.#facts.position);
  }

  /** @returns {string[]} */
  get moves() {
    return [...this.#facts.moves];
  }

  /** @returns {string} */
  get transcript() {
    return this.#facts.transcript;
  }

  /** @returns {string | null} */
  get opening() {
    return this.#facts.opening;
  }

  /** @param {string} move */
  play(move) {
    this.#facts = facts("game", this.#facts.start.text, [...this.moves, move]);
  }

  undo() {
    const moves = this.moves;
    const undone = moves.pop();
    this.#facts = facts("game", this.#facts.start.text, moves);
    return undone;
  }

  /** @returns {string} */
  toString() {
    return this.#facts.text;
  }
}
