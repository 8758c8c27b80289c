import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

async function exported(page, format) {
  await page.click("#export");
  await page.check(`#export-form [value=${format}]`);
  await page.waitForSelector(`#exported[data-format=${format}]`);
  const text = await page.inputValue("#exported");
  await page.keyboard.press("Escape");
  return text;
}

test("a study comes back from SGF and PGN with its variations and notes", async (t) => {
  const { page } = await h.openBoard(t, browser);
  const notes = { "": "On the start", f5d6: "Two\nlines and [brackets]", f5f6e6: h.MARKUP };
  await page.fill("#note", notes[""]);
  await h.clickSquares(page, "f5d6");
  await h.isAt(page, "f5d6");
  await page.fill("#note", notes.f5d6);
  await page.click("[data-go=previous]");
  await h.clickSquares(page, "f6e6");
  await h.isAt(page, "f5f6e6");
  await page.fill("#note", notes.f5f6e6);
  const tree = await page.textContent("#tree");

  for (const format of ["sgf", "pgn"]) {
    const { page: other } = await h.openBoard(t, browser);
    await h.paste(other, await exported(page, format));
    await h.shows(other, "#tree", tree);
    await h.hasNote(other, notes.f5d6);
    await other.click("#tree button:has-text('e6')");
    await h.hasNote(other, notes.f5f6e6);
    await other.click("[data-go=first]");
    await h.hasNote(other, notes[""]);
  }
});

test("the drill exports the position that it shows", async (t) => {
  const { page } = await h.openBoard(t, browser, { link: "#f5d6" });
  await h.openTab(page, "drill");
  await page.click("text=Find a puzzle");
  await page.waitForSelector("#give-up");
  const position = await page.getAttribute("#board", "data-position");
  assert.ok((await exported(page, "link")).includes(position.replace(" ", "+")));
});
