import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

test("a pasted game is reviewed, and a mistake can be tried again before its answer is shown", async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  // The last 16 moves are quick to review, and are solved, so their answers are certain.
  const start = (await server.post("game", { position: h.GAME })).steps[44].position;
  const moves = h.GAME.slice(88);
  const isAt = (played) => h.isAt(page, `${start} ${played}`.replaceAll(" ", "+"));
  await h.paste(page, `${start} ${moves}`);
  await h.openTab(page, "review");
  await h.counts(page, ".player", 2);
  const listed = await page.locator(".mistakes button").count();
  assert.ok(listed > 1);
  await h.counts(page, ".graph circle", listed);

  const row = page.locator(".mistakes button").last();
  const at = Number(await row.getAttribute("data-step"));
  const [before, played] = [moves.slice(0, 2 * at), moves.slice(2 * at, 2 * at + 2)];
  const { move: best, exact } = await server.post("analyze", { position: `${start} ${before}` });
  assert.ok(exact);
  await row.click();
  await h.shows(page, ".caption", /Try again/);
  assert.deepEqual(await h.squaresOf(page, ".top"), []);
  assert.doesNotMatch((await row.textContent()) + (await page.textContent(".caption")), new RegExp(best));
  await h.clickSquares(page, played);
  await h.shows(page, ".caption .fault", /There is better/);
  await h.clickSquares(page, best);
  await h.shows(page, ".caption .right", new RegExp(`^Yes: ${best}`));

  for (const title of ["Punished", "Better"]) {
    const chips = page.locator(`.line[aria-label=${title}] .chip`);
    const line = (await chips.allTextContents()).filter((move) => move !== "pass");
    assert.equal(line[0] === played, title === "Punished");
    await chips.first().click();
    await isAt(before + line[0]);
    await page.keyboard.press("ArrowRight");
    await isAt(before + line[0] + line[1]);
  }
  await page.click("text=Back to the game");
  await isAt(before);
  await page.keyboard.press("ArrowUp");
  await page.click("text=Show the answer");
  await page.waitForSelector(".square.top");
  await page.click(".graph", { position: { x: 2, y: 40 } });
  await isAt("");
  await page.keyboard.press("End");
  await isAt(moves);
});

test("a dropped file opens, and bad text is refused with its cause", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await h.paste(page, "f5d6a1");
  await h.shows(page, "#open-error", /illegal move a1/);
  await page.keyboard.press("Escape");

  const dataTransfer = await page.evaluateHandle((moves) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([`black,white,moves\nAnn,Bo,${moves}\n`], "game.csv"));
    return transfer;
  }, h.WIPEOUT);
  await page.dispatchEvent("#board", "drop", { dataTransfer });
  await h.shows(page, "#white bdi", "Bo");
  await h.openTab(page, "review");
  await page.uncheck("#try-first");
  await h.shows(page, ".conclusion", /^White lost the game at move/);
});

test("a single game on the command line opens for review", async (t) => {
  const { page } = await h.openBoard(t, browser, { files: { "game.txt": h.GAME } });
  await h.isAt(page, h.GAME);
  await page.waitForSelector("#review .graph path.black, #review .graph path.white", { state: "attached" });
});

test("a review and the scores go on by themselves after a restart", h.NEEDS_PROGRAM, async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  const other = await h.newTab(page, `${server.url}#f5d6c3d3`);
  await h.shows(other, "#certainty", /searching/);
  // flank stops when the page first asks for news, so the review is surely unfinished.
  await page.route("**/api/review/next", (route) => server.stop().then(() => route.abort()), { times: 1 });
  await h.paste(page, h.GAME.slice(0, 40));
  await h.shows(page, ".caption", /Waiting for flank/);
  await h.shows(other, "#trouble", /flank has stopped/);
  const resumed = other.waitForResponse(/api\/scores\?/);
  await server.restart();
  await resumed;
  await other.close();
  await h.counts(page, ".player", 2);
});
