// Messages above the panel, which stay until their cause ends or the user has read them.

import { element, find } from "../shared/dom.js";

/** @param {string} text Empty once all is well. */
export function showTrouble(text) {
  const box = find("#trouble");
  box.hidden = !text;
  if (box.textContent !== text) box.textContent = text;
}

/** @param {string} text */
export function tell(text) {
  const notice = element("p", { className: "notice" }, element("span", {}, text));
  notice.append(element("button", { onclick: () => notice.remove() }, "OK"));
  if (![...find("#alerts").children].some((other) => other.isEqualNode(notice)))
    find("#alerts").append(notice);
}
