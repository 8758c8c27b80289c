// The user's repertoires, each a study to be learnt for one colour, and the cards that schedule them.

import { capitalized } from "../shared/dom.js";
import { post } from "./api.js";
import { savedStudy } from "./studies.js";
import { keep, recallAll } from "./work.js";

/**
 * @typedef {object} Repertoire An item of the saved work.
 * @property {string} study The study's name in the saved work.
 * @property {Color} color
 * @property {string} name
 */

/** @param {Repertoire} repertoire */
export function idOf({ study, color }) {
  return `repertoire/${color}/${study}`;
}

/** @param {Repertoire} repertoire */
export function titleOf({ name, color }) {
  return `${capitalized(color)}: ${name}`;
}

/** Those whose study still exists, in the order of their titles. */
export function repertoires() {
  /** @type {Repertoire[]} */
  const all = recallAll("repertoire/");
  return all.filter(({ study }) => savedStudy(study)).sort((a, b) => titleOf(a).localeCompare(titleOf(b)));
}

/**
 * A repertoire as flank's requests take it.
 * @param {Repertoire} repertoire
 */
export function sourceOf({ study, color, name }) {
  const data = savedStudy(study);
  return { name, color, start: data?.start, root: data?.root };
}

/**
 * Begins a line, or marks an attempt and keeps its card.
 * @param {Repertoire} repertoire
 * @param {{ ahead?: boolean, attempt?: { moves: string[], move: string | null, shown: boolean } }} [more]
 */
export async function nextLesson(repertoire, more) {
  /** @type {[string, Card][]} */
  const kept = recallAll("card/");
  const request = { repertoire: sourceOf(repertoire), cards: Object.fromEntries(kept), now: Date.now() };
  /** @type {Lesson} */
  const lesson = await post("train", { ...request, ...more });
  if (lesson.card) keep(`card/${lesson.card[0]}`, lesson.card);
  return lesson;
}
