// Opening games: by pasting, and by dropping or choosing files.

import { find, findAs } from "../shared/dom.js";
import { listEarlierWork } from "./earlier.js";
import { addFiles, counted, libraryGame } from "./library.js";
import { openEmptyStudy, openStudy, refreshStudy, studyOf } from "./studies.js";
import { currentMode, openMode, revealStudy } from "./tabs.js";
import { toast } from "./toast.js";

/** A game with at least this many moves is opened for review, and a shorter one for exploring. */
const MOVES_WORTH_A_REVIEW = 20;

const dialog = findAs("#open-dialog", HTMLDialogElement);
const pasted = findAs("#pasted", HTMLTextAreaElement);
const chooser = findAs("#files", HTMLInputElement);
const fault = find("#open-error");

export function setUpOpening() {
  find("#new").onclick = async () => {
    await openEmptyStudy();
    if (!currentMode().neutral) await revealStudy();
  };
  find("#open").onclick = () => {
    fault.hidden = true;
    listEarlierWork();
    dialog.showModal();
  };
  pasted.oninput = () => (fault.hidden = true);
  find("#paste-form").onsubmit = (event) => {
    event.preventDefault();
    openFiles([new File([pasted.value], "pasted text")]);
  };
  find("#choose-files").onclick = () => chooser.click();
  chooser.onchange = () => {
    openFiles([...(chooser.files ?? [])]);
    chooser.value = "";
  };
  document.addEventListener("paste", (event) => {
    if (event.target instanceof Element && event.target.matches("textarea, input:not([type=checkbox])"))
      return;
    const text = event.clipboardData?.getData("text").trim();
    openFiles(text ? [new File([text], "pasted text")] : [...(event.clipboardData?.files ?? [])]);
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openFiles([...event.dataTransfer.files]);
    });
  }
}

/**
 * Why a position is not worth a study, if it is not.
 * @param {GameView} game
 */
export function flawOf({ steps: [start] }) {
  if (!start.over) return null;
  const centre = [27, 28, 35, 36].map((index) => start.position[index]);
  const advice = centre.includes("-") ? " A game usually has discs on all of d4, e4, d5 and e5." : "";
  return `Neither side can move in this position.${advice}`;
}

/** @param {GameView} game */
async function openGame(game) {
  const flaw = flawOf(game);
  await openStudy(studyOf(game, { borrowed: flaw !== null }));
  await (game.moves.length >= MOVES_WORTH_A_REVIEW ? openMode("review") : revealStudy());
  return flaw;
}

/**
 * A single game becomes a study; several join the games of the Openings tab.
 * @param {File[]} files
 */
async function openFiles(files) {
  if (files.length === 0) return;
  const { game, added, messages } = await addFiles(files);
  if (game || added > 0) dialog.close();
  const flaw = game && (await openGame(game));
  if (flaw) messages.push(flaw);
  if (added > 0) {
    await openMode("openings");
    await refreshStudy();
    messages.unshift(`Added ${counted(added, "game")}.`);
  }
  fault.hidden = messages.length === 0;
  fault.textContent = messages.join("\n");
  if (game || added > 0) pasted.value = "";
  if (!dialog.open && messages.length > 0) toast(messages.join("\n"));
}

/**
 * Shows what was named on the command line.
 * @param {number} games
 */
export async function openGivenFiles(games) {
  if (games === 1) return openGame(await libraryGame(0));
  await openEmptyStudy();
  await openMode("openings");
}
