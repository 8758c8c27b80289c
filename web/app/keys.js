// The keyboard. The letters a to h begin the name of a square, so no command has one of them.

import { ARROWS } from "../shared/arrows.js";
import { currentMode, openNeighbour } from "./tabs.js";

/** @type {Record<string, string | undefined>} The control that each key presses, if it is in sight. */
const CONTROLS = {
  n: "#new",
  o: "#open",
  s: "#set-up",
  x: "#export",
  t: "#turn",
  v: "#scores-on",
  i: "#hint",
  m: "#note",
  u: "#undo-edit, #undo",
  r: "#redo-edit",
  "?": "#help",
  " ": "#lines button",
  delete: "#delete",
  escape: "#setup-cancel",
};

export function setUpKeys() {
  let file = "";
  document.addEventListener("keydown", (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
    const isPressing = event.key === " " && target !== document.body;
    if (isPressing || document.querySelector("dialog[open]")) return;
    if (isTyping && event.key === "Escape" && target instanceof HTMLElement) target.blur();
    if (isTyping) return;

    const key = keyOf(event);
    const square = file + key;
    file = /^[a-h]$/.test(key) ? key : "";
    const [direction, selector] = [key && ARROWS[event.key], CONTROLS[key]];
    const control = selector && [...document.querySelectorAll(selector)].find((one) => one.checkVisibility());
    if (/^[a-h][1-8]$/.test(square)) currentMode().click(square);
    else if (direction && currentMode().go) currentMode().go?.(direction);
    else if (key === "[" || key === "]") openNeighbour(key === "[" ? -1 : 1);
    else if (control instanceof HTMLTextAreaElement) control.focus();
    else if (control instanceof HTMLElement) control.click();
    else return;
    event.preventDefault();
  });
}

/**
 * The key in lower case, or "" for a shortcut of the browser's. The usual undo and redo count as u and r.
 * @param {KeyboardEvent} event
 */
function keyOf(event) {
  const key = event.key.toLowerCase();
  if (event.altKey) return "";
  if (!event.ctrlKey && !event.metaKey) return key;
  return key === "z" ? (event.shiftKey ? "r" : "u") : "";
}
