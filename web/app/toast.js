// Short messages at the foot of the page.

import { element, find } from "../shared/dom.js";

const box = find("#toast");
let timer = 0;

// A message is about the last thing that the user did, so the next thing ends it.
for (const type of ["click", "keydown", "paste", "drop", "popstate"])
  addEventListener(type, () => box.querySelector("button") || hideToast(), { capture: true });

/**
 * @param {string} text
 * @param {{ label: string, run: () => void }} [action]
 */
export function toast(text, action) {
  box.replaceChildren(text);
  if (action) box.append(element("button", { onclick: action.run }, action.label));
  box.onclick = hideToast;
  box.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(hideToast, (action ? 8000 : 3000) + 40 * text.length);
}

export function hideToast() {
  box.hidden = true;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
