// Drill: endgame positions with a single best move. The solver marks each answer.

import { capitalized, find, findAs } from "../../shared/dom.js";
import { lineRow } from "../../shared/report.js";
import { post } from "../api.js";
import { remember, valuesOf } from "../forms.js";
import { scoreMarks } from "../scores.js";
import { board, showStep } from "../stage.js";
import { openStudy, readGame, savedStudies, study, studyOf } from "../studies.js";
import { Study } from "../study.js";
import { openMode } from "../tabs.js";
import { keep, recall } from "../work.js";

/** How many of the latest puzzles are not asked again, and how many of the latest studies give puzzles. */
const REMEMBERED = 200;

const form = findAs("#drill-form", HTMLFormElement);
const state = structuredClone(
  recall("drill", {
    /** @type {Puzzle | null} */
    puzzle: null,
    /** @type {string[]} */
    tried: [],
    /** @type {Marking | null} */
    marking: null,
    isRevealed: false,
    asked: 0,
    solved: 0,
    /** @type {string[]} */
    seen: [],
  }),
);
let isOpen = false;

remember(form);
form.onsubmit = (event) => {
  event.preventDefault();
  findPuzzle();
};
find("#next-puzzle").onclick = findPuzzle;
find("#give-up").onclick = () => answer(null);
find("#explore-puzzle").onclick = async () => {
  await openStudy(studyOf(await readGame(state.puzzle?.record ?? "start"), { borrowed: true }));
  await openMode("explore");
};

async function findPuzzle() {
  const { source, player, empties } = valuesOf(form);
  const own = savedStudies().filter((data) => !data.borrowed && source === "mine");
  const games = own.slice(0, REMEMBERED).map((data) => {
    const kept = new Study(data);
    return { position: kept.text(kept.mainLine), record: data.record, color: data.person };
  });
  /** @type {Puzzle} */
  const puzzle = await post("drill", { source, player, games, empties: Number(empties), seen: state.seen });
  Object.assign(state, { puzzle, tried: [], marking: null, isRevealed: false });
  state.seen = [...state.seen, puzzle.step.position].slice(-REMEMBERED);
  update();
  find("#stage").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

/** @param {string | null} move Null gives up. */
async function answer(move) {
  const { puzzle } = state;
  /** @type {Marking} */
  const marking = await post("drill/check", { position: puzzle?.step.position, move });
  if (puzzle !== state.puzzle || state.isRevealed) return;
  if (!state.marking) {
    state.asked++;
    state.solved += Number(marking.correct);
  }
  if (move && !marking.correct) state.tried.push(move);
  Object.assign(state, { marking, isRevealed: marking.correct || !move });
  update();
}

function update() {
  keep("drill", state);
  if (isOpen) show();
}

/** @param {number} followed How many moves of the solution are on the board. */
function show(followed = 0) {
  const { puzzle, marking, isRevealed, tried, asked, solved } = state;
  find("#drill-score").textContent =
    asked > 0 ? `${solved} of ${asked} solved at the first try.` : "Each puzzle has a single best move.";
  find("#puzzle").hidden = !puzzle;
  find("button", form).className = puzzle ? "" : "primary";
  if (!puzzle) return showStep(study.step, { legal: [] });

  const marks = scoreMarks((marking?.moves ?? []).filter(({ move }) => isRevealed || tried.includes(move)));
  for (const move of tried) marks.set(move, { ...marks.get(move), kind: "scored wrong" });
  showStep(puzzle.step, { marks, legal: isRevealed ? [] : puzzle.step.legal });
  const line = isRevealed && marking ? marking.line : [];
  if (followed > 0) board.show({ position: line[followed - 1].position, last: line[followed - 1].move });

  find("#task").textContent = `${capitalized(puzzle.step.side)} to play: find the best move`;
  find("#origin").textContent = puzzle.origin;
  const played = isRevealed && puzzle.played ? ` The game went ${puzzle.played}.` : "";
  find("#marking").textContent = marking ? marking.message + played : "Click a square.";
  find("#marking").className = marking?.correct ? "right" : marking && !isRevealed ? "fault" : "";
  const pick = (/** @type {number} */ count) => show(count === followed ? 0 : count);
  find("#solution").replaceChildren(lineRow("Best line", line, followed, pick));
  find("#solution").hidden = line.length === 0;
  find("#give-up").hidden = isRevealed;
  find("#next-puzzle").className = isRevealed ? "primary" : "";
}

/** @type {Mode} */
export const drill = {
  enter() {
    isOpen = true;
    show();
  },
  leave() {
    isOpen = false;
  },
  click(square) {
    if (!state.isRevealed && state.puzzle?.step.legal.includes(square)) return answer(square);
  },
  go(direction) {
    if (direction === "next") return findPuzzle();
  },
};
