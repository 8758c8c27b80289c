// What the static site adds to the board. .ci/wasm also runs the board's own tests against it.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import * as h from "../../../web/tests/harness.js";
import { MemoryStore } from "../../../web/tests/memory-store.js";
import { SITE, host as serve } from "./shared.js";

const GAMES = `${h.GAME}\n${h.WIPEOUT}\n`;

const browser = await h.launchBrowser();
after(() => browser.close());

async function openSite(t, intercept) {
  const [page, host] = [await h.newPage(t, browser), await serve(t, SITE, intercept)];
  await h.visit(page, host.url);
  return { page, host };
}

const ask = (page, route, request) =>
  page.evaluate(
    async ([route, request]) => (await import(new URL("app/api.js", location.href))).post(route, request),
    [route, request],
  );
const gameCount = async (page) => (await ask(page, "library", {})).games;
const choose = (page, selector, name, text) =>
  page.setInputFiles(selector, { name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function writeNote(page, text) {
  await page.fill("#note", text);
  await page.locator("#note").blur();
  await h.isSaved(page);
}

test("after one visit, it explores, plays, reviews and keeps its work with no network", async (t) => {
  const { page, host } = await openSite(t);
  await page.waitForSelector("body[data-offline=ready]");
  await host.stop();
  await page.context().setOffline(true);

  await page.goto("about:blank");
  await h.visit(page, `${host.url}?from=a-link#f5d6`);
  await page.waitForSelector(".square.top");
  await h.clickSquares(page, "c3");
  await writeNote(page, "offline");
  await h.visit(page);
  await h.hasNote(page, "offline");

  await h.paste(page, h.WIPEOUT);
  await h.openTab(page, "review");
  await h.counts(page, ".player", 2);
  await h.openTab(page, "play");
  await page.selectOption("#new-game [name=color]", "white");
  await page.click("text=Start game");
  await h.hasDiscs(page, 5);
});

test("Chromium finds it installable", async (t) => {
  const { page } = await openSite(t);
  const devtools = await page.context().newCDPSession(page);
  const { errors, manifest } = await devtools.send("Page.getAppManifest");
  assert.deepEqual([errors, manifest.startUrl], [[], page.url().replace(/#.*/, "")]);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
});

test("the board works while the weights load, and a download that breaks off is tried again", async (t) => {
  const weights = readFileSync(join(SITE, "site/package/weights.pack"));
  let stalled;
  const { page } = await openSite(t, (path, response) => {
    if (!path.endsWith("weights.pack") || stalled) return false;
    stalled = response.writeHead(200, { "content-length": weights.length });
    stalled.write(weights.subarray(0, weights.length / 2));
    return true;
  });
  await h.eventually(() => page.locator("#download progress").evaluate((bar) => bar.value.toFixed(1)), "0.5");
  await h.clickSquares(page, "f5");
  await h.hasDiscs(page, 5);
  stalled.destroy();
  await page.waitForSelector(".square.top");
  await h.counts(page, "#download", 0);
});

test("a new release downloads only what has changed, and takes over when the old one is closed", async (t) => {
  const style = `${readFileSync(join(SITE, "site/shell.css"))}body { --release: new }`;
  const hash = `sha256-${createHash("sha256").update(style).digest("base64")}`;
  const worker = readFileSync(join(SITE, "service-worker.js"), "utf8").replace(
    /(?<=shell.css": ")[^"]+/,
    hash,
  );
  const changed = { "site/shell.css": style, "service-worker.js": worker };
  const fetched = new Set();
  let isReleased = false;
  const { page, host } = await openSite(t, (path, response) => {
    if (isReleased) fetched.add(path);
    if (!isReleased || !changed[path]) return false;
    const type = path.endsWith(".js") ? "text/javascript" : "text/css";
    return response.writeHead(200, { "content-type": type }).end(changed[path]);
  });
  await page.waitForSelector("body[data-offline=ready]");
  isReleased = true;
  await page.evaluate(async () => void (await navigator.serviceWorker.ready).update());
  await h.eventually(() => page.evaluate(async () => !!(await navigator.serviceWorker.ready).waiting), true);
  assert.deepEqual([...fetched].sort(), Object.keys(changed).sort());

  const release = () => page.evaluate(() => getComputedStyle(document.body).getPropertyValue("--release"));
  await h.visit(page);
  assert.equal(await release(), "");
  await h.eventually(
    async () => (await page.goto("about:blank"), await page.goto(host.url), release()),
    "new",
  );
});

test("all work goes to another browser in one file, which replaces nothing unasked", async (t) => {
  const { page } = await openSite(t);
  await h.clickSquares(page, "f5");
  await writeNote(page, "first");
  await choose(page, "#files", "mine.txt", GAMES);
  await h.eventually(() => gameCount(page), 2);
  await page.click("#open");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export-work")]);
  const backup = readFileSync(await download.path(), "utf8");

  const other = (await openSite(t)).page;
  await choose(other, "#import-file", "cut.json", backup.slice(0, -9));
  await h.shows(other, "#backup-error", /^cut.json is not a file of flank's work/);
  const importBackup = async (mayReplace) => {
    other
      .removeAllListeners("dialog")
      .on("dialog", (dialog) => (mayReplace ? dialog.accept() : dialog.dismiss()));
    await Promise.all([other.waitForEvent("load"), choose(other, "#import-file", "work.json", backup)]);
    await other.waitForSelector("body[data-ready]");
  };
  await importBackup(false);
  assert.equal(await gameCount(other), 2);
  await other.click("#open");
  await other.click("#studies button");
  await h.hasNote(other, "first");

  await writeNote(other, "second");
  await importBackup(false);
  await h.hasNote(other, "second");
  await importBackup(true);
  await h.hasNote(other, "first");
  assert.equal(await gameCount(other), 2);

  const folder = h.folderWith({ "work.json": backup });
  const [served, program] = [await h.newPage(t, browser), await h.serve(t, folder)];
  await h.visit(served, program.url);
  await served.click("#open");
  await h.counts(served, "#studies li", 1);
});

test("a file of games outlives a reload, and goes from every tab when it is removed", async (t) => {
  const { page, host } = await openSite(t);
  await choose(page, "#files", "mine.txt", GAMES);
  await h.eventually(() => gameCount(page), 2);
  const tab = await h.newTab(page, host.url);
  const [{ id, name }] = (await ask(tab, "library", {})).all_files;
  assert.equal(name, "mine.txt");
  await ask(tab, "library/remove", { file: id });
  assert.equal(await gameCount(page), 0);
});

test("the store keeps the contract of work/sync", async (t) => {
  const page = await h.newPage(t, browser);
  const blank = (path, response) => path === "index.html" && response.end("<!doctype html>");
  await page.goto((await serve(t, SITE, blank)).url);
  const sync = (request) =>
    page.evaluate(async (request) => (await import("./site/store.js")).sync(request), request);
  const model = new MemoryStore((await sync({ store: null, since: 0, items: {} })).store);
  let seed = 1;
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  for (let step = 0; step < 60; step++) {
    const items = Array.from({ length: random(3) }, () => ["abc"[random(3)], random(4) ? `${step}` : null]);
    const since = Math.max(0, model.revision + 1 - random(4));
    const request = { store: random(9) ? model.id : "other", since, items: Object.fromEntries(items) };
    assert.deepEqual(await sync(request), model.sync(request));
  }
  assert.ok(model.revision > 5);
});

test("with storage blocked, the board works and says that it cannot save", async (t) => {
  const page = await h.newPage(t, browser);
  await page.addInitScript(() => delete window.indexedDB);
  await h.visit(page, (await serve(t, SITE)).url);
  await h.clickSquares(page, "f5");
  await page.waitForSelector("text=this browser blocks storage");
  await page.waitForSelector(".square.top");
});
