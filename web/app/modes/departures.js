// In the Review tab: where the game left the user's repertoires.

import { element, find } from "../../shared/dom.js";
import { insist } from "../api.js";
import { repertoires, sourceOf } from "../repertoires.js";
import { study } from "../studies.js";

const list = find("#departures");
/** The request that the list answers. */
let asked = "";

/** @param {(at: number) => void} onPick Gets the number of moves to the last position of the repertoire. */
export async function showDepartures(onPick) {
  const { person } = study.data;
  const own = repertoires().filter(
    ({ color, study: name }) => name !== study.name && color === (person ?? color),
  );
  const request = { position: study.text(study.mainLine), repertoires: own.map(sourceOf) };
  const question = JSON.stringify(request);
  if (question === asked) return;
  asked = question;
  list.hidden = true;
  if (own.length === 0) return;
  /** @type {Departures} */
  const { departures } = await insist("train/departures", request);
  if (question !== asked) return;
  list.replaceChildren(
    ...departures.map(({ at, message }) => element("button", { onclick: () => onPick(at) }, message)),
  );
  list.hidden = departures.length === 0;
}
