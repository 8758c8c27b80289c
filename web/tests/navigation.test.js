// Links, the browser's history, the keyboard's focus and messages.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

const isIn = (page, mode) => page.waitForSelector(`body[data-mode=${mode}]`);

test("a link opens its position whichever tab was used last, and a reload keeps the tab", async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  await page.keyboard.type("f5d6");
  await h.isAt(page, "f5d6");
  for (const [link, discs] of [
    ["#f5d6", 6],
    ["#", 4],
    ["#e6f4c3", 7],
  ]) {
    await h.openTab(page, "drill");
    await h.openTab(page, "play");
    const linked = await h.newTab(page, server.url + link);
    await isIn(linked, "explore");
    await h.hasDiscs(linked, discs);
    await linked.close();
  }
  await h.visit(page);
  await isIn(page, "play");
});

test("Back returns from a listed game to the tree, which belongs to no game", async (t) => {
  const games = h.jsonLines(["f5d6c3", "f5f6e6"].map((moves) => ({ black: "Ann", white: "Bo", moves })));
  const { page } = await h.openBoard(t, browser, { files: { "games.json": games } });
  await page.keyboard.type("f5d6");
  await h.counts(page, "#games li", 1);
  await page.click("#games button");
  await isIn(page, "review");
  await h.shows(page, "#black bdi", "Ann");
  await page.goBack();
  await isIn(page, "openings");
  await h.isAt(page, "f5d6");
  await page.goForward();
  await h.shows(page, "#black bdi", "Ann");

  await h.openTab(page, "openings");
  await page.keyboard.type("c5f4");
  await h.isAt(page, "f5d6c5f4");
  await h.shows(page, "#black bdi", "Black");
  assert.deepEqual(await h.earlierWork(page), []);
});

test("the address keeps up with a held arrow key, within WebKit's limit", async (t) => {
  const { page } = await h.openBoard(t, browser, { link: `#${h.GAME}` });
  await page.uncheck("#scores-on");
  await page.evaluate(() => {
    const [replace, calls] = [history.replaceState.bind(history), []];
    history.replaceState = (...given) => {
      calls.push(performance.now());
      if (calls.at(-1) - (calls.at(-11) ?? -Infinity) < 1000) document.title = "too often";
      replace(...given);
    };
    for (let step = 0; step < 58; step++)
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
  });
  await h.isAt(page, h.GAME.slice(0, 4));
  assert.equal(await page.title(), "flank");
});

test("Enter on a move keeps the focus, a note has lines, and Escape leaves it", async (t) => {
  const { page } = await h.openBoard(t, browser);
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  await page.keyboard.type("f5d6c3");
  await h.isAt(page, "f5d6c3");
  await page.focus("#tree button");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await h.isAt(page, "f5d6");
  assert.equal(await focused(), "2d6");

  await page.keyboard.type("mone\ntwo");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowLeft");
  await h.hasNote(page, "");
  await page.keyboard.press("ArrowRight");
  await h.hasNote(page, "one\ntwo");
});

test("an error goes at the next success, and a game with text after it opens for review", async (t) => {
  const { page } = await h.openBoard(t, browser, { link: "#f5a1" });
  await h.shows(page, "#toast", /illegal move a1/);
  await h.clickSquares(page, "f5");
  assert.ok(await page.isHidden("#toast"));
  await h.paste(page, `${h.GAME}\nSent from my phone`);
  await isIn(page, "review");
  await h.isAt(page, h.GAME);
});
