// The moves of the study as text, with each variation under the move that it replaces.

import { element } from "../shared/dom.js";
import { goTo, study } from "./studies.js";
import { extend } from "./work/tree.js";

/** @param {HTMLElement} host */
export function showTree(host) {
  // Moves that are only being looked at are listed too.
  const root = study.nodeAt(study.path) ? study.data.root : structuredClone(study.data.root);
  const current = extend(root, study.path);
  const end = study.isRecord ? study.mainLine.length : Infinity;
  const hint = element("p", { className: "faint" }, "Click a square to play it, or paste a game.");
  host.replaceChildren(root.next.length > 0 ? lineFrom(root.next, [], current, end) : hint);
  const button = host.querySelector("[aria-current]");
  // Only the list scrolls, and the panel stays put.
  if (button instanceof HTMLElement) host.scrollTop = button.offsetTop - host.clientHeight / 2;
}

/**
 * @param {TreeNode[]} choices The first is followed, and the others branch off.
 * @param {string[]} before
 * @param {TreeNode} current
 * @param {number} end After this many moves, all choices branch off.
 * @returns {HTMLElement}
 */
function lineFrom(choices, before, current, end = Infinity) {
  const line = element("div", { className: "moves" });
  while (choices.length > 0 && before.length < end) {
    const [node, ...others] = choices;
    const path = [...before, node.move];
    const properties = {
      className: node.note ? "noted" : "",
      title: node.note ?? "",
      ariaCurrent: node === current ? "true" : null,
      onclick: () => goTo(() => path),
    };
    line.append(element("button", properties, element("small", {}, String(path.length)), node.move));
    if (study.forcesPass(path)) line.append(element("span", { className: "pass" }, "pass"));
    for (const other of others) line.append(lineFrom([other], before, current));
    [choices, before] = [node.next, path];
  }
  for (const other of choices) line.append(lineFrom([other], before, current));
  return line;
}
