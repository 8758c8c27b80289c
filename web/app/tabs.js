// Which mode is open.

import { find } from "../shared/dom.js";
import { recordView } from "./history.js";
import { browse, onStudyChange } from "./studies.js";

const tabs = [...find("#tabs").querySelectorAll("button")];
/** @type {Record<string, Mode>} */
let modes = {};
let current = "";

/** @param {Record<string, Mode>} all */
export function setUpTabs(all) {
  modes = all;
  for (const tab of tabs) tab.onclick = () => openMode(tab.dataset.mode ?? "");
  onStudyChange(showStudy);
}

export function currentMode() {
  return modes[current];
}

/** @param {string} name */
export async function openMode(name) {
  if (name === current) return;
  modes[current]?.leave?.();
  current = name in modes ? name : "explore";
  for (const other of Object.keys(modes)) find(`#${other}`).hidden = other !== current;
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.mode === current ? "page" : null;
  find("#steps").hidden = !currentMode().showStudy;
  document.body.dataset.mode = current;
  browse(currentMode().neutral ?? false);
  const entered = currentMode().enter();
  showStudy();
  await entered;
}

/** @param {number} offset */
export function openNeighbour(offset) {
  const index = tabs.findIndex((tab) => tab.dataset.mode === current);
  tabs.at((index + offset) % tabs.length)?.click();
}

/** Leaves a mode that does not show the study. */
export function revealStudy() {
  return openMode(currentMode()?.showStudy && !currentMode().neutral ? current : "explore");
}

function showStudy() {
  const mode = currentMode();
  if (!mode) return;
  mode.showStudy?.();
  recordView(current, mode.showStudy !== undefined);
}
