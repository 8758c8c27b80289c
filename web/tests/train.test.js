import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

const STUDY = "(;GM[2]SZ[8];B[f5](;W[d6];B[c3]C[The Tiger's way])(;W[f6];B[e6]))";

async function addRepertoire(page, lists) {
  await h.openTab(page, "train");
  for (const [name, value] of Object.entries(lists))
    await page.selectOption(`#repertoire-form [name=${name}]`, value);
  await page.click("#repertoire-form button");
}

/** Plays `square` once the user is asked in the position with this many discs. */
async function answer(page, discs, square) {
  await h.hasDiscs(page, discs);
  await page.click(`.square.legal[data-square=${square}]`);
}

test("a study is trained, a miss comes back, and the review knows the repertoire", async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  await h.paste(page, STUDY);
  await h.isAt(page, "f5d6c3");
  await addRepertoire(page, { from: "study", color: "black" });
  await h.shows(page, "#lesson-counts", "0 due · 3 new · 0 of 3 positions known");
  await page.click("#next-line");
  await answer(page, 4, "f5");
  await answer(page, 6, "c5");
  await h.shows(page, "#lesson-task", "Not c5. Play c3.");
  await h.shows(page, "#lesson-note", "The Tiger's way");
  await answer(page, 6, "c3");
  await h.shows(page, "#lesson-task", "That line is done.");
  await h.shows(page, "#lesson-counts", "1 due · 1 new · 1 of 3 positions known");

  const other = await h.newTab(page, server.url);
  await h.openTab(other, "train");
  for (let lines = 0; lines < 2; lines++) {
    await page.click("#next-line");
    await answer(page, 4, "f5");
    await h.hasDiscs(page, 6);
    await answer(page, 6, (await h.squaresOf(page, ".white")).includes("d6") ? "c3" : "e6");
    await h.hasDiscs(page, 7);
  }
  await h.shows(page, "#lesson-task", /^Nothing is due until/);
  await h.shows(other, "#lesson-counts", "0 due · 0 new · 3 of 3 positions known");

  await h.paste(page, "c4e3f4");
  await h.isAt(page, "c4e3f4");
  await h.openTab(page, "review");
  await h.shows(page, "#departures button", /^Black left “.*” at move 3 with f4, in place of f6\.$/);
  await page.click("#departures button");
  await h.isAt(page, "c4e3");
});

test("the book's lines become a repertoire, which a phone trains without scrolling", async (t) => {
  const { page } = await h.openBoard(t, browser, { device: h.PHONE });
  await addRepertoire(page, { from: "book", color: "white", plies: "8" });
  await h.shows(page, "#lesson-counts", /^0 due · [1-9]\d* new/);
  const bottomOf = (selector) =>
    page.locator(selector).evaluate((part) => part.getBoundingClientRect().bottom);
  assert.ok((await bottomOf("#next-line")) < (await page.locator("#tabs").boundingBox()).y);
  await page.click("#next-line");
  await h.hasDiscs(page, 5);
  await page.click("#show-move");
  await h.shows(page, "#lesson-counts", /^1 due/);
  await h.isSaved(page);
  await h.visit(page);
  await h.shows(page, "#lesson-counts", /^1 due/);
  await page.click("#remove-repertoire");
  await page.waitForSelector("#lesson", { state: "hidden" });
  assert.match((await h.earlierWork(page)).join(), /Book lines for White/);
});
