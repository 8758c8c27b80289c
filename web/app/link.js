// The part of the address after #, which names the position shown: its moves, after the board and the
// side to move if the start is not the standard one.

import { goTo, openedStudy, openStudy, readGame, studyOf } from "./studies.js";

export const STANDARD_START = `${"-".repeat(27)}OX------XO${"-".repeat(27)} X`;

/** @param {import("./study.js").Study} linked */
export function fragmentOf(linked) {
  const start = linked.data.start === STANDARD_START ? "" : `${linked.data.start.replace(" ", "+")}+`;
  return `#${start}${linked.path.join("")}`;
}

/** The position that the address names, or null if it is no link. A bare # names the start. */
export function linkedPosition() {
  if (!location.href.includes("#")) return null;
  return new URLSearchParams(`=${location.hash.slice(1).replaceAll("&", "%26")}`).get("") || "start";
}

/**
 * Shows `position` in the open study if that has it, and otherwise by itself.
 * @param {string} position
 */
export async function followLink(position) {
  const game = await readGame(position);
  const open = openedStudy();
  if (game.start === open.data.start && open.nodeAt(game.moves)) await goTo(() => game.moves);
  else await openStudy(studyOf(game, { borrowed: true }));
}
