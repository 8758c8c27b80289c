"use strict";
const sections = [...document.querySelectorAll("section")];
const chooser = document.querySelector("select");
const viewers = new Map();
let viewer;

function addCell(board, text) {
  const cell = board.appendChild(document.createElement("div"));
  cell.textContent = text;
  return cell;
}

// Draws the empty board with its letters and numbers, and returns the squares from a1 to h8.
function buildBoard(board) {
  const squares = [];
  for (const letter of " abcdefgh") addCell(board, letter);
  for (let rank = 1; rank <= 8; rank++) {
    addCell(board, rank);
    for (let file = 0; file < 8; file++) squares.push(addCell(board, ""));
  }
  return squares;
}

function createViewer(section) {
  const find = (selector) => section.querySelector(selector);
  const steps = JSON.parse(section.dataset.steps);
  const squares = buildBoard(find(".board"));
  const graph = find(".graph");
  const mistakes = [...section.querySelectorAll("[data-step]")];
  const mistakeSteps = mistakes.map((button) => Number(button.dataset.step));
  let at = 0;

  function show(wanted = at) {
    at = Math.max(0, Math.min(steps.length - 1, wanted));
    const step = steps[at];
    squares.forEach((square, index) => {
      square.className = "square " + ({ X: "black", O: "white" }[step.board[index]] ?? "");
      square.textContent = "";
    });
    for (const [index, score, isBest] of step.scores) {
      squares[index].textContent = score;
      squares[index].classList.toggle("top", isBest);
    }
    squares[step.played]?.classList.add("played");
    squares[step.played]?.classList.toggle("error", mistakeSteps.includes(at));
    squares[steps[at - 1]?.played]?.classList.add("latest");
    find(".caption b").textContent = step.title;
    find(".caption span").textContent = step.text;
    find(".cursor").setAttribute("transform", `translate(${at * graph.dataset.pitch})`);
    mistakes.forEach((button, index) => button.toggleAttribute("aria-current", mistakeSteps[index] === at));
  }

  const go = {
    first: () => show(0),
    previous: () => show(at - 1),
    next: () => show(at + 1),
    last: () => show(steps.length),
    previousMistake: () => show(mistakeSteps.findLast((step) => step < at)),
    nextMistake: () => show(mistakeSteps.find((step) => step > at)),
  };
  for (const button of section.querySelectorAll("[data-go]")) button.onclick = go[button.dataset.go];
  find(".board").onclick = (event) => (event.target.matches(".latest") ? go.previous() : go.next());
  graph.onclick = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(graph.getScreenCTM().inverse());
    show(Math.round((point.x - graph.dataset.left) / graph.dataset.pitch));
  };
  mistakes.forEach((button, index) => {
    button.onclick = () => {
      show(mistakeSteps[index]);
      find(".viewer").scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
  });
  show();
  return { go, show };
}

function choose(index) {
  const section = sections[index];
  sections.forEach((other) => (other.hidden = other !== section));
  if (!viewers.has(section)) viewers.set(section, createViewer(section));
  viewer = viewers.get(section);
  document.title = section.querySelector("h1").textContent + " – review";
}

const KEYS = {
  Home: "first",
  ArrowLeft: "previous",
  ArrowRight: "next",
  End: "last",
  ArrowUp: "previousMistake",
  ArrowDown: "nextMistake",
};
document.addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.target === chooser || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  viewer.go[KEYS[event.key]]();
});

for (const section of sections) {
  const [players, circumstances] = ["h1", "header p"].map((selector) => section.querySelector(selector).textContent);
  chooser.add(new Option(`${section.dataset.index}. ${players} · ${circumstances}`));
}
chooser.hidden = sections.length < 2;
chooser.onchange = () => choose(chooser.selectedIndex);
choose(0);
// An address that ends in #12 opens the first game after 12 plies.
viewer.show(Number.parseInt(location.hash.slice(1), 10) || 0);
