// One game of the static review page. It has no engine, so it shows only what the review holds.

import { Board } from "../shared/board.js";
import { element, find, findAs } from "../shared/dom.js";
import { Graph } from "../shared/graph.js";
import { lineRow, linesOf, listedMoves, mistakeRow } from "../shared/report.js";
import { mistakesOf, playerCard, reviewMarks } from "../shared/report.js";

export class Viewer {
  #section;
  #board;
  #graph;
  /** @type {ReviewView} */
  #review;
  /** @type {Pick<Step, "position" | "status">[]} */
  #steps;
  /** How many moves of the game are on the board. */
  #at = 0;
  /** @type {LineStep[]} The line being followed from there, if any. */
  #line = [];
  #followed = 0;

  /** @param {HTMLElement} section */
  constructor(section) {
    this.#section = section;
    ({ review: this.#review, steps: this.#steps } = JSON.parse(section.dataset.game ?? ""));
    this.#board = new Board(find(".board", section), (square) => this.#click(square));
    this.#graph = new Graph(findAs(".graph", SVGSVGElement, section), (at) => this.#show(at));
    find(".players", section).append(...(this.#review.summary?.players ?? []).map(playerCard));
    for (const button of section.querySelectorAll("nav button")) {
      button.addEventListener("click", () =>
        this.go(/** @type {Direction} */ (button.getAttribute("data-go"))),
      );
    }
    this.#show(0);
  }

  /** @param {Direction} direction */
  go(direction) {
    const mistakes = mistakesOf(this.#review);
    if (this.#followed > 0 && (direction === "next" || direction === "previous")) {
      const followed = this.#followed + (direction === "next" ? 1 : -1);
      return this.#show(this.#at, this.#line, Math.min(this.#line.length, followed));
    }
    const targets = {
      first: 0,
      previous: Math.max(0, this.#at - 1),
      next: Math.min(this.#review.moves.length, this.#at + 1),
      last: this.#review.moves.length,
      up: mistakes.findLast((at) => at < this.#at),
      down: mistakes.find((at) => at > this.#at),
    };
    this.#show(targets[direction] ?? this.#at);
  }

  /** @param {number} plies Moves from the start, passes included. */
  skip(plies) {
    const at = this.#review.moves.findIndex((move) => move && move.ply >= plies);
    this.#show(at < 0 ? this.#review.moves.length : at);
  }

  /** @param {string} square */
  #click(square) {
    const move = this.#review.moves[this.#at];
    const choice = move?.choices.find((choice) => choice.move === square);
    if (this.#followed > 0 || !move || !choice || square === move.played) {
      this.go(square === this.#lastSquare() ? "previous" : "next");
    } else if (square === move.better[0]?.move) {
      this.#show(this.#at, move.better, 1);
    } else {
      const cost =
        choice.loss === 0 ? "as much as the best" : `${choice.loss} less than ${move.choices[0].move}`;
      find(".caption p span", this.#section).textContent = `${square} would score ${choice.score}, ${cost}.`;
    }
  }

  #lastSquare() {
    return this.#line[this.#followed - 1]?.move ?? this.#review.moves[this.#at - 1]?.played;
  }

  /**
   * @param {number} at
   * @param {LineStep[]} line
   */
  #show(at, line = [], followed = 0) {
    [this.#at, this.#line, this.#followed] = [at, line, followed];
    const move = this.#review.moves[at];
    const last = this.#lastSquare();
    if (followed > 0) {
      const legal = line.slice(followed, followed + 1).map((step) => step.move);
      this.#board.show({ position: line[followed - 1].position, last, legal });
    } else {
      const marks = move ? reviewMarks(move) : new Map();
      this.#board.show({ position: this.#steps[at].position, last, marks, legal: [...marks.keys()] });
    }
    this.#graph.show(this.#review, at);

    const title = element("b", {}, move?.title ?? `${this.#steps[at].status}.`);
    const lines = (move ? linesOf(move) : []).map(([name, moves]) =>
      lineRow(name, moves, moves === line ? followed : 0, (count) => this.#show(at, moves, count)),
    );
    const text = element("p", {}, title, " ", element("span", {}, move?.comment ?? ""));
    find(".caption", this.#section).replaceChildren(text, ...lines);

    const rows = listedMoves(this.#review).flatMap((index) => {
      const mistake = this.#review.moves[index];
      const onPick = () => {
        this.#show(index);
        find(".viewer", this.#section).scrollIntoView({ block: "nearest", behavior: "smooth" });
      };
      return mistake ? [mistakeRow(mistake, index, { current: index === at, onPick })] : [];
    });
    find(".mistakes", this.#section).replaceChildren(
      ...(rows.length > 0 ? rows : [element("li", {}, "None.")]),
    );
  }
}
