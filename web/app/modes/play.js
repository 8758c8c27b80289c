// Play: a game against flank. The server holds nothing between moves: each request carries the game.
//
// Any number of tabs may show a game, but only its driver, the tab that last played or took it up,
// runs the clock and asks for flank's moves.

import { element, find, findAs } from "../../shared/dom.js";
import { insist, isReachable, pause, post } from "../api.js";
import { remember, valuesOf } from "../forms.js";
import { discardIfUnplayed, fileGame, latestGame } from "../games.js";
import { openingOptions } from "../library.js";
import { place, setPlace } from "../place.js";
import { scoreMarks } from "../scores.js";
import { showClocks, showStep } from "../stage.js";
import { Stopwatch } from "../stopwatch.js";
import { openStudy, savedStudy, study } from "../studies.js";
import { Study } from "../study.js";
import { openMode } from "../tabs.js";
import { isStopped, THIS_TAB, update, watch } from "../work.js";
import { historyOf } from "../work/changes.js";

/** flank's move is held back this long, in milliseconds, so that the eye can follow both moves. */
const REPLY_DELAY = 400;
const REPLY_DELAY_AFTER_PASS = 1500;
const LEVEL_NAMES = ["beginner", "easy", "medium", "hard", "very hard"];

const form = findAs("#new-game", HTMLFormElement);
/** Times the present move. */
const thinking = new Stopwatch();
/** The game's name in the saved work. */
let name = place("game", "");
/** The state of the game that `thinking`, `hint` and `errand` belong to. */
let followed = "";
/** @type {ScoredMove | null} */
let hint = null;
/** @type {AbortController | null} A request that any move makes pointless: a reply, a hint or a look at the clock. */
let errand = null;
/** @type {Promise<unknown>} The person's actions, which take effect in order. */
let actions = Promise.resolve();
let waitingActions = 0;
let isOpen = false;
let ticker = 0;

find("[name=opening]", form).append(...openingOptions());
remember(form, ({ level }) => {
  const name = level === "20" ? "full strength" : LEVEL_NAMES[Math.floor((Number(level) - 1) / 4)];
  find("#level-name").textContent = `${level}, ${name}`;
});
form.onsubmit = (event) => {
  event.preventDefault();
  inOrder(newGame);
};
find("#undo").onclick = () => act({ action: "undo" }, (view) => view.can_undo);
find("#resign").onclick = () => act({ action: "resign" }, (view) => view.turn !== null);
find("#hint").onclick = () => runErrand("hint");
find("#take-up").onclick = () => (drive(), follow());
find("#review-game").onclick = async () => {
  await openStudy(asStudy() ?? study);
  await openMode("review");
};
watch("study/", (changed) => {
  // A tab without a game joins the one that another tab starts.
  if (isOpen && !game() && savedStudy(changed)?.play) name = changed;
  if (isOpen && changed === name) follow();
});
document.addEventListener("visibilitychange", () => document.hidden && saveClock());
addEventListener("pagehide", saveClock);

function game() {
  return savedStudy(name);
}

function asStudy() {
  const data = game();
  return data?.play?.record ? new Study(data, data.play.moves) : null;
}

/** @param {string} chosen A game's name in the saved work. */
export function chooseGame(chosen) {
  saveClock();
  setPlace("game", (name = chosen));
  if (isOpen) (drive(), follow());
}

function isDriver() {
  return game()?.driver === THIS_TAB;
}

/** @param {PlayView} view */
function needsDriver({ turn, clocks }) {
  return turn === "engine" || (turn === "person" && clocks !== null);
}

function drive() {
  const data = game();
  if (data?.play && needsDriver(data.play) && !isDriver())
    update(name, { when: { id: data.id }, set: { driver: THIS_TAB } });
}

/** Keeps the time that the person has spent on the present move. */
function saveClock() {
  const view = game()?.play;
  thinking.runIf(false);
  if (isOpen && isDriver() && view?.turn === "person" && view.clocks)
    update(name, { when: { driver: THIS_TAB }, set: { thought: thinking.seconds } });
}

async function newGame() {
  const { color, clock, level, start, opening, corners } = valuesOf(form);
  if (start === "position" && study.step.over)
    throw new Error("The game in Explore is over: go back a move.");
  const starts = {
    opening: { opening },
    handicap: { handicap: Number(corners) },
    position: { opening: study.text(study.path) },
  };
  const view = await post("play/new", {
    color: color === "random" ? null : color,
    clock: clock || null,
    level: Number(level),
    start: starts[/** @type {keyof typeof starts} */ (start)] ?? start,
  });
  const [last, next] = [name, await fileGame(view, { id: crypto.randomUUID() })];
  chooseGame(next);
  discardIfUnplayed(last);
  find("#play").scrollTop = 0;
}

/** @param {() => Promise<void>} action */
function inOrder(action) {
  waitingActions++;
  const done = actions.then(action).finally(() => {
    waitingActions--;
    if (isOpen) follow();
  });
  actions = done.catch(() => {});
  return done;
}

/**
 * @param {{ action: string, move?: string }} action
 * @param {(view: PlayView) => boolean} isAllowed Asked when the action's turn comes.
 */
function act(action, isAllowed) {
  const chosen = name;
  return inOrder(async () => {
    const before = game();
    if (name !== chosen || !before?.play || !isAllowed(before.play)) return;
    endErrand();
    await fileGame(
      await insist("play", { ...action, game: before.play.game, seconds: thinking.seconds }),
      before,
    );
  });
}

/** @param {"reply" | "hint" | "wait"} action */
async function runErrand(action) {
  const before = game();
  if (!before?.play) return;
  endErrand();
  const { signal } = (errand = new AbortController());
  const delay = before.play.line?.at(-1) === "pass" ? REPLY_DELAY_AFTER_PASS : REPLY_DELAY;
  const request = { action, game: before.play.game, seconds: thinking.seconds };
  try {
    /** @type {[PlayView, unknown]} */
    const [view] = await Promise.all([
      insist("play", request, { signal }),
      action === "reply" && pause(delay),
    ]);
    if (action !== "hint" && !signal.aborted) await fileGame(view, before, { isAutomatic: true, signal });
    if (signal.aborted) return;
    hint = view.hint;
  } catch (error) {
    if (signal.aborted) return;
    // Play offers to go on, rather than asking again and again.
    if (action !== "hint") update(name, { when: { driver: THIS_TAB }, set: { driver: null } });
    errand = null;
    follow();
    throw error;
  }
  errand = null;
  follow();
}

function endErrand() {
  errand?.abort();
  errand = null;
}

function stateOfGame() {
  return `${name} ${historyOf(game())} ${game()?.driver}`;
}

/** Shows the game as it is now saved, and has flank move if it is its turn. */
function follow() {
  const data = game();
  const state = stateOfGame();
  if (state !== followed) (endErrand(), (hint = null));
  if (state !== followed || !isDriver()) thinking.reset(data?.thought ?? 0);
  followed = state;
  show();
  if (isDriver() && data?.play?.turn === "engine" && !errand && waitingActions === 0) runErrand("reply");
}

function show() {
  const view = game()?.play;
  find("#playing").hidden = !view;
  find("h2", form).textContent = view ? "New game" : "Play against flank";
  find("button", form).className = view?.turn ? "" : "primary";
  if (!view) return (showClocks(null), showStep(study.step, { legal: [] }));
  const { step, person, level, turn, line = view.moves } = view;
  const names = { black: `flank ${level}`, white: `flank ${level}`, [person]: "You" };
  showStep(step, {
    names,
    legal: turn === "person" ? step.legal : [],
    marks: scoreMarks(hint ? [hint] : []),
  });
  const opening = step.opening ? [element("b", {}, `${step.opening}: `)] : [];
  find("#play-moves").replaceChildren(...opening, line.join(" "));
  const enabled = {
    undo: view.can_undo,
    hint: turn === "person" && view.record,
    resign: turn,
    "review-game": view.record,
  };
  for (const [id, isOn] of Object.entries(enabled)) findAs(`#${id}`, HTMLButtonElement).disabled = !isOn;
  find("#review-game").className = turn ? "" : "primary";
  find("#take-up").hidden = isDriver() || !needsDriver(view);
  tick();
}

function tick() {
  const view = game()?.play;
  if (!view) return;
  const isPaused = isStopped() || !isReachable();
  // flank's search begins again when it is back, and its time with it.
  if (isPaused && view.turn === "engine") thinking.reset(0);
  thinking.runIf(isDriver() && !isPaused && !document.hidden && waitingActions === 0);
  const message = messageOf(view, isPaused);
  if (find("#play-message").textContent !== message) find("#play-message").textContent = message;

  if (!view.clocks || !view.turn || !view.record) return showClocks(view.clocks);
  const { side } = view.step;
  const left = view.clocks[side] - thinking.seconds;
  showClocks({ ...view.clocks, [side]: left });
  if (left < 0 && view.turn === "person" && thinking.isRunning && !errand) runErrand("wait");
}

/**
 * @param {NonNullable<StudyData["play"]>} view
 * @param {boolean} isPaused
 */
function messageOf(view, isPaused) {
  if (view.turn && isPaused) return "Paused until flank is back";
  if (needsDriver(view) && !isDriver()) return "Paused here, as another tab may be playing";
  if (view.turn === "person" && view.line?.at(-2) === "pass" && view.line.at(-1) !== "pass")
    return `You had to pass, and flank played ${view.line.at(-1)}. Your move`;
  return view.message;
}

/** @type {Mode} */
export const play = {
  enter() {
    isOpen = true;
    if (!game()?.play) name = latestGame();
    // The game also changes when it is deleted or restored under Open.
    ticker = setInterval(() => (stateOfGame() === followed ? tick() : follow()), 200);
    drive();
    follow();
  },
  leave() {
    saveClock();
    isOpen = false;
    endErrand();
    clearInterval(ticker);
    showClocks(null);
  },
  click(move) {
    return act({ action: "move", move }, (view) => view.turn === "person" && view.step.legal.includes(move));
  },
  go(direction) {
    if (direction === "previous") find("#undo").click();
  },
  exported: asStudy,
};
