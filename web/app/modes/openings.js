// Openings: the name of the opening, the book's scores, and what the files' games played.

import { capitalized, discIcon, element, find, findAs, updateChildren } from "../../shared/dom.js";
import { insist } from "../api.js";
import { playSquare } from "../edits.js";
import { remember, valuesOf } from "../forms.js";
import { counted, library, libraryGame, onLibraryChange, openingOptions, removeFile } from "../library.js";
import { showStudyStep } from "../stage.js";
import { goTo, openStudy, readGame, stepThrough, study, studyOf } from "../studies.js";
import { openMode } from "../tabs.js";
import { messageOf } from "../toast.js";
import { showHabits, stopHabits } from "./habits.js";

/** Moves that only the book knows fill the table up to this length, which leaves room for the games. */
const ROWS = 6;

const filters = findAs("#filters", HTMLFormElement);
const named = findAs("#named", HTMLSelectElement);
const games = find("#games");
let isOpen = false;
/** Counts the requests, so that only the answer to the latest is shown. */
let turn = 0;

remember(filters, () => isOpen && showStudy());
onLibraryChange(() => isOpen && showStudy());
filters.onsubmit = (event) => event.preventDefault();
find("#more-games").onclick = () => ask(games.children.length);
find("#openings-open").onclick = find("#add-files").onclick = () => find("#files").click();
named.append(...openingOptions());
named.onchange = () => {
  const moves = named.value;
  named.value = "";
  named.blur();
  return showLine(moves);
};

/** @param {string} moves From the standard start. */
async function showLine(moves) {
  const game = await readGame(moves || "start");
  await (game.start === study.data.start
    ? goTo(() => game.moves)
    : openStudy(studyOf(game, { borrowed: true })));
  find("#openings").scrollTop = 0;
}

function showStudy() {
  showStudyStep();
  find("#openings-name").textContent = study.step.opening ?? "Openings";
  find("#results-for").textContent = `${capitalized(study.step.side)} won, drew, lost`;
  filters.hidden = library.games === 0;
  find("#no-files").hidden = library.games > 0;
  find("#branches").classList.toggle("book-only", library.games === 0);
  findAs("[name=color]", HTMLSelectElement, filters).disabled = !valuesOf(filters).player.trim();
  showFiles();
  showHabits(chosenFilters(), library.all_files.map(({ id }) => id).join(), showLine);
  ask(0);
}

function chosenFilters() {
  const chosen = Object.entries(valuesOf(filters)).filter(([, value]) => value.trim() && library.games > 0);
  return Object.fromEntries(chosen);
}

function showFiles() {
  const box = find("#game-files");
  box.hidden = library.all_files.length === 0;
  find("summary", box).textContent = `${counted(library.all_files.length, "file")} of games`;
  const rows = library.all_files.map((file) => {
    const name = file.name || "A file without a name";
    const details = [
      /\.(jou|trn)$/i.test(name) ? "Names" : counted(file.games, "game"),
      file.repeated > 0 && `${file.repeated.toLocaleString("en")} of them also in another file`,
      file.given && "from the command line",
    ];
    const about = element("small", {}, details.filter(Boolean).join(", "));
    const remove = element(
      "button",
      { className: "destructive", ariaLabel: `Remove ${name}`, value: file.id },
      "Remove",
    );
    remove.onclick = () =>
      confirm(`Remove ${name} from the board? You would need the file to add it again.`) && removeFile(file);
    return element("li", {}, element("div", {}, element("bdi", {}, name), about), remove);
  });
  updateChildren(find("ol", box), rows);
}

/** @param {number} skip How many games are listed already. */
async function ask(skip) {
  const mine = ++turn;
  /** @type {OpeningView | string} */
  const view = await insist("openings", {
    ...chosenFilters(),
    position: study.step.position,
    skip,
  }).catch(messageOf);
  if (mine !== turn || !isOpen) return;
  find("#openings-total").classList.toggle("fault", typeof view === "string");
  find("#openings-total").textContent = typeof view === "string" ? view : totals(view);
  if (typeof view === "string") return;

  const listed = view.moves.filter((move, rank) => move.games > 0 || view.total.games === 0 || rank < ROWS);
  const none = element(
    "tr",
    {},
    element("td", { colSpan: 4, className: "faint" }, "No game or book line goes on from here."),
  );
  find("#branches tbody").replaceChildren(...(listed.length > 0 ? listed.map(moveRow) : [none]));
  if (skip === 0) games.replaceChildren();
  games.append(...view.games.map(gameRow));
  find("#more-games").hidden = games.children.length >= view.total.games;
  showStudyStep(marksOf(view));
}

/** @param {OpeningView} view */
function totals({ total, player }) {
  if (library.games === 0) return "The book's scores are for the side to move.";
  const results = `; the player won ${player.wins}, drew ${player.draws} and lost ${player.losses}`;
  return `${total.games.toLocaleString("en")} of ${counted(library.games, "game")}${player.games > 0 ? results : ""}`;
}

/**
 * Each move's share of the games, or the book's score where no game has come.
 * @param {OpeningView} view
 * @returns {Map<string, Mark>}
 */
function marksOf({ moves, total }) {
  const entries = moves.flatMap((move, rank) => {
    if (total.games > 0 && move.games === 0) return [];
    const share = { text: `${Math.round((100 * move.games) / total.games)}%`, note: String(move.games) };
    const mark = total.games > 0 ? share : { text: move.book ?? "", note: "book" };
    const kind = rank === 0 ? "scored top" : "scored";
    return move.squares.map((square) => /** @type {const} */ ([square, { ...mark, kind }]));
  });
  return new Map(entries);
}

/** @param {OpeningMove} move */
function moveRow(move) {
  const { wins, draws, losses } = move;
  const bar = element("div", { className: "results", title: `${wins} won, ${draws} drawn, ${losses} lost` });
  for (const [className, count] of Object.entries({ wins, draws, losses })) {
    const share = count / (wins + draws + losses);
    const part = bar.appendChild(
      element("span", { className }, share >= 0.18 ? `${Math.round(100 * share)}%` : ""),
    );
    part.style.flexGrow = String(count);
  }
  return element(
    "tr",
    { onclick: () => playSquare(move.move) },
    element("td", {}, element("button", {}, move.move), element("small", {}, move.opening ?? "")),
    element("td", {}, move.book ?? ""),
    element("td", {}, move.games > 0 ? move.games.toLocaleString("en") : ""),
    element("td", {}, bar),
  );
}

/** @param {OpeningView["games"][number]} game */
function gameRow({ id, black, white, about }) {
  const onclick = async () => {
    const [game, { empties }] = [await libraryGame(id), study.step];
    const path = game.moves.slice(0, game.steps[0].empties - empties);
    await openStudy(studyOf(game, { borrowed: true, path }));
    await openMode("review");
  };
  const players = [
    discIcon("black"),
    element("bdi", {}, black),
    "\u2003",
    discIcon("white"),
    element("bdi", {}, white),
  ];
  return element("li", {}, element("button", { onclick }, ...players, element("small", {}, about)));
}

/** @type {Mode} */
export const openings = {
  neutral: true,
  showStudy,
  click: playSquare,
  go: stepThrough,
  enter() {
    isOpen = true;
  },
  leave() {
    isOpen = false;
    stopHabits();
  },
};
