// Train: the board plays the opponent's moves of a repertoire, and the user answers from memory.

import { capitalized, find, findAs } from "../../shared/dom.js";
import { pause } from "../api.js";
import { counted } from "../library.js";
import { place, setPlace } from "../place.js";
import { idOf, nextLesson, repertoires, titleOf } from "../repertoires.js";
import { showStep } from "../stage.js";
import { openStudy, savedStudy, study } from "../studies.js";
import { Study } from "../study.js";
import { openMode } from "../tabs.js";
import { toast } from "../toast.js";
import { keep, watch } from "../work.js";
import { setUpRepertoireForm, showRepertoireForm } from "./train-form.js";

/** The user's move stays on the board this long before the reply, in milliseconds. */
const REPLY_DELAY = 350;
/** How often the counts are taken again while no line is being played, in milliseconds. */
const RECOUNT_INTERVAL = 30_000;

const chooser = findAs("#repertoires", HTMLSelectElement);
const begin = findAs("#next-line", HTMLButtonElement);
let isOpen = false;
/** Counts the requests, so that only the answer to the latest is shown. */
let turn = 0;
let isWaiting = false;
let timer = 0;
/** @type {Counts | null} */
let counts = null;
/** @type {{ lesson: Lesson, ahead: boolean, wrong: string | null } | null} The line being played. */
let line = null;

setUpRepertoireForm((made) => {
  choose(idOf(made));
  find("#train").scrollTop = 0;
});
for (const prefix of ["repertoire/", "card/", "study/"]) watch(prefix, recount);
chooser.onchange = () => choose(chooser.value);
begin.onclick = beginLine;
find("#show-move").onclick = () => attempt(null);
find("#explore-line").onclick = async () => {
  const shown = studyShown();
  if (shown) await openStudy(shown).then(() => openMode("explore"));
};
find("#remove-repertoire").onclick = () => {
  const removed = chosen();
  if (!removed) return;
  keep(idOf(removed), null);
  choose("");
  const restore = () => (keep(idOf(removed), removed), choose(idOf(removed)));
  toast(`${titleOf(removed)} is no longer trained. Its study stays.`, { label: "Undo", run: restore });
};

function chosen() {
  const all = repertoires();
  return all.find((repertoire) => idOf(repertoire) === place("repertoire", "")) ?? all.at(0);
}

/** @param {string} id */
function choose(id) {
  setPlace("repertoire", id);
  [line, counts, isWaiting] = [null, null, false];
  return recount();
}

function studyShown() {
  const data = savedStudy(chosen()?.study ?? "");
  return data && new Study(data, line?.lesson.moves ?? []);
}

async function recount() {
  const repertoire = chosen();
  if (!repertoire) line = null;
  if (!isOpen || isWaiting) return;
  show();
  const mine = ++turn;
  // Another tab's changes come many at once.
  await pause(0);
  if (!repertoire || mine !== turn) return;
  const lesson = await nextLesson(repertoire);
  if (mine !== turn) return;
  counts = lesson.counts;
  show();
}

function beginLine() {
  const ahead = counts !== null && counts.due + counts.unseen === 0;
  return ask(ahead, null);
}

/** @param {string | null} move Null gives up. */
function attempt(move) {
  if (!line?.lesson.asking || isWaiting) return;
  const { moves, answers } = line.lesson;
  return ask(line.ahead, { moves, move, shown: answers.length > 0 });
}

/**
 * @param {boolean} ahead
 * @param {{ moves: string[], move: string | null, shown: boolean } | null} tried
 */
async function ask(ahead, tried) {
  const [repertoire, mine] = [chosen(), ++turn];
  if (!repertoire) return;
  isWaiting = true;
  try {
    const lesson = await nextLesson(repertoire, { ahead, attempt: tried ?? undefined });
    const played = (tried?.moves.length ?? Infinity) + 1;
    if (lesson.moves.length > played && mine === turn && isOpen) {
      showStep(lesson.steps[played], { legal: [] });
      await pause(REPLY_DELAY);
    }
    if (mine !== turn) return;
    line = { lesson, ahead, wrong: lesson.answers.length > 0 ? (tried?.move ?? null) : null };
    counts = lesson.counts;
  } finally {
    if (mine === turn) isWaiting = false;
  }
  show();
}

function show() {
  if (!isOpen) return;
  const repertoire = chosen();
  find("#lesson").hidden = !repertoire;
  showRepertoireForm(!repertoire);
  if (!repertoire) return showStep(study.step, { legal: [] });
  const options = repertoires().map((other) => new Option(titleOf(other), idOf(other)));
  if (options.map(({ text }) => text).join("") !== chooser.textContent) chooser.replaceChildren(...options);
  chooser.value = idOf(repertoire);
  showCounts();

  const { asking = false, answers = [], note = null } = line?.lesson ?? {};
  const step = line?.lesson.steps.at(-1);
  /** @type {Map<string, Mark>} */
  const marks = new Map(answers.map((square) => [square, { text: "✓", kind: "scored top" }]));
  if (line?.wrong) marks.set(line.wrong, { text: "✗", kind: "scored wrong" });
  const names = { black: "", white: "", [repertoire.color]: "You" };
  showStep(step ?? study.step, { marks, names, legal: step && asking ? step.legal : [] });
  find("#lesson-task").textContent = task(repertoire.color);
  find("#lesson-task").className = answers.length > 0 ? "fault" : line && !asking ? "right" : "";
  find("#lesson-note").textContent = note;
  find("#lesson-note").hidden = !note;
  find("#show-move").hidden = !asking || answers.length > 0;
  begin.className = asking ? "" : "primary";
}

function showCounts() {
  const { unseen = 0, due = 0, known = 0 } = counts ?? {};
  const all = unseen + due + known;
  const text = `${due} due · ${unseen} new · ${known} of ${counted(all, "position")} known`;
  find("#lesson-counts").textContent = counts ? text : "\u00a0";
  findAs("#lesson-progress", HTMLProgressElement).value = known / Math.max(1, all);
  begin.textContent = counts && due + unseen === 0 ? "Practise anyway" : line ? "Next line" : "Start";
  begin.disabled = all === 0;
}

/** @param {Color} color */
function task(color) {
  const { asking, answers = [], steps = [] } = line?.lesson ?? {};
  const opening = steps.at(-1)?.opening;
  if (answers.length > 0) return `${line?.wrong ? `Not ${line.wrong}. ` : ""}Play ${answers.join(" or ")}.`;
  if (asking) return `${opening ? `${opening}: w` : "W"}hat do you play?`;
  if (!counts) return "\u00a0";
  if (counts.due + counts.unseen > 0) return line ? "That line is done." : "Play your moves from memory.";
  if (counts.next_due === null) return `This study has no move for ${capitalized(color)} yet.`;
  const when = new Date(counts.next_due).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return `Nothing is due until ${when}.`;
}

/** @type {Mode} */
export const train = {
  enter() {
    isOpen = true;
    timer = setInterval(() => line?.lesson.asking || recount().catch(() => {}), RECOUNT_INTERVAL);
    show();
    return recount();
  },
  leave() {
    isOpen = false;
    clearInterval(timer);
  },
  click(square) {
    if (line?.lesson.steps.at(-1)?.legal.includes(square)) return attempt(square);
  },
  go(direction) {
    if (direction === "next" && !line?.lesson.asking) begin.click();
  },
  exported: studyShown,
};
