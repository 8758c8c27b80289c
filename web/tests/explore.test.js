import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

test("a click plays any move, and a variation leaves the main line alone", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await h.clickSquares(page, "f5d6a1c3");
  await h.isAt(page, "f5d6c3");
  await page.click("[data-go=previous]");
  await h.clickSquares(page, "c5f4");
  await h.shows(page, "#tree .moves .moves", "3c54f4");
  await page.click("[data-go=first]");
  await page.click("[data-go=last]");
  await h.isAt(page, "f5d6c3");

  await page.keyboard.press("ArrowDown");
  await h.isAt(page, "f5d6c5");
  await page.click("#promote");
  await h.shows(page, "#tree .moves .moves", "3c3");
  await page.click("#delete");
  await h.shows(page, "#tree", "1f52d63c3");
  await page.click("#toast button");
  await h.shows(page, "#tree", "1f52d63c53c34f4");
});

test("every legal move has a score and a line, which end up exact", async (t) => {
  const { page, server } = await h.openBoard(t, browser, { link: `#${h.GAME.slice(0, 40)}` });
  const legal = await h.squaresOf(page, ".legal");
  await h.eventually(() => h.squaresOf(page, ".scored"), legal);
  await h.shows(page, "#certainty", /Depth \d\d/);

  const ending = h.GAME.slice(0, 96);
  await page.goto(`${server.url}#${ending}`);
  await h.shows(page, "#certainty", "Exact: solved to the end");
  const { moves } = await server.post("analyze", { position: ending, all_moves: true });
  for (const { move, score } of moves) {
    await h.shows(page, `[data-square=${move}]`, `${score < 0 ? "" : "+"}${score}exact`);
  }
  assert.ok((await h.squaresOf(page, ".top")).includes(moves[0].move));
  await page.hover("#lines button");
  await h.counts(page, ".square.ghost-black, .square.ghost-white", 8);
  await page.uncheck("#scores-on");
  await h.counts(page, ".square.scored", 0);
});

test("the keys play and step", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await page.keyboard.type("f5D6c3d3c4");
  await h.shows(page, "#opening-name", "Tiger");
  for (const [key, moves] of Object.entries({
    ArrowLeft: "f5d6c3d3",
    Home: "",
    ArrowRight: "f5",
    End: "f5d6c3d3c4",
  })) {
    await page.keyboard.press(key);
    await h.isAt(page, moves);
  }
  await page.waitForSelector("#lines .top");
  await page.keyboard.press("Space");
  await h.hasDiscs(page, 10);
  await page.keyboard.press("t");
  const [a1, h8] = await Promise.all(
    ["a1", "h8"].map((name) => page.locator(`[data-square=${name}]`).boundingBox()),
  );
  assert.ok(a1.x > h8.x && a1.y > h8.y);
});

test("a reload and a restart on another port lose no work", h.NEEDS_PROGRAM, async (t) => {
  const { page, server, folder } = await h.openBoard(t, browser);
  await page.keyboard.type("f5d6c3");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("c5");
  await h.isAt(page, "f5d6c5");
  await page.fill("#note", "my line");
  await h.visit(page);
  await h.shows(page, "#tree", "1f52d63c33c5");
  await page.click("#new");
  await h.isAt(page, "");
  await page.keyboard.type("e6");
  await h.isAt(page, "e6");
  await page.waitForSelector("body[data-saved=true]");
  await server.stop();
  await h.shows(page, "#trouble", /flank has stopped/);

  const [again, restarted] = [await h.newPage(t, browser), await h.serve(t, folder)];
  await h.visit(again, restarted.url);
  await h.isAt(again, "e6");
  await again.click("#open");
  await again.click("#studies button:has-text('f5 d6 c3')");
  await h.isAt(again, "f5d6c5");
  assert.equal(await again.inputValue("#note"), "my line");
});

test("work saved in the first format still opens", h.NEEDS_PROGRAM, async (t) => {
  const saved = readFileSync(new URL("../../tests/fixtures/board-v1.json", import.meta.url));
  const page = await h.newPage(t, browser);
  await h.visit(page, (await h.serve(t, h.folderWith({ "work.json": saved }))).url);
  await h.shows(page, "#tree", "1f52d63c33c5");
  assert.equal(await page.inputValue("#note"), "my line");
  await h.openTab(page, "play");
  await h.shows(page, "#white time", "30:00");
  await h.clickSquares(page, "c3");
  await h.shows(page, "#play-moves", /f5 d6 c3 [a-h][1-8]$/);
});

test("a set-up position can be played, and its link restores it", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await page.click("#set-up");
  await page.click("#setup-clear");
  await page.click("#setup-form .primary");
  await h.shows(page, "#setup-error", /^Neither side can move/);
  assert.deepEqual(await h.earlierWork(page), []);
  await h.clickSquares(page, "b1h8h8");
  await h.openTab(page, "play");
  await page.click("#set-up");
  assert.ok(await page.isHidden("#setup-error"));
  await page.check("[name=disc][value=O]");
  await h.clickSquares(page, "a1");
  await page.check("[name=side][value=O]");
  await page.click("#setup-form .primary");
  await h.eventually(() => h.squaresOf(page, ".legal"), ["c1"]);
  await h.clickSquares(page, "c1");
  await h.shows(page, "#status", "White wins 64–0");

  await page.click("#export");
  await page.waitForSelector("#export-dialog[open]");
  const link = new URL(await page.inputValue("#exported")).hash;
  const other = await h.openBoard(t, browser, { link });
  assert.deepEqual(await h.squaresOf(other.page, ".white"), ["a1", "b1", "c1"]);
  await other.page.goto(`${other.server.url}#f5a1`);
  await h.shows(other.page, "#toast", /illegal move a1/);
});

test("exports hold the variations, the moves and their numbers", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await h.paste(page, JSON.stringify({ black: h.MARKUP, white: "Bo", moves: "f5d6c3" }));
  await h.shows(page, "#black bdi", h.MARKUP);
  await page.keyboard.press("ArrowLeft");
  await h.clickSquares(page, "c5");
  await h.isAt(page, "f5d6c5");
  await page.fill("#note", "sharp]");
  await page.click("#export");
  const exported = async (format, expected) => {
    await page.check(`[name=format][value=${format}]`);
    await h.eventually(() => page.inputValue("#exported"), expected);
  };
  const saved = async (button) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
    return readFileSync(await download.path());
  };
  await exported("transcript", "f5d6c5\n");
  await exported("sgf", /PW\[Bo\].*;W\[d6\]\s*\(\s*;B\[c3\]\s*\)\s*\(\s*;B\[c5\]C\[sharp\\\]\]/s);
  assert.match(String(await saved("#save")), /^\(;GM\[2\]/);
  await exported("svg", />1<\/text>.*>2<\/text>.*>3<\/text>/s);
  assert.doesNotMatch(await page.inputValue("#exported"), /<img/);
  assert.equal((await saved("#save-png")).toString("latin1", 1, 4), "PNG");
});

for (const [name, device] of Object.entries({ phone: h.PHONE, desktop: h.DESKTOP })) {
  test(`every tab fits a ${name}, in light and dark`, async (t) => {
    const files = {
      "games.json": h.jsonLines([0, 1].map(() => ({ black: "B".repeat(90), moves: h.WIPEOUT }))),
    };
    const { page } = await h.openBoard(t, browser, { device, files });
    await page[device.hasTouch ? "tap" : "click"]("[data-square=f5]");
    await h.isAt(page, "f5");
    const tabs = await page.locator("#tabs button").evaluateAll((all) => all.map((tab) => tab.dataset.mode));
    for (const tab of [...tabs, "setup"]) {
      await (tab === "setup" ? page.click("#set-up") : h.openTab(page, tab));
      const floor = device.isMobile ? (await page.locator("#tabs").boundingBox()).y : device.viewport.height;
      for (const part of await page.locator(`#stage, #${tab} .primary:visible`).all()) {
        const { y, height } = await part.boundingBox();
        assert.ok(y >= 0 && y + height <= floor, `${tab}: ${await part.textContent()}`);
      }
      assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        device.viewport.width,
        tab,
      );
    }
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
    await page.click("#help");
    await page.check("[name=theme][value=light]");
    assert.equal(await background(), light);
  });
}
