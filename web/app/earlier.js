// The list of earlier work under Open: one row for each study and each game.

import { element, find, findAs } from "../shared/dom.js";
import { deleteStudy, restoreStudy } from "./edits.js";
import { counted } from "./library.js";
import { chooseGame } from "./modes/play.js";
import { openStudy, savedStudies } from "./studies.js";
import { Study } from "./study.js";
import { openMode, revealStudy } from "./tabs.js";
import { toast } from "./toast.js";

const ROWS_AT_ONCE = 40;

const dialog = findAs("#open-dialog", HTMLDialogElement);
const search = findAs("#find-study", HTMLInputElement);
const list = find("#studies");
/** @type {Study[]} The studies that match the search, of which the first are listed. */
let found = [];
/** @type {Set<Study>} The studies deleted since the dialog opened. */
const deleted = new Set();

search.oninput = listEarlierWork;
find("#more-studies").onclick = listMore;
dialog.addEventListener("close", () => {
  const studies = [...deleted];
  deleted.clear();
  if (studies.length === 0) return;
  const what = studies.length === 1 ? studies[0].title : `${studies.length} studies`;
  toast(`Deleted ${what}.`, { label: "Undo", run: () => studies.forEach(restoreStudy) });
});

export function listEarlierWork() {
  const all = savedStudies().flatMap((data) => (data.borrowed ? [] : [new Study(data)]));
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  found = all.filter((kept) => {
    const text =
      words.length > 0 ? `${kept.title} ${kept.about} ${notesOf(kept.data.root)}`.toLowerCase() : "";
    return words.every((word) => text.includes(word));
  });
  find("#earlier").hidden = all.length === 0;
  list.replaceChildren();
  listMore();
}

function listMore() {
  list.append(...found.slice(list.children.length, list.children.length + ROWS_AT_ONCE).map(rowOf));
  find("#more-studies").hidden = list.children.length >= found.length;
}

/**
 * @param {TreeNode} node
 * @returns {string}
 */
function notesOf({ note = "", next }) {
  return `${note} ${next.map(notesOf).join("")}`;
}

/** @param {Study} kept */
function rowOf(kept) {
  const { title, name, data } = kept;
  const isUnfinished = Boolean(data.play?.turn);
  const when = new Date(data.shown).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const details = [
    counted(kept.mainLine.length, "move"),
    isUnfinished ? "unfinished: play on" : kept.about,
    when,
  ];
  const open = element("button", {}, title, element("small", {}, details.filter(Boolean).join(" · ")));
  open.onclick = async () => {
    dialog.close();
    if (isUnfinished) chooseGame(name);
    await (isUnfinished ? openMode("play") : openStudy(kept).then(revealStudy));
  };
  const remove = element("button", { className: "destructive", ariaLabel: `Delete ${title}` }, "Delete");
  remove.onclick = () => {
    open.disabled = !open.disabled;
    remove.textContent = open.disabled ? "Restore" : "Delete";
    remove.ariaLabel = `${remove.textContent} ${title}`;
    if (deleted.delete(kept)) return restoreStudy(kept);
    deleted.add(kept);
    return deleteStudy(kept);
  };
  return element("li", {}, open, remove);
}
