// The parts of a review that both pages show: the players' figures, the mistakes and their lines.

import { discIcon, element } from "./dom.js";

/** @param {PlayerSummary} player */
export function playerCard(player) {
  const figures = [
    ["accuracy", player.accuracy === null ? "–" : `${player.accuracy.toFixed(0)}%`],
    ["discs lost", player.loss.toFixed(0)],
    ["blunders", String(player.blunders)],
    ["mistakes", String(player.mistakes)],
  ].map(([label, value]) => element("div", {}, element("dt", {}, label), element("dd", {}, value)));
  const name = element("h3", {}, discIcon(player.side), element("bdi", {}, player.name));
  return element("div", { className: "card player" }, name, element("dl", {}, ...figures));
}

/**
 * The numbers of the moves before each listed mistake.
 * @param {ReviewView} review
 */
export function mistakesOf(review) {
  return review.moves.flatMap((move, at) => (move?.label ? [at] : []));
}

/**
 * Those numbers in the order of the list of mistakes: the moves that changed the result come first.
 * @param {ReviewView} review
 */
export function listedMoves(review) {
  const rank = (/** @type {number} */ at) => (review.moves[at]?.decisive ? 0 : 1);
  return mistakesOf(review).sort((one, other) => rank(one) - rank(other));
}

/**
 * A row of the list of mistakes.
 * @param {Judged} move
 * @param {number} at
 * @param {{ current: boolean, secret?: boolean, onPick: () => void }} options A secret row gives no answer away.
 */
export function mistakeRow(move, at, { current, secret = false, onPick }) {
  const button = element(
    "button",
    { className: move.verdict, onclick: onPick, ariaCurrent: current ? "true" : null },
    element("b", {}, discIcon(move.side), `${at + 1}. ${move.played}`),
    element("em", {}, move.label ?? ""),
    element("span", {}, `${move.loss}, ${secret ? "try again" : `best ${move.choices[0].move}`}`),
  );
  if (move.turn) button.append(element("small", { className: "turn" }, `Turns ${move.turn}`));
  if (move.reason && !secret) button.append(element("small", {}, move.reason));
  button.dataset.step = String(at);
  return element("li", {}, button);
}

/**
 * A line whose moves can be clicked.
 * @param {string} title
 * @param {LineStep[]} line
 * @param {number} shown How many of its moves are on the board.
 * @param {(moves: number) => void} onPick
 */
export function lineRow(title, line, shown, onPick) {
  const moves = line.map(({ move, side }, index) => {
    const ariaCurrent = index + 1 === shown ? "true" : null;
    return element(
      "button",
      { className: `chip ${side}`, ariaCurrent, onclick: () => onPick(index + 1) },
      move,
    );
  });
  return element(
    "div",
    { className: "line", role: "group", ariaLabel: title },
    element("span", {}, title),
    ...moves,
  );
}

/**
 * The lines that explain a move, with their titles.
 * @param {Judged} move
 * @returns {[string, LineStep[]][]}
 */
export function linesOf(move) {
  /** @type {[string, LineStep[]][]} */
  const lines = [
    ["Punished", move.punishment],
    ["Better", move.better],
  ];
  return lines.filter(([, line]) => line.length > 0);
}

/**
 * Each legal move's score, with a ring round the move played.
 * @param {Judged} move
 * @returns {Map<string, Mark>}
 */
export function reviewMarks(move) {
  return new Map(
    move.choices.map((choice) => {
      const played = choice.move === move.played && (move.label ? "played error" : "played");
      const kind = ["scored", choice.loss === 0 && "top", played].filter(Boolean).join(" ");
      return [choice.move, { text: choice.score, kind }];
    }),
  );
}
