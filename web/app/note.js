// The note on the move shown. There is one field, which moves to the tab that shows it.

import { findAs } from "../shared/dom.js";
import { writeNote } from "./edits.js";
import { refreshStudy, study } from "./studies.js";

const field = findAs("#note", HTMLTextAreaElement);
/** The note that the user is typing into, which another tab may have changed since. */
let shown = "";
/** @type {string[]} The note's move. The study is already at the next while a click is being answered. */
let path = [];

field.oninput = () => {
  writeNote(path, shown, field.value);
  shown = field.value;
  refreshStudy();
};

/** @param {HTMLElement} host */
export function showNote(host) {
  if (field.parentElement !== host) host.append(field);
  field.placeholder = `Add a note to ${study.path.length > 0 ? "this move" : "the start"}`;
  [shown, path] = [study.node.note ?? "", study.path];
  if (field.value === shown) return;
  // When another tab's version arrives, the user's own is the last paragraph.
  const fromEnd = field.value.length - field.selectionStart;
  field.value = shown;
  if (document.activeElement === field) field.selectionStart = field.selectionEnd = shown.length - fromEnd;
}
