// Review: the graph and the mistakes of the study's main line, and a second try at each mistake.

import { capitalized, element, find, findAs, updateChildren } from "../../shared/dom.js";
import { Graph } from "../../shared/graph.js";
import {
  lineRow,
  linesOf,
  listedMoves,
  mistakeRow,
  mistakesOf,
  playerCard,
  reviewMarks,
} from "../../shared/report.js";
import { isReachable, Job, onReachable } from "../api.js";
import { addLine, playSquare } from "../edits.js";
import { rememberedBox } from "../forms.js";
import { showNote } from "../note.js";
import { liveScores, scoreMarks, stopScores, watchScores } from "../scores.js";
import { showStudyStep } from "../stage.js";
import { goTo, setRevealed, stepThrough, study } from "../studies.js";
import { showDepartures } from "./departures.js";

const panel = find("#report");
const progress = findAs("#review-progress", HTMLProgressElement);
const graph = new Graph(findAs(".graph", SVGSVGElement, panel), goToMove);
const tryFirst = rememberedBox("try-first", showStudy);
const deep = rememberedBox("review-deep", showStudy);
/** @type {Job<ReviewView>} */
const job = new Job("review");

/** @type {ReviewView} */
let review = { moves: [], summary: null };
/** The request that `review` answers. */
let reviewed = "";
let isOpen = false;
/** @type {{ position: string, choices: JudgedChoice[] }} The moves tried in place of a mistake. */
let tries = { position: "", choices: [] };
/** @type {{ at: number, path: string[] } | null} A punishment begins with the game's own move, yet is about that move. */
let followedLine = null;

onReachable(() => isOpen && show());
find("#review-open").onclick = () => find("#open").click();

/** @param {number} at */
function goToMove(at) {
  followedLine = null;
  return goTo(() => study.mainLine.slice(0, at));
}

/** @param {number} at */
function nameOfMove(at) {
  return study.mainLine.slice(0, at + 1).join("");
}

/**
 * Whether the move after `at` others is a mistake whose answer is still hidden.
 * @param {number} at
 */
function isSecret(at) {
  return (
    tryFirst.checked && Boolean(review.moves[at]?.label) && !study.data.revealed?.includes(nameOfMove(at))
  );
}

/** @param {number} at */
function reveal(at) {
  return setRevealed(nameOfMove(at), true);
}

/** The move of the game that the caption is about. */
function focusedMove() {
  return followedLine?.at ?? study.sharedMoves;
}

function startReview() {
  const main = study.mainLine;
  const request = { position: study.text(main), record: study.data.record, deep: deep.checked };
  if (JSON.stringify(request) === reviewed) return;
  reviewed = JSON.stringify(request);
  review = { moves: main.map(() => null), summary: null };
  if (main.length === 0) return job.stop();
  job.start(request, (answer) => {
    // After a restart the review begins again, and what it had found stays in view.
    review = { ...answer, moves: answer.moves.map((move, at) => move ?? review.moves[at]) };
    if (isOpen) show();
  });
}

function showStudy() {
  startReview();
  showDepartures(goToMove);
  showNote(find(".scrolls", panel));
  const isOnLine = study.path.every((move, at) => move === followedLine?.path[at]);
  if (!isOnLine || study.path.length <= (followedLine?.at ?? 0)) followedLine = null;
  if (tries.position !== study.step.position) tries = { position: study.step.position, choices: [] };
  show();
}

function show() {
  const at = focusedMove();
  const { moves, summary } = review;
  panel.hidden = moves.length === 0;
  find("#review-empty").hidden = moves.length > 0;
  if (at < study.path.length) watchScores(showBoard);
  else stopScores();
  showBoard();
  const [box, parts] = [find(".caption", panel), caption(at)];
  const isSame =
    parts.length === box.children.length &&
    parts.every((part, index) => part.isEqualNode(box.children[index]));
  if (!isSame) box.replaceChildren(...parts);
  graph.show(review, at);

  progress.hidden = summary !== null;
  progress.value = moves.filter(Boolean).length / Math.max(1, moves.length);
  find(".players", panel).replaceChildren(...(summary?.players ?? []).map(playerCard));
  // The conclusion names the best move of the mistake that lost the game.
  const isSpoiler = moves.some((move, index) => move?.label === "losing move" && isSecret(index));
  find(".conclusion", panel).textContent = summary?.conclusion ?? "";
  find(".conclusion", panel).hidden = !summary || isSpoiler;
  find("#left-book").textContent = summary?.book ?? "";
  find("#left-book").hidden = !summary?.book;
  const rows = listedMoves(review).flatMap((index) => {
    const move = moves[index];
    const onPick = () => {
      find("#review").scrollTop = 0;
      goToMove(index);
    };
    return move?.label
      ? [mistakeRow(move, index, { current: index === at, secret: isSecret(index), onPick })]
      : [];
  });
  const none = element("li", { className: "faint" }, summary ? "None." : "Looking…");
  updateChildren(find(".mistakes", panel), rows.length > 0 ? rows : [none]);
}

function showBoard() {
  const at = study.sharedMoves;
  const move = review.moves[at];
  if (focusedMove() < study.path.length) return showStudyStep(scoreMarks(liveScores().scores?.moves ?? []));
  if (!move) return showStudyStep();
  if (!isSecret(at)) return showStudyStep(reviewMarks(move));
  /** @type {Map<string, Mark>} */
  const marks = new Map(
    tries.choices.map(({ move, score }) => [move, { text: score, kind: "scored wrong" }]),
  );
  showStudyStep(
    marks.set(move.played, { ...marks.get(move.played), note: "played", kind: "scored played error" }),
  );
}

/**
 * @param {number} at
 * @returns {HTMLElement[]}
 */
function caption(at) {
  const move = review.moves[at];
  const followed = study.path.slice(at);
  const back = element("button", { onclick: () => goToMove(at) }, "Back to the game");
  const buttons = followed.length > 0 ? [element("div", { className: "buttons" }, back)] : [];
  if (!move) {
    const isEnd = at === review.moves.length;
    const text =
      !isEnd || !review.summary
        ? isReachable()
          ? "Reviewing…"
          : "Waiting for flank…"
        : `${study.step.status}.`;
    const [first] = mistakesOf(review);
    const begin = element(
      "button",
      { className: "primary", onclick: () => goToMove(first) },
      "Go to the first mistake",
    );
    const offer =
      review.summary && first !== undefined ? [element("div", { className: "buttons" }, begin)] : [];
    return [
      element("p", {}, element("b", {}, text)),
      element("p", { className: "faint" }, study.about),
      ...offer,
    ];
  }
  if (isSecret(at) && followed.length === 0) return challenge(move, at);
  if (isSecret(at)) return [element("p", {}, `A variation at move ${at + 1}.`), ...buttons];

  const found = tries.choices.find((choice) => choice.good);
  const praise = found
    ? [element("p", { className: "right" }, `Yes: ${found.move} scores ${found.score}.`)]
    : [];
  const lines = linesOf(move).map(([title, line]) => {
    const squares = (/** @type {number} */ count) =>
      line.slice(0, count).flatMap(({ move }) => (move === "pass" ? [] : [move]));
    const shown = line.findIndex((_, index) => squares(index + 1).join("") === followed.join("")) + 1;
    return lineRow(title, line, shown, (count) =>
      followLine(at, squares(line.length), squares(count).length),
    );
  });
  return [
    ...praise,
    element("p", {}, element("b", {}, move.title), ` ${move.comment}`),
    ...lines,
    ...(followed.length === 0 && move.label && tryFirst.checked ? [retryButton()] : buttons),
  ];
}

function retryButton() {
  const onclick = () => {
    tries.choices = [];
    return setRevealed(nameOfMove(focusedMove()), false);
  };
  return element("div", { className: "buttons" }, element("button", { onclick }, "Try again"));
}

/**
 * Adds a whole line to the study, so that the arrows go on along it, and shows its first `count` moves.
 * @param {number} at
 * @param {string[]} line
 * @param {number} count
 */
function followLine(at, line, count) {
  return goTo(() => {
    const path = [...study.mainLine.slice(0, at), ...line];
    followedLine = { at, path };
    addLine(path);
    return path.slice(0, at + count);
  });
}

/**
 * @param {Judged} move
 * @param {number} at
 */
function challenge(move, at) {
  const task = `${at + 1}. ${capitalized(move.side)} played ${move.played}: ${move.label}, ${move.loss} discs.`;
  const tried = tries.choices.at(-1);
  const answer = tried
    ? element("p", { className: "fault" }, `${tried.move} scores ${tried.score}. There is better: try again.`)
    : element("p", {}, "Try again: find a better move on the board.");
  const giveUp = element("button", { onclick: () => reveal(at) }, "Show the answer");
  return [element("p", {}, element("b", {}, task)), answer, element("div", { className: "buttons" }, giveUp)];
}

/** @type {Mode} */
export const reviewMode = {
  showStudy,
  enter() {
    isOpen = true;
  },
  leave() {
    isOpen = false;
    stopScores();
  },
  click(square) {
    const at = study.path.length;
    const move = review.moves[at];
    if (!move || focusedMove() < at || !isSecret(at)) return playSquare(square);
    const choice = move.choices.find((choice) => choice.move === square);
    if (!choice) return;
    tries.choices.push(choice);
    return choice.good ? reveal(at) : show();
  },
  go(direction) {
    if (direction === "next" && followedLine) {
      return goTo(() => followedLine?.path.slice(0, study.path.length + 1) ?? study.path);
    }
    if (direction !== "up" && direction !== "down") return stepThrough(direction);
    return goTo(() => {
      const [at, mistakes] = [focusedMove(), mistakesOf(review)];
      followedLine = null;
      const next =
        direction === "up" ? mistakes.findLast((other) => other < at) : mistakes.find((other) => other > at);
      return study.mainLine.slice(0, next ?? at);
    });
  },
};
