// Explore: play any move, and see every move's score.

import { element, find, findAs } from "../../shared/dom.js";
import { canUndo, cut, editHistory, playSquare, promote, redo, undo } from "../edits.js";
import { rememberedBox } from "../forms.js";
import { showNote } from "../note.js";
import { liveScores, scoreMarks, stopScores, watchScores } from "../scores.js";
import { showStudyStep } from "../stage.js";
import { stepThrough, study } from "../studies.js";
import { hideToast, toast } from "../toast.js";
import { showTree } from "../tree.js";

/** How many moves of a line are drawn on the board while the pointer is on it. */
const PREVIEW_MOVES = 8;

const scoresOn = rememberedBox("scores-on", showStudy);
const lines = find("#lines");
/** @type {string | null} */
let previewed = null;
/** @type {{ count: number, latest?: object }} The deletions in a row that the toast offers to undo. */
let deletions = { count: 0 };

find("#deeper").onclick = () => watchScores(showScores, { deeper: true });
find("#promote").onclick = promote;
find("#undo-edit").onclick = undo;
find("#redo-edit").onclick = redo;
find("#delete").onclick = async () => {
  await cut();
  const latest = editHistory().done.at(-1);
  if (latest?.edit.kind !== "cut" || latest === deletions.latest) return;
  const isRun = !find("#toast").hidden && deletions.latest === editHistory().done.at(-2);
  const count = isRun ? deletions.count + 1 : 1;
  deletions = { count, latest };
  const where = latest.original ? " in a copy. The game stays as it was played" : "";
  toast(`Deleted ${latest.from.at(-1)} and what followed${where}.`, {
    label: "Undo",
    run: () => Array.from({ length: count }, undo),
  });
};

/** @param {string} square */
function click(square) {
  // The search does not wait for the move's own request, which would double the time to the first scores.
  if (scoresOn.checked && study.step.legal.includes(square))
    watchScores(showScores, { path: [...study.path, square] });
  return playSquare(square);
}

function showStudy() {
  previewed = null;
  if (scoresOn.checked) watchScores(showScores);
  else stopScores();
  showScores();
  showTree(find("#tree"));
  find("#opening-name").textContent = study.step.opening ?? "Moves";
  find("#about").textContent = study.about;
  find("#promote").hidden = study.sharedMoves === study.path.length;
  find("#delete").hidden = study.path.length === 0;
  const { done, undone } = editHistory();
  findAs("#undo-edit", HTMLButtonElement).disabled = !canUndo();
  find("#redo-edit").hidden = undone.length === 0;
  // The toast's offer lapses once anything else has been done.
  if (deletions.latest && deletions.latest !== done.at(-1) && done.at(-1)?.edit.kind !== "cut") {
    deletions = { count: 0 };
    hideToast();
  }
  showNote(find("#notation"));
}

function showScores() {
  const { scores, running } = liveScores();
  const moves = scores?.moves ?? [];
  const preview = moves.find(({ move }) => move === previewed);
  showStudyStep(preview ? previewMarks(preview) : scoreMarks(moves));
  find("#standing").textContent = scores?.standing ?? (running ? "Thinking…" : "Scores are off");
  find("#certainty").textContent = scores ? scores.certainty + (running ? " · searching" : "") : "\u00a0";
  find("#deeper").hidden = running || !scores || scores.settled;
  lines.hidden = !scoresOn.checked;
  // The rows are kept, so that one is not swapped for another in the middle of a click.
  while (lines.children.length > moves.length) lines.lastElementChild?.remove();
  moves.forEach((line, index) => {
    const button = lines.children[index]?.firstElementChild;
    showLine(button instanceof HTMLButtonElement ? button : addRow(), line);
  });
}

function addRow() {
  const parts = [element("b"), element("span", { className: "score" }), element("small")];
  const button = element("button", {}, ...parts, element("span", { className: "pv" }));
  button.onclick = () => click(button.value);
  // A row that appears under a resting pointer must not hide the scores, so only a movement counts.
  button.onpointermove = button.onpointerleave = (event) => {
    previewed = event.type === "pointermove" && event.pointerType === "mouse" ? button.value : null;
    showScores();
  };
  lines.append(element("li", {}, button));
  return button;
}

/**
 * @param {HTMLButtonElement} button
 * @param {ScoredMove} line
 */
function showLine(button, { move, label, best, pv, exact, book, depth }) {
  button.value = move;
  button.className = best ? "top" : "";
  const texts = [move, label, exact ? "exact" : book ? "book" : `d ${depth}`, pv.slice(1).join(" ")];
  texts.forEach((text, index) => {
    if (button.children[index].textContent !== text) button.children[index].textContent = text;
  });
}

/**
 * @param {ScoredMove} line
 * @returns {Map<string, Mark>}
 */
function previewMarks({ pv }) {
  const sides = study.step.side === "black" ? ["black", "white"] : ["white", "black"];
  const discs = pv.map((move, ply) => ({ move, side: sides[ply % 2] })).filter(({ move }) => move !== "pass");
  return new Map(
    discs
      .slice(0, PREVIEW_MOVES)
      .map(({ move, side }, at) => [move, { text: String(at + 1), kind: `scored ghost-${side}` }]),
  );
}

/** @type {Mode} */
export const explore = { enter() {}, leave: stopScores, click, go: stepThrough, showStudy };
