// Setting up a position disc by disc. The discs are kept until they are studied or cancelled.

import { SQUARES } from "../../shared/board.js";
import { find, findAs } from "../../shared/dom.js";
import { fill, valuesOf } from "../forms.js";
import { STANDARD_START } from "../link.js";
import { flawOf } from "../open.js";
import { showStep } from "../stage.js";
import { openStudy, readGame, study, studyOf } from "../studies.js";
import { Study } from "../study.js";
import { currentMode, openMode } from "../tabs.js";
import { keep, recall, watch } from "../work.js";

const form = findAs("#setup-form", HTMLFormElement);
let position = STANDARD_START;

form.oninput = () => edit(`${position.slice(0, 64)} ${valuesOf(form).side}`);
form.onsubmit = async (event) => {
  event.preventDefault();
  const game = await readGame(position);
  showFlaw(flawOf(game));
  if (flawOf(game)) return;
  await openStudy(studyOf(game));
  await finish();
};
find("#setup-clear").onclick = () => edit("-".repeat(64) + position.slice(64));
find("#setup-start").onclick = () => edit(STANDARD_START);
find("#setup-cancel").onclick = finish;
watch("setup", () => currentMode() === setup && show(recall("setup", position)));

function finish() {
  keep("setup", null);
  return openMode("explore");
}

/** @param {string | null} flaw */
function showFlaw(flaw) {
  find("#setup-error").hidden = !flaw;
  find("#setup-error").textContent = flaw;
}

/** @param {string} next */
function edit(next) {
  if (next !== position) keep("setup", next);
  show(next);
}

/** @param {string} next */
function show(next) {
  position = next;
  showFlaw(null);
  fill(form, { side: position.slice(-1) });
  const [black, white, empties] = ["X", "O", "-"].map((cell) => position.slice(0, 64).split(cell).length - 1);
  const side = position.endsWith("X") ? "black" : "white";
  const status = "Setting up";
  showStep({
    position,
    side,
    black,
    white,
    empties,
    status,
    legal: [],
    over: false,
    last: null,
    opening: null,
  });
}

/** @type {Mode} */
export const setup = {
  enter: () => show(recall("setup", find("#board").dataset.position ?? study.step.position)),
  exported: async () => Study.of(await readGame(position)),
  click(square) {
    const [index, { disc }] = [SQUARES.indexOf(square), valuesOf(form)];
    edit(position.slice(0, index) + (position[index] === disc ? "-" : disc) + position.slice(index + 1));
  },
};
