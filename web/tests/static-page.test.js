// The page that `flank review --html` writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

const NAMES = ["a]B[a1];)(;GM[1]", 'say "hi"] \\', h.MARKUP, "=1+1", "50%5D 'é' 名", "{x} ; # 1-0"];
const SHOWN = "section:not([hidden])";

async function openPage(t, fragment = "") {
  const games = NAMES.map((name, index) => ({
    black: name,
    event: name,
    moves: index === 0 ? h.GAME : h.WIPEOUT,
  }));
  const path = join(h.folderWith(), "review.html");
  const flags = ["--depth", "1", "--exact", "6", "--threads", "1", "--html", path];
  execFileSync(h.FLANK, ["review", ...flags], { input: h.jsonLines(games) });
  const page = await h.newPage(t, browser);
  await page.goto(pathToFileURL(path) + fragment);
  return page;
}

/** The number of the move in the caption, and the discs on the board. */
async function state(page) {
  const title = await page.textContent(`${SHOWN} .caption b`);
  return [Number.parseInt(title), await page.locator(`${SHOWN} .square:is(.black, .white)`).count()];
}

test("keys and clicks step through the game", async (t) => {
  const page = await openPage(t);
  const press = (key) => page.keyboard.press(key).then(() => state(page));
  const click = (selector, options) => page.click(`${SHOWN} ${selector}`, options).then(() => state(page));
  assert.deepEqual(await state(page), [1, 4]);
  assert.equal(await page.locator(".square.scored").count(), 4);
  assert.deepEqual(await press("ArrowRight"), [2, 5]);
  assert.deepEqual(await click("[data-go=next]"), [3, 6]);
  assert.deepEqual(await click(".played"), [4, 7]);
  assert.deepEqual(await press("ArrowLeft"), [3, 6]);
  assert.equal((await press("End"))[1], 4 + h.GAME.length / 2);
  assert.deepEqual(await press("Home"), [1, 4]);

  const listed = (await page.locator("[data-step] b").allTextContents()).map((text) => Number.parseInt(text));
  assert.equal((await press("ArrowDown"))[0], Math.min(...listed));
  await press("End");
  assert.equal((await click("[data-step]"))[0], listed[0]);
  assert.deepEqual(await click(".graph", { position: { x: 2, y: 100 } }), [1, 4]);
});

test("the moves that changed the result are listed first, and the graph has the winning chances", async (t) => {
  const page = await openPage(t);
  const rows = await page.locator("[data-step]").allTextContents();
  const decisive = rows.map((row) => /Turns |losing move/.test(row));
  assert.deepEqual([decisive.at(0), decisive.at(-1)], [true, false]);
  assert.ok(decisive.lastIndexOf(true) < decisive.indexOf(false));
  const points = await page.getAttribute(`${SHOWN} polyline.chances`, "points");
  assert.equal(points.split(" ").length, 1 + h.GAME.length / 2);
  assert.doesNotMatch(points, /NaN/);
});

test("a click on the best move shows the better line, and the punishment can be followed too", async (t) => {
  const page = await openPage(t);
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowUp");
  const [number, discs] = await state(page);
  const [played, reply] = await page.locator("[aria-label=Punished] .chip").allTextContents();
  const [best] = await page.locator("[aria-label=Better] .chip").allTextContents();
  await h.clickSquares(page, best);
  assert.deepEqual([await state(page), await h.squaresOf(page, ".last")], [[number, discs + 1], [best]]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await h.squaresOf(page, ".played"), [played]);
  await page.click("[aria-label=Punished] .chip");
  await page.keyboard.press("ArrowRight");
  await h.shows(page, ".chip[aria-current]", reply);
});

test("the caption is in sight, and Right steps on while the list of games has the focus", async (t) => {
  const page = await openPage(t, "#12");
  await page.focus("select");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await state(page), [14, 17]);
  assert.equal(await page.locator("select").evaluate((list) => list.selectedIndex), 0);
  await page.locator("select").blur();
  await page.keyboard.press("ArrowDown");
  for (const part of [".caption", "nav"]) {
    const { y, height } = await page.locator(`${SHOWN} ${part}`).boundingBox();
    assert.ok(y + height <= h.DESKTOP.viewport.height, part);
  }
});

test("names stay text, and nothing overflows", async (t) => {
  const page = await openPage(t);
  for (const [index, name] of NAMES.entries()) {
    await page.selectOption("select", { index });
    assert.equal(await page.textContent(`${SHOWN} bdi`), name);
  }
  assert.deepEqual(await page.evaluate(() => [document.scripts.length, document.images.length]), [1, 0]);
  await page.selectOption("select", { index: 0 });
  for (const width of [320, 1200]) {
    await page.setViewportSize({ width, height: 800 });
    await h.eventually(() => page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});
