import { after, test } from "node:test";

import * as h from "./harness.js";

const browser = await h.launchBrowser();
after(() => browser.close());

const GAMES = h.jsonLines([
  { black: "Ann Lee", white: "Bo", moves: "f5d6c3d3c4f4", result: "1-0" },
  // The same position, turned round and by another order of moves.
  { black: "Bo", white: "Ann Lee", moves: "c4e3f5e6f6c5", result: "0-1" },
  { black: "Ann Lee", white: h.MARKUP, moves: "f5f6e6f4", result: "0-1" },
]);

test("the files' moves are counted, filtered and listed", async (t) => {
  const { page } = await h.openBoard(t, browser, { files: { "games.json": GAMES } });
  await h.shows(page, "#openings-total", "3 of 3 games");
  await page.click("#branches tbody tr");
  await h.shows(page, "#branches tbody tr", /^d6Perpendicular[+-]\d\.\d2/);
  await h.shows(page, "[data-square=f6]", "33%1");
  await h.shows(page, "#games bdi >> nth=1", h.MARKUP);

  await page.fill("#filters [name=player]", "lee");
  await page.selectOption("#filters [name=color]", "black");
  await h.shows(page, "#openings-total", "2 of 3 games; the player won 1, drew 0 and lost 1");
  await page.fill("#filters [name=player]", "");
  await page.selectOption("#named", { label: "Tiger" });
  await h.shows(page, "#openings-name", "Tiger");
  await h.shows(page, "#branches tbody tr", /^f4.*250%50%$/);
  await h.counts(page, "#games li", 2);

  await page.click("#games button");
  await h.isAt(page, "c4e3f5e6f6");
  await h.shows(page, "#white bdi", "Ann Lee");
});

test("the book is shown without files, and chosen files are added once", async (t) => {
  const { page } = await h.openBoard(t, browser, { link: "#f5" });
  await h.openTab(page, "openings");
  await h.shows(page, "[data-square=d6]", /^[+-]\d\.\dbook$/);
  const file = { name: "mine.json", mimeType: "text/plain", buffer: Buffer.from(`${GAMES}f5a1\n`) };
  await page.setInputFiles("#files", file);
  await h.shows(page, "#toast", /^Added 3 games.\nmine.json: line 4: .*illegal move a1/);
  await h.shows(page, "#openings-total", "3 of 3 games");
  await page.setInputFiles("#files", file);
  await h.shows(page, "#toast", /added already/);
});

test("files are kept, listed and removed, and a game in two of them counts once", async (t) => {
  const { page, server } = await h.openBoard(t, browser);
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const more = h.jsonLines([{ black: "Cy", white: "Bo", moves: "f5f4" }]);
  await page.setInputFiles("#files", [file("old.json", GAMES), file("new.json", GAMES + more)]);
  await h.shows(page, "#openings-total", "4 of 4 games");
  await server.stop();
  await server.restart();
  await h.visit(page);
  await page.click("#game-files summary");
  await h.shows(page, "#game-files li >> nth=1", /^new.json4 games, 3 of them/);
  const questions = [];
  page.on("dialog", (dialog) => (questions.push(dialog.message()) > 1 ? dialog.accept() : dialog.dismiss()));
  await page.click("[aria-label='Remove old.json']");
  await page.dblclick("[aria-label='Remove new.json']");
  await h.eventually(() => questions.map((text) => text.split(" ")[1]), ["old.json", "new.json"]);
  await h.shows(page, "#openings-total", "3 of 3 games");
});

test("part of a name finds a player, whose costliest habit leads to its position", async (t) => {
  const games = h.jsonLines(
    [1, 2].map((date) => ({ black: "Lee, Annabel", date: `202${date}`, moves: "f5d6c3d3c4b3b2" })),
  );
  const { page } = await h.openBoard(t, browser, { files: { "games.json": games } });
  await page.fill("#filters [name=player]", "anna lee");
  await h.shows(page, "#habits button", /^7\. b2 loses .* discs.*2 of 2 games/);
  await page.click("#habits button");
  await h.isAt(page, "f5d6c3d3c4b3");
});
