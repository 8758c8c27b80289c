import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

test("a game has hints and undo, outlives a reload, and is reviewed in one click", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await h.startGame(page, { color: "white" });
  await h.hasDiscs(page, 5);
  await page.click("#hint");
  await page.click(".square.top");
  await h.hasDiscs(page, 7);
  await h.visit(page);
  await h.hasDiscs(page, 7);
  await page.click("#undo");
  await h.hasDiscs(page, 5);
  assert.ok(await page.isDisabled("#undo"));

  await page.click("#resign");
  await h.shows(page, "#play-message", /Black \(flank\) wins by resignation/);
  await page.click("#review-game");
  await h.shows(page, ".player h3", "flank level 2");
});

test("a game from the position in Explore is played to its end", async (t) => {
  const { page } = await h.openBoard(t, browser, { link: `#${h.GAME.slice(0, 108)}` });
  await h.startGame(page, { start: "position", level: "20" });
  await h.eventually(async () => {
    const [square] = await h.squaresOf(page, ".legal");
    if (square) await h.clickSquares(page, square);
    return page.textContent("#play-message");
  }, /^Game over/);
  await h.shows(page, "#status", /wins \d+–\d+|a draw/);
});

test("a game can begin in each of the ways", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await h.startGame(page, { start: "opening", opening: { label: "Tiger" }, color: "white" });
  await h.shows(page, "#play-moves", "Tiger: f5 d6 c3 d3 c4");
  await h.startGame(page, { start: "xot", color: "black" });
  await h.hasDiscs(page, 12);
  await h.startGame(page, { start: "handicap", corners: "2" });
  await h.eventually(() => h.squaresOf(page, ".black"), ["a1", "e4", "d5", "h8"]);

  await h.startGame(page, { start: "reversi" });
  await h.eventually(() => h.squaresOf(page, ".legal"), ["d4", "e4", "d5", "e5"]);
  await h.clickSquares(page, "d4");
  await h.hasDiscs(page, 2);
  await page.click(".square.legal");
  await h.shows(page, "#play-message", "Your move");
  await h.hasDiscs(page, 4);
});

test("a player whose clock runs out loses", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await page.clock.install();
  await h.startGame(page, { clock: "1800" });
  await h.shows(page, "#white time", "30:00");
  await page.clock.fastForward("31:00");
  await h.shows(page, "#play-message", /White \(flank\) wins on time/);
  await h.shows(page, "#black time", "0:00");
});

/** Plays the first legal move, and waits for flank's answer. */
async function moveOnce(page) {
  await page.waitForSelector(".square.legal");
  const discs = await page.locator(".square.black, .square.white").count();
  await page.click(".square.legal");
  await h.hasDiscs(page, discs + 2);
}

test("a game is one row under Open, and is taken up with its clocks and taken back move by move", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await page.clock.install();
  await h.startGame(page, { clock: "1800" });
  await h.shows(page, "#white time", "30:00");
  await page.clock.fastForward("10:00");
  for (let move = 0; move < 3; move++) {
    await moveOnce(page);
    await page.click("#review-game");
    await h.shows(page, "#black bdi", "player");
    await h.openTab(page, "play");
  }
  await page.clock.fastForward("05:00");
  await h.startGame(page, { clock: "" });
  await h.hasDiscs(page, 4);
  await h.startGame(page, { clock: "1200" });
  await h.shows(page, "#white time", "20:00");
  assert.equal((await h.earlierWork(page)).length, 2);

  await page.click("#open");
  await page.click("#studies button:has-text('6 moves · unfinished')");
  await h.hasDiscs(page, 10);
  await h.shows(page, "#black time", /^1[0-4]:|^15:00/);
  for (let move = 0; move < 3; move++) await page.keyboard.press("ArrowLeft");
  await h.hasDiscs(page, 4);
});

test("exploring past the end of a resigned game leaves it as it was played", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await h.startGame(page);
  await moveOnce(page);
  await page.click("#resign");
  await h.shows(page, "#play-message", /resignation/);
  await page.click("#review-game");
  await h.shows(page, "#black bdi", "player");
  await h.openTab(page, "explore");
  await page.click(".square.legal");
  await h.shows(page, "#tree .moves .moves", /^3\w\d$/);
  assert.match((await h.earlierWork(page)).join("|"), /^player vs flank level 22 moves · White won[^|]*$/);
});

test("a forced pass is in the list of moves, and the message about it stays", async (t) => {
  // Black can play only d1, White must pass, and Black can play only e4.
  const board = "-O--------O-----XX-O".padEnd(64, "-");
  const { page } = await h.openBoard(t, browser, { link: `#${board}+X` });
  await h.startGame(page, { start: "position", color: "white" });
  await h.shows(page, "#play-moves", "d1 pass e4");
  await h.shows(page, "#play-message", "You had to pass, and flank played e4. Your move");
  await page.click("#review-game");
  await h.shows(page, "#white bdi", "player");
  await h.openTab(page, "explore");
  await h.shows(page, "#tree", "1d1pass2e4");
});

test("two tabs show one game, and only the one that played last runs its clock", async (t) => {
  const { page: old, server } = await h.openBoard(t, browser);
  await old.clock.install();
  await h.startGame(old, { clock: "1800" });
  await moveOnce(old);
  await h.isSaved(old);
  const page = await h.newPage(t, browser);
  const fresh = h.SITE ? await h.newTab(old, server.url) : (await h.visit(page, server.url), page);
  await h.hasDiscs(fresh, 6);
  await old.waitForSelector("#take-up");
  await moveOnce(fresh);
  await h.hasDiscs(old, 8);
  if (!h.SITE) await old.clock.fastForward("31:00");
  await moveOnce(old);
  await h.hasDiscs(fresh, 10);
  await h.shows(old, "#play-message", "Your move");
  assert.equal((await h.earlierWork(fresh)).length, 1);
});

test("flank's move goes on after a restart, and no clock runs meanwhile", h.NEEDS_PROGRAM, async (t) => {
  const { page, server } = await h.openBoard(t, browser, { link: `#${h.GAME.slice(0, 40)}` });
  await page.clock.install();
  await h.startGame(page, { start: "position", clock: "1800" });
  await page.waitForSelector(".square.legal");
  // The request for flank's move is held until flank has stopped.
  const stopped = new Promise((resolve) => {
    page.route("**/api/play", async (route) => {
      if (route.request().postDataJSON().action === "reply") resolve(await server.stop());
      await route.continue();
    });
  });
  await page.click(".square.legal");
  await stopped;
  await page.unrouteAll({ behavior: "wait" });
  await h.shows(page, "#trouble", /flank has stopped, and clocks are paused/);
  await h.shows(page, "#play-message", /^Paused/);
  await page.clock.fastForward("31:00");
  const again = await server.restart();
  await h.hasDiscs(page, 26);
  await page.waitForSelector("#trouble", { state: "hidden" });

  await again.stop();
  await h.shows(page, "#play-message", /^Paused/);
  await page.clock.fastForward("31:00");
  await again.restart();
  await h.shows(page, "#play-message", "Your move");
  await h.shows(page, "#black time", /^2\d:|^30:00/);
});
