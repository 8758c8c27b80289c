import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

/** Draws a puzzle, and gives its moves as a search of its own scores them. */
async function drawPuzzle(page, server, source, player) {
  await h.openTab(page, "drill");
  await page.selectOption("[name=source]", source);
  if (player) await page.fill("#drill [name=player]", player);
  await page.selectOption("[name=empties]", "12");
  await page.click("text=Find a puzzle");
  await page.waitForSelector("#give-up");
  const position = await page.getAttribute("#board", "data-position");
  const { moves } = await server.post("analyze", { position, all_moves: true });
  assert.ok(moves[0].exact && moves[0].score > moves[1].score);
  return moves.map(({ move }) => move);
}

test("the solver marks the answers, and the tally outlives a reload", async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  const [best, second] = await drawPuzzle(page, server, "fresh");
  await h.clickSquares(page, second);
  await h.shows(page, "#marking", /There is better/);
  assert.deepEqual(await h.squaresOf(page, ".scored"), [second]);
  await h.clickSquares(page, best);
  await h.shows(page, "#marking", new RegExp(`^Yes: ${best}`));
  await h.shows(page, "#solution .chip", best);

  await h.clickSquares(page, (await drawPuzzle(page, server, "fresh"))[0]);
  await h.shows(page, "#drill-score", /^1 of 2/);
  await h.visit(page);
  await h.shows(page, "#drill-score", /^1 of 2/);
});

test("puzzles come from the files, from a player's mistakes and from the user's own", async (t) => {
  const games = h.jsonLines([h.GAME, h.WIPEOUT].map((moves) => ({ black: "Ann", white: "Bo", moves })));
  for (const [source, player] of [["files"], ["player", "ann"], ["mine"]]) {
    const { page, server } = await h.openBoard(t, browser, { files: { "games.json": games } });
    if (source === "mine") {
      await h.paste(page, games.split("\n")[0]);
      await h.isAt(page, h.GAME);
    }
    const [best] = await drawPuzzle(page, server, source, player);
    await h.shows(page, "#origin", /Ann vs Bo/);
    if (player) await h.shows(page, "#task", /^Black/);
    await page.click("#give-up");
    await h.shows(
      page,
      "#marking",
      new RegExp(`^The best move is ${best}.* The game went ${source === "files" ? "" : `(?!${best})`}`),
    );
    await page.click("#explore-puzzle");
    await h.eventually(() => h.squaresOf(page, ".top"), [best]);
  }
});

test("two tabs share one drill, and a failed puzzle is tried again without counting", async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  const older = await h.newTab(page, server.url);
  await h.openTab(older, "drill");
  await h.clickSquares(page, (await drawPuzzle(page, server, "fresh"))[0]);
  await h.shows(older, "#drill-score", /^1 of 1/);

  const [best] = await drawPuzzle(older, server, "fresh");
  await older.click("#give-up");
  await h.shows(page, "#drill-score", /^1 of 2/);
  const discs = async () =>
    (await page.locator(".count").allTextContents()).reduce((sum, count) => sum + +count, 0);
  const before = await discs();
  await page.click("#solution .chip");
  await h.eventually(discs, before + 1);
  await page.click("#retry-puzzle");
  await h.eventually(discs, before);
  await h.clickSquares(page, best);
  await h.shows(older, "#marking", /^Yes/);
  await h.shows(older, "#drill-score", /^1 of 2/);
});
