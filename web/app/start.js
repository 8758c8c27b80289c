// Wires the parts of the page together, and decides what it shows first.

import { find, findAs } from "../shared/dom.js";
import { setUpExport } from "./export.js";
import { setUpClicks } from "./clicks.js";
import { setUpFocus } from "./focus.js";
import { remember } from "./forms.js";
import { adoptFirstFormatGame } from "./games.js";
import { entryView, restoreView } from "./history.js";
import { setUpKeys } from "./keys.js";
import { givenGames, library } from "./library.js";
import { followLink, linkedPosition } from "./link.js";
import { drill } from "./modes/drill.js";
import { explore } from "./modes/explore.js";
import { openings } from "./modes/openings.js";
import { play } from "./modes/play.js";
import { reviewMode } from "./modes/review.js";
import { setup } from "./modes/setup.js";
import { train } from "./modes/train.js";
import { openGivenFiles, setUpOpening } from "./open.js";
import { place } from "./place.js";
import { setUpStage } from "./stage.js";
import { adoptFirstFormatChanges, goTo, openEmptyStudy, openStudy, savedStudies } from "./studies.js";
import { Study } from "./study.js";
import { currentMode, openMode, revealStudy, setUpTabs } from "./tabs.js";
import { messageOf, toast } from "./toast.js";
import { keep, recall } from "./work.js";

export async function start() {
  remember(
    findAs("#theme-form", HTMLFormElement),
    ({ theme }) => (document.documentElement.dataset.theme = theme),
  );
  setUpTabs({ explore, review: reviewMode, play, openings, train, drill, setup });
  const latest = latestView();
  adoptFirstFormatChanges();
  await adoptFirstFormatGame();

  // A reload keeps its entry of the history, and anything else with a # is a link.
  const link = entryView() ? null : linkedPosition();
  const view = entryView() ?? place("view", latest);
  await openStudyOf(view).catch(openEmptyStudy);
  if (link !== null) await follow(link);

  setUpStage();
  setUpOpening();
  setUpExport();
  setUpKeys();
  setUpClicks();
  setUpFocus();
  find("#set-up").onclick = () => openMode("setup");
  find("#help").onclick = () => findAs("#help-dialog", HTMLDialogElement).showModal();
  addEventListener("popstate", showEntry);

  const files = library.files.join("\n");
  const areFilesNew = files !== recall("files", "") && library.files.length > 0;
  if (files !== recall("files", "")) keep("files", files);
  const opened = link === null && view ? openModeOf(view) : openMode("explore");
  if (areFilesNew && link === null) await openGivenFiles(givenGames());
  document.body.dataset.ready = "true";
  await opened;
}

/**
 * Where to begin in a browser that has not shown this work before.
 * @returns {View | null}
 */
function latestView() {
  const [data] = savedStudies();
  if (!data) return null;
  const { id, path, play } = data;
  return { mode: play?.turn ? "play" : "explore", name: `study/${id}`, unsaved: null, path, shown: path };
}

/** @param {View | null} view */
function openStudyOf(view) {
  const data = view && recall(view.name, view.unsaved);
  return view && data ? openStudy(new Study(data, view.path)) : openEmptyStudy();
}

/** @param {View} view */
function openModeOf({ mode, shown }) {
  return Promise.all([openMode(mode), currentMode().neutral && goTo(() => shown)]);
}

/** @param {string} link */
function follow(link) {
  return followLink(link).catch((error) => toast(`The link is not a position: ${messageOf(error)}`));
}

/** Follows Back, Forward and an address that was typed. */
async function showEntry() {
  const [view, link] = [entryView(), linkedPosition()];
  if (view) await restoreView(() => openStudyOf(view).then(() => openModeOf(view)));
  else if (link !== null) await follow(link).then(revealStudy);
}
