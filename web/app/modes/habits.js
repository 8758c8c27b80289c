// In the Openings tab: the moves that cost the chosen player most.

import { discIcon, element, find, updateChildren } from "../../shared/dom.js";
import { insist, Job, pause } from "../api.js";
import { counted } from "../library.js";

/** A name is looked up once the typing has paused for this long, in milliseconds. */
const TYPING_PAUSE = 300;

const box = find("#habits");
/** @type {Job<Habits>} */
const job = new Job("habits");
/** The question that the list answers. */
let asked = "";

/**
 * @param {Record<string, string>} filter The list is hidden unless it names a player.
 * @param {string} version Changes whenever the games do.
 * @param {(moves: string) => void} onPick
 */
export async function showHabits(filter, version, onPick) {
  const question = JSON.stringify([filter, version]);
  if (question === asked) return;
  stopHabits();
  asked = question;
  box.hidden = !filter.player;
  if (!filter.player) return;
  show({ habits: [] }, false, onPick);
  await pause(TYPING_PAUSE);
  if (asked !== question) return;
  // The table reports a filter that cannot be read.
  const choices = await insist("habits/choices", filter).catch(() => ({ choices: [] }));
  if (asked === question) await job.start(choices, (found, state) => show(found, state === "done", onPick));
}

export function stopHabits() {
  asked = "";
  job.stop();
}

/**
 * @param {Habits} found
 * @param {boolean} isDone
 * @param {(moves: string) => void} onPick
 */
function show({ habits }, isDone, onPick) {
  const rows = habits.map((habit) => {
    const { line, number, side, move, best, loss, games, wins, reached, opening } = habit;
    const title = `${number}. ${move} loses ${loss.toFixed(1)} discs; ${best} is better`;
    const details = [`${games} of ${counted(reached, "game")}, ${wins} won`, opening].filter(Boolean);
    const parts = [discIcon(side), title, element("small", {}, details.join(" · "))];
    return element("li", {}, element("button", { onclick: () => onPick(line) }, ...parts));
  });
  const none = element("li", { className: "faint" }, isDone ? "None was found." : "Looking…");
  updateChildren(find("ol", box), rows.length > 0 ? rows : [none]);
}
