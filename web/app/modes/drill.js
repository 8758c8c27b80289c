// Drill: endgame positions with a single best move. The solver marks each answer.

import { capitalized, find, findAs } from "../../shared/dom.js";
import { lineRow } from "../../shared/report.js";
import { post } from "../api.js";
import { remember, valuesOf } from "../forms.js";
import { scoreMarks } from "../scores.js";
import { showStep } from "../stage.js";
import { openStudy, readGame, savedStudies, study, studyOf } from "../studies.js";
import { Study } from "../study.js";
import { openMode } from "../tabs.js";
import { messageOf } from "../toast.js";
import { recall, update, watch } from "../work.js";

/** How many of the latest puzzles are not asked again, and how many of the latest studies give puzzles. */
const REMEMBERED = 200;
/** What has happened at a puzzle that has only just been set. */
const UNTRIED = {
  tried: /** @type {string[]} */ ([]),
  marking: /** @type {Marking | null} */ (null),
  isRevealed: false,
};
const FIRST_STATE = {
  ...UNTRIED,
  puzzle: /** @type {Puzzle | null} */ (null),
  /** Set once the puzzle is tried again, which does not count. */
  isRetry: /** @type {true | null} */ (null),
  asked: 0,
  solved: 0,
  seen: /** @type {string[]} */ ([]),
};

const form = findAs("#drill-form", HTMLFormElement);
const trouble = find("#drill-error");
let isOpen = false;
let search = new AbortController();
/** @type {{ count: number, study: Study } | null} How many moves of the best line are on the board. */
let followed = null;

remember(form);
watch("drill", () => follow(0));
form.onsubmit = (event) => {
  event.preventDefault();
  findPuzzle();
};
find("#next-puzzle").onclick = findPuzzle;
find("#give-up").onclick = () => answer(null);
find("#retry-puzzle").onclick = () => {
  update("drill", { when: { puzzle: state().puzzle }, set: { ...UNTRIED, isRetry: true } });
  follow(0);
};
find("#explore-puzzle").onclick = async () => {
  await openStudy(studyOf(await readGame(state().puzzle?.record ?? "start"), { borrowed: true }));
  await openMode("explore");
};

/** All of the browser's tabs share one drill. */
function state() {
  return { ...FIRST_STATE, ...recall("drill", {}) };
}

/**
 * @param {Record<string, string>} choices
 * @returns {Promise<DrillGame[]>}
 */
async function gamesFor({ source, player }) {
  if (source === "fresh") return [];
  if (source !== "mine") {
    /** @type {Sample} */
    const sample = await post("drill/games", source === "player" ? { player } : {});
    return sample.games;
  }
  const own = savedStudies().filter((data) => !data.borrowed);
  return own.slice(0, REMEMBERED).map((data) => {
    const kept = new Study(data);
    return { position: kept.text(kept.mainLine), record: data.record, color: data.person ?? null };
  });
}

async function findPuzzle() {
  const choices = valuesOf(form);
  search.abort();
  const { signal } = (search = new AbortController());
  try {
    const request = { source: choices.source, empties: Number(choices.empties), seen: state().seen };
    /** @type {Puzzle} */
    const puzzle = await post("drill", { ...request, games: await gamesFor(choices) }, { signal });
    const set = { ...UNTRIED, puzzle, isRetry: null };
    update("drill", { set, include: { seen: puzzle.step.position }, most: REMEMBERED });
    trouble.hidden = true;
    await follow(0);
  } catch (error) {
    if (signal.aborted) return;
    trouble.textContent = `${capitalized(messageOf(error))}`;
    trouble.hidden = false;
  }
  find("#drill").scrollTop = 0;
}

/** @param {string | null} move Null gives up. */
async function answer(move) {
  const { puzzle } = state();
  /** @type {Marking} */
  const marking = await post("drill/check", { position: puzzle?.step.position, move });
  const add = { asked: 1, solved: Number(marking.correct) };
  const include = move && !marking.correct ? { tried: move } : undefined;
  update("drill", { when: { puzzle, marking: null, isRetry: null }, add });
  update("drill", {
    when: { puzzle, isRevealed: false },
    include,
    set: { marking, isRevealed: marking.correct || !move },
  });
  await follow(0);
}

/**
 * The puzzle as a study, at the position after some moves of its best line.
 * @param {number} count
 */
function studyAt(count) {
  const { puzzle, marking } = state();
  const moves = (marking?.line ?? []).slice(0, count).map(({ move }) => move);
  return (
    puzzle &&
    Study.nameless(
      puzzle.step.position,
      moves.filter((move) => move !== "pass"),
    )
  );
}

/** @param {number} count */
async function follow(count) {
  const shown = count > 0 ? studyAt(count) : null;
  if (shown) await shown.load(shown.path);
  followed = shown && { count, study: shown };
  if (isOpen) show();
}

function show() {
  const { puzzle, marking, isRevealed, tried, asked, solved } = state();
  find("#drill-score").textContent =
    asked > 0 ? `${solved} of ${asked} solved at the first try.` : "Each puzzle has a single best move.";
  find("#puzzle").hidden = !puzzle;
  find("button", form).className = puzzle ? "" : "primary";
  if (!puzzle) return showStep(study.step, { legal: [] });

  const marks = scoreMarks((marking?.moves ?? []).filter(({ move }) => isRevealed || tried.includes(move)));
  for (const move of tried) marks.set(move, { ...marks.get(move), kind: "scored wrong" });
  if (followed) showStep(followed.study.step, { legal: [] });
  else showStep(puzzle.step, { marks, legal: isRevealed ? [] : puzzle.step.legal });

  find("#task").textContent = `${capitalized(puzzle.step.side)} to play: find the best move`;
  find("#origin").textContent = puzzle.origin;
  const played = isRevealed && puzzle.played ? ` The game went ${puzzle.played}.` : "";
  find("#marking").textContent = marking ? marking.message + played : "Click a square.";
  find("#marking").className = marking?.correct ? "right" : marking && !isRevealed ? "fault" : "";
  const [line, count] = [isRevealed && marking ? marking.line : [], followed?.count ?? 0];
  const pick = (/** @type {number} */ picked) => follow(picked === count ? 0 : picked);
  find("#solution").replaceChildren(lineRow("Best line", line, count, pick));
  find("#solution").hidden = line.length === 0;
  find("#give-up").hidden = isRevealed;
  find("#retry-puzzle").hidden = !isRevealed;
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
    trouble.hidden = true;
    search.abort();
  },
  click(square) {
    const { isRevealed, puzzle } = state();
    if (!isRevealed && puzzle?.step.legal.includes(square)) return answer(square);
  },
  go(direction) {
    if (direction === "next") return findPuzzle();
  },
  exported: () => followed?.study ?? studyAt(0),
};
