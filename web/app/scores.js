// The live scores of the position shown.

import { Job } from "./api.js";
import { study } from "./studies.js";

/** How long a position is searched, in seconds, and how long when the user asks for more. */
const USUAL_TIME = 20;
const LONG_TIME = 600;

/** @type {Job<Scores>} */
const job = new Job("scores");

const live = {
  position: "",
  /** @type {Scores | null} */
  scores: null,
  running: false,
};

/** What is known of the position shown. The search may be a move ahead of it, while a click is answered. */
export function liveScores() {
  return live.position === study.text(study.path) ? live : { scores: null, running: live.running };
}

/**
 * Searches the study's position after `path`, unless that is being done already.
 * @param {() => void} onNews
 */
export function watchScores(onNews, { path = study.path, deeper = false } = {}) {
  const position = study.text(path);
  if (live.position === position && !deeper) return;
  Object.assign(live, { position, scores: deeper ? live.scores : null, running: true });
  job.start({ position, seconds: deeper ? LONG_TIME : USUAL_TIME }, (scores, state) => {
    // A search that is longer, or has been restarted, begins shallow again, which would be a step back.
    if (scores.depth >= (live.scores?.depth ?? 0)) live.scores = scores;
    live.running = state === "running";
    if (position === study.text(study.path)) onNews();
  });
}

export function stopScores() {
  job.stop();
  Object.assign(live, { position: "", scores: null, running: false });
}

/**
 * @param {ScoredMove[]} moves
 * @returns {Map<string, Mark>}
 */
export function scoreMarks(moves) {
  return new Map(
    moves.map(({ move, label, best, exact, book }) => [
      move,
      { text: label, note: exact ? "exact" : book ? "book" : "", kind: best ? "scored top" : "scored" },
    ]),
  );
}
