// Pictures every tab in light and dark, for looking at after a change. docs/images/board.png is desktop-light-review.png.
//
//     node scripts/screenshots.js FOLDER [desktop|phone] [FILE of games]

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

import * as h from "../tests/harness.js";

const [folder, size = "desktop", games] = process.argv.slice(2);
const cleanups = [];
const browser = await h.launchBrowser();
const device = size === "phone" ? h.PHONE : h.DESKTOP;
const files = games ? { [basename(games)]: readFileSync(games) } : {};

try {
  const { page } = await h.openBoard({ after: (cleanup) => cleanups.push(cleanup) }, browser, {
    device,
    files,
  });
  const picture = async (name) => {
    await page.mouse.move(0, 0);
    await page.waitForTimeout(800);
    await page.evaluate(() => document.querySelectorAll("section").forEach((panel) => panel.scrollTo(0, 0)));
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(folder, `${size}-${colorScheme}-${name}.png`) });
    }
  };

  await h.openTab(page, "openings");
  await page.keyboard.type("f5d6c3d3c4f4");
  await h.isAt(page, "f5d6c3d3c4f4");
  await picture("openings");

  await h.paste(page, JSON.stringify({ black: "flank level 8", white: "flank level 8", moves: h.GAME }));
  await h.counts(page, ".player", 2);
  await page.click(".mistakes li:nth-child(7) button");
  await picture("try-again");
  await page.click("text=Show the answer");
  await picture("review");

  await page.click("[aria-label=Better] .chip");
  await h.openTab(page, "explore");
  await picture("explore");
  await page.click("#export");
  await page.check("[value=svg]");
  await picture("export");
  await page.keyboard.press("Escape");

  await h.openTab(page, "play");
  await picture("new-game");
  await page.selectOption("[name=clock]", "300");
  await page.click("text=Start game");
  await page.waitForSelector("#playing");
  await h.clickSquares(page, "f5");
  await h.hasDiscs(page, 6);
  await picture("play");

  await h.openTab(page, "train");
  await page.click("#repertoire-form button");
  await page.click("#next-line");
  await picture("train");

  await h.openTab(page, "drill");
  await page.click("text=Find a puzzle");
  await page.click("#give-up");
  await picture("drill");

  await page.click("#set-up");
  await picture("set-up");
  await page.click("#open");
  await picture("open");
} finally {
  for (const cleanup of cleanups) await cleanup();
  await browser.close();
}
