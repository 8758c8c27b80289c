// Saved work: several tabs, a flank that stops, records and undo.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

const savedText = async (server) => JSON.stringify(await server.post("work", {}));

test("two tabs on one study see each other's changes, and looking changes nothing", async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  await page.keyboard.type("f5");
  await h.isAt(page, "f5");
  const older = await h.newTab(page, server.url);
  await h.isAt(older, "f5");
  await page.keyboard.type("d6");
  await h.isAt(page, "f5d6");
  await page.fill("#note", "my note");
  await h.shows(older, "#tree .noted[title='my note']", "2d6");
  await h.isSaved(page);

  const revision = async () =>
    (await server.post("work/sync", { store: null, since: 0, items: {} })).revision;
  const before = await revision();
  await older.keyboard.press("ArrowLeft");
  await h.isAt(older, "");
  await older.keyboard.press("End");
  await h.hasNote(older, "my note");
  await h.openTab(older, "openings");
  await older.keyboard.type("c3d3");
  await h.isAt(older, "f5d6c3d3");
  await older.click("#new");
  await h.isAt(older, "");
  await h.isSaved(older);
  assert.equal(await revision(), before);

  await h.openTab(older, "explore");
  await older.click("#open");
  await older.click("#studies button");
  await h.isAt(older, "f5d6");
  await older.keyboard.type("c5");
  await h.shows(page, "#tree", "1f52d63c5");
  await h.isAt(page, "f5d6");
});

test("notes written in two tabs while flank is stopped are both kept", h.NEEDS_PROGRAM, async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  await page.keyboard.type("f5");
  await h.isAt(page, "f5");
  await h.isSaved(page);
  const other = await h.newTab(page, server.url);
  await server.stop();
  await page.fill("#note", "sharp");
  await other.fill("#note", "dull");
  await h.shows(other, "#trouble", /Changes wait in this browser/);
  await other.close();
  await server.restart();
  await h.hasNote(page, /^sharp\n\ndull$|^dull\n\nsharp$/);
  await h.shows(page, ".notice", /note on f5. It now has both versions/);
});

test("a change waits for its own work file", h.NEEDS_PROGRAM, async (t) => {
  const { page, server } = await h.openBoard(t, browser, { link: "#f5d6" });
  await server.stop();
  await page.fill("#note", "for the first");
  const other = await server.restart({ work: "other.sqlite" });
  await h.shows(page, "#trouble", /another work file/);
  await h.visit(page);
  await h.isSaved(page);
  await h.hasNote(page, "");
  assert.doesNotMatch(await savedText(other), /for the first/);
  await other.stop();

  const own = await server.restart();
  await h.visit(page);
  await h.eventually(() => savedText(own), /for the first/);
});

test("the page works in a browser that blocks site data", h.NEEDS_PROGRAM, async (t) => {
  const page = await h.newPage(t, browser);
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "BroadcastChannel"])
      Object.defineProperty(window, name, { get });
  });
  const server = await h.serve(t, h.folderWith());
  await h.visit(page, `${server.url}#f5`);
  await server.stop();
  await page.fill("#note", "kept");
  await h.shows(page, "#trouble", /in this tab, so keep it open/);
  await server.restart();
  await h.isSaved(page);
  await h.visit(page);
  await h.hasNote(page, "kept");
});

test("what flank 0.2 had not sent becomes a study of its own", h.NEEDS_PROGRAM, async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  const { start, record, root } = await server.post("game", { position: "f5f6" });
  const data = { id: "1", start, record, black: "", white: "", about: "", root, path: [], shown: 1 };
  const unsent = JSON.stringify({ "study/1": data, mode: "drill" });
  await page.evaluate((unsent) => localStorage.setItem("flank-board-unsent", unsent), unsent);
  await h.visit(page);
  assert.match((await h.earlierWork(page)).join("|"), /^f5 f6[^|]*$/);
});

test("undo has many levels, and leaves alone what another tab has done since", async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  await page.keyboard.type("f5d6c3d3c4");
  await h.isAt(page, "f5d6c3d3c4");
  await page.fill("#note", "Tiger");
  await page.keyboard.press("Escape");
  for (const key of ["ArrowLeft", "Delete", "Delete"]) await page.keyboard.press(key);
  await h.shows(page, "#toast", /^Deleted c3/);
  await h.isSaved(page);
  const other = await h.newTab(page, server.url);
  await h.isAt(other, "f5d6");
  await other.keyboard.type("c5");
  await h.shows(page, "#tree", "1f52d63c5");

  for (let level = 0; level < 2; level++) await page.keyboard.press("Control+z");
  await h.shows(other, "#tree", "1f52d63c33c54d35c4");
  await h.shows(other, "#tree .noted", "5c4");
  for (let level = 0; level < 2; level++) await page.keyboard.press("u");
  await h.shows(page, "#tree", "1f52d63c33c54d3");
  for (let level = 0; level < 2; level++) await page.keyboard.press("r");
  await h.hasNote(page, "Tiger");
});

test("deleting from a game, or giving it another main line, changes only a copy", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await h.paste(page, JSON.stringify({ black: "Ann", white: "Bo", moves: h.WIPEOUT }));
  await h.shows(page, "#about", /^Black won/);
  const game = await page.textContent("#tree");
  for (const key of ["ArrowLeft", "Delete", "Delete"]) await page.keyboard.press(key);
  await h.shows(page, "#toast", /^Deleted e7/);
  await h.shows(page, "#black bdi", "Black");
  await page.click("#toast button");
  await h.shows(page, "#black bdi", "Ann");
  await h.shows(page, "#tree", game);
  assert.equal((await h.earlierWork(page)).length, 1);

  await page.keyboard.press("Home");
  await page.keyboard.type("f5");
  await page.click("#promote");
  await h.shows(page, "#about", "A copy of Ann vs Bo");
  assert.match((await h.earlierWork(page)).join("|"), /^f51 move · A copy.*\|Ann vs Bo9 moves · Black won/);
});

test("a double click deletes once, and Undo brings back a study after Open is closed", async (t) => {
  const { page } = await h.openBoard(t, browser);
  await page.keyboard.type("f5d6c3");
  await h.isAt(page, "f5d6c3");
  await page.dblclick("#delete");
  await page.keyboard.type("c5");
  await h.isAt(page, "f5d6c5");
  await page.fill("#note", "my note");

  for (const undo of ["#undo-edit", "#toast button"]) {
    await page.click("#open");
    await page.dblclick("#studies .destructive");
    await h.isAt(page, "");
    await page.keyboard.press("Escape");
    await h.shows(page, "#toast", /^Deleted .*Undo$/);
    await page.click(undo);
    await h.isAt(page, "f5d6c5");
    await h.hasNote(page, "my note");
    assert.equal((await h.earlierWork(page)).length, 1);
  }
});

test("a file's note joins the saved one with a notice, unless only white space differs", async (t) => {
  const { page } = await h.openBoard(t, browser);
  const open = (note) => h.paste(page, `(;GM[2]FF[4]SZ[8];B[fe];W[df]C[${note}])`);
  await open("Play e3\nhere");
  await page.waitForSelector("#tree .noted");
  await page.click("#tree .noted");
  await h.hasNote(page, "Play e3\nhere");
  await page.fill("#note", "Play e3\n\nhere");
  await open("Play e3\nhere");
  await open("Play g5");
  await h.shows(page, "#alerts .notice", /different note on d6. It now has both versions/);
  await page.click("#tree .noted");
  await h.hasNote(page, "Play e3\n\nhere\n\nPlay g5");
});
