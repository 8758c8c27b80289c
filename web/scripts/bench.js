// Measures how soon scores follow a click, what a save costs, and what many games cost to load and to query.
//
//     cd web && npm ci && FLANK=../target/release/flank node scripts/bench.js [files|saves|clicks]
//
// The games are made up here, from a seed. They open with named lines in all orientations, so that many
// share their first moves as real games do. Memory and CPU time are read from /proc, so it needs Linux.

import { readFileSync } from "node:fs";

import * as h from "../tests/harness.js";

const SIZES = [15_000, 150_000];
/** Each size repeats this many distinct games, under other names and turned at random. */
const DISTINCT_GAMES = 600;
const PLAYERS = 3000;
const QUERY_RUNS = 25;
const STUDY_COUNTS = [10, 10_000];
const SAVE_RUNS = 1000;

const cleanups = [];
const t = { after: (cleanup) => cleanups.push(cleanup) };
let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
const percentile = (times, share) => times.toSorted((a, b) => a - b)[Math.round(share * (times.length - 1))];
const mirror = (square) => "hgfedcba"["abcdefgh".indexOf(square[0])] + (9 - square[1]);
const transpose = (square) => "abcdefgh"[square[1] - 1] + ("abcdefgh".indexOf(square[0]) + 1);
const TURNS = [(square) => square, mirror, transpose, (square) => mirror(transpose(square))];

function cpuSeconds({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
  return (user + system) / 100;
}

async function makeGames(server) {
  const { openings } = await server.post("library", {});
  const games = [];
  while (games.length < DISTINCT_GAMES) {
    const moves = openings[random(openings.length)].moves.match(/../g);
    let [step] = (await server.post("game", { position: moves.join("") })).steps.slice(-1);
    while (!step.over) {
      moves.push(step.legal[random(step.legal.length)]);
      step = (await server.post("game", { position: `${step.position} ${moves.at(-1)}` })).steps[1];
    }
    games.push(moves);
  }
  return games;
}

async function measureFile(games, size) {
  const rows = Array.from({ length: size }, () => {
    const moves = games[random(games.length)].map(TURNS[random(4)]).join("");
    return `Player ${random(PLAYERS)},Player ${random(PLAYERS)},Event ${random(300)},${1980 + random(45)},${moves}\n`;
  });
  const folder = h.folderWith({ "games.csv": `black,white,event,date,moves\n${rows.join("")}` });
  const start = performance.now();
  const server = await h.serve(t, folder, ["games.csv"]);
  const loaded = (await server.post("library", {})).games;
  const seconds = (performance.now() - start) / 1000;
  console.log(
    `${loaded} games: ready in ${seconds.toFixed(2)} s (${cpuSeconds(server).toFixed(2)} s of CPU)`,
  );

  const positions = [0, 1, 2, 5, 10, 20, 50].map((moves) => games[0].slice(0, moves).join("") || "start");
  for (const query of [
    ...positions.map((position) => ({ position })),
    { position: "f5", player: "Player 7" },
  ]) {
    const [times, before] = [[], cpuSeconds(server)];
    let answer;
    for (let run = 0; run < QUERY_RUNS; run++) {
      const asked = performance.now();
      answer = await server.post("openings", query);
      times.push(performance.now() - asked);
    }
    const cpu = (1000 * (cpuSeconds(server) - before)) / QUERY_RUNS;
    const name = `${query.position.slice(0, 20)}${query.player ? " for one player" : ""}`;
    console.log(
      `  ${name.padEnd(20)} ${String(answer.total.games).padStart(6)} games, median ${percentile(times, 0.5).toFixed(1)} ms (${cpu.toFixed(1)} ms of CPU)`,
    );
  }
  const [, peak] = readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/);
  console.log(`  peak memory ${Math.round(peak / 1024)} MB`);
  await server.stop();
}

/** Saves one study again and again, among `count` of a whole game each. */
async function measureSaves(count) {
  const server = await h.serve(t, h.folderWith());
  const { start, record, root } = await server.post("game", { position: h.GAME });
  const study = (id, shown = 0) => ({
    id,
    start,
    record,
    black: "",
    white: "",
    about: "",
    root,
    path: [],
    shown,
  });
  const entries = Array.from({ length: count }, (_, id) => [`study/${id}`, study(`${id}`)]);
  await server.post("work/save", Object.fromEntries(entries));
  let answer = await server.post("work/sync", { store: null, since: 0, items: {} });
  const before = cpuSeconds(server);
  for (let run = 1; run <= SAVE_RUNS; run++) {
    const items = { "study/0": JSON.stringify(study("0", run)) };
    answer = await server.post("work/sync", { store: answer.store, since: answer.revision, items });
    if (!answer.accepted) throw new Error(JSON.stringify(answer));
  }
  const cpu = (1000 * (cpuSeconds(server) - before)) / SAVE_RUNS;
  console.log(`a save among ${count} studies: ${cpu.toFixed(2)} ms of CPU`);
  await server.stop();
}

/** Each click comes while the last position is still being searched. */
async function measureClicks() {
  const browser = await h.launchBrowser();
  const { page } = await h.openBoard(t, browser);
  cleanups.push(() => browser.close());
  const times = [];
  for (const square of h.GAME.match(/../g).slice(0, -1)) {
    await page.waitForTimeout(300);
    const time = await page.evaluate(async (square) => {
      const board = document.querySelector("#board");
      const [before, start] = [board.dataset.position, performance.now()];
      board.querySelector(`[data-square=${square}]`).click();
      do await new Promise(requestAnimationFrame);
      while (board.dataset.position === before || !board.querySelector(".scored"));
      return performance.now() - start;
    }, square);
    times.push(time);
  }
  const [median, high, most] = [0.5, 0.9, 1].map((share) => percentile(times, share).toFixed(0));
  console.log(
    `click to the frame with scores, ${times.length} moves: median ${median} ms, 90% ${high} ms, most ${most} ms`,
  );
}

try {
  const isWanted = (part) => (process.argv[2] ?? part) === part;
  if (isWanted("files")) {
    const games = await makeGames(await h.serve(t, h.folderWith()));
    for (const size of SIZES) await measureFile(games, size);
  }
  if (isWanted("saves")) for (const count of STUDY_COUNTS) await measureSaves(count);
  if (isWanted("clicks")) await measureClicks();
} finally {
  for (const cleanup of cleanups) await cleanup();
}
