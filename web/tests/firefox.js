// Runs the main jobs in Firefox, over WebDriver BiDi. Playwright drives only its own builds of Firefox.
//
//     npm install --no-save puppeteer-core && FIREFOX=/usr/bin/firefox-esr node tests/firefox.js [FOLDER for pictures]

import { join } from "node:path";

import puppeteer from "puppeteer-core";

import * as h from "./harness.js";

const cleanups = [];
const faults = [];
const executablePath = process.env.FIREFOX ?? "/usr/bin/firefox-esr";
const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: h.PATIENCE });

async function openTab(url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(h.PATIENCE);
  page.on("pageerror", (error) => faults.push(error.message));
  await page.setViewport(h.DESKTOP.viewport);
  await page.goto(url);
  await page.waitForSelector("body[data-ready]");
  const read = (selector) =>
    page.evaluate((selector) => {
      const found = document.querySelector(selector);
      return (found instanceof HTMLTextAreaElement ? found.value : found?.textContent) ?? "";
    }, selector);
  return {
    page,
    click: async (selector) => (await page.waitForSelector(selector, { visible: true })).click(),
    shows: (selector, expected) => h.eventually(() => read(selector), expected),
  };
}

async function passed(job, { page }) {
  if (process.argv[2]) await page.screenshot({ path: join(process.argv[2], `firefox-${job}.png`) });
  console.log(`ok ${job}`);
}

try {
  console.log(await browser.version());
  const games = h.jsonLines([h.GAME, h.WIPEOUT].map((moves) => ({ black: "Ann", white: "Bo", moves })));
  const folder = h.folderWith({ "games.json": games });
  const server = await h.serve({ after: (cleanup) => cleanups.push(cleanup) }, folder, ["games.json"]);
  const tab = await openTab(server.url);
  await tab.shows("#openings-total", /^2 of 2 games/);
  await passed("openings", tab);

  await tab.click("[data-mode=explore]");
  for (const square of ["f5", "d6", "c3"]) await tab.click(`.legal[data-square=${square}]`);
  await tab.shows("#tree", "1f52d63c3");
  await tab.shows(".square.top", /^[+-]?\d/);
  await tab.page.keyboard.type("mone");
  await passed("explore", tab);

  const other = await openTab(server.url);
  await other.shows("#note", "one");
  await server.stop();
  await other.shows("#trouble", /flank has stopped/);
  await other.click("#note");
  await other.page.keyboard.type(" two");
  await other.page.close();
  await server.restart();
  await tab.page.bringToFront();
  await tab.shows("#note", "one two");
  await passed("two-tabs-and-a-restart", tab);

  await tab.click("#export");
  await tab.click("[name=format][value=sgf]");
  await tab.shows("#exported", /B\[c3\]C\[one two\]/);
  await passed("export", tab);
  await tab.page.keyboard.press("Escape");

  await tab.click("#open");
  await tab.page.type("#pasted", h.WIPEOUT);
  await tab.click("#paste-form .primary");
  await tab.shows("#status", "Black wins 64–0");
  await tab.click("#tabs [data-mode=review]");
  await tab.shows(".player h3", /Black/);
  await passed("review", tab);

  await tab.click("#tabs [data-mode=play]");
  await tab.page.select("[name=clock]", "1800");
  await tab.click("#new-game .primary");
  await tab.click(".legal[data-square=f5]");
  await tab.shows("#play-moves", /f5 [a-h][1-8]$/);
  await tab.page.reload();
  await tab.shows("#play-moves", /f5 [a-h][1-8]$/);
  await passed("play", tab);

  await tab.click("#tabs [data-mode=train]");
  await tab.click("#repertoire-form button");
  await tab.click("#next-line");
  await tab.click("#show-move");
  await tab.shows("#lesson-task", /Play [a-h][1-8]/);
  await passed("train", tab);

  await tab.click("#tabs [data-mode=drill]");
  await tab.click("#drill .primary");
  await tab.click("#give-up");
  await tab.shows("#marking", /^The best move is/);
  await passed("drill", tab);

  await tab.page.evaluate(() => history.back());
  await tab.page.waitForSelector("body[data-mode=train]");
  await passed("back", tab);
  if (faults.length > 0) throw new Error(faults.join("\n"));
} finally {
  for (const cleanup of cleanups) await cleanup();
  await browser.close();
}
