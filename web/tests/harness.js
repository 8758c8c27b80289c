// The real program and a real browser. Tests wait for what they expect, and never for a fixed time.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";

import { chromium } from "playwright-core";

import { serveSite } from "./site.js";

export const FLANK = process.env.FLANK ?? fileURLToPath(new URL("../../target/debug/flank", import.meta.url));
/** Long enough for a machine that is busy with other work. */
export const PATIENCE = Number(process.env.PATIENCE ?? 120_000);

/** The folder of the static site, to test in place of `flank board`. */
export const SITE = process.env.SITE;
/** The options of a test that stops flank or reads its files, which the static site does not have. */
export const NEEDS_PROGRAM = { skip: SITE !== undefined && "it needs the program" };

export const DESKTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Black wipes White out in nine moves. */
export const WIPEOUT = "e6f4e3f6g5d6e7f5c5";
/** A whole game between two of flank's low levels, with mistakes on both sides and a pass. */
export const GAME =
  "c4c3f5c5d3e2d2e3f2d6c2d1c7f4f3c1c6e1b5e6b4b3f1g1a2a6a5d7f7a3b6g3f6e7e8a1a4g4b2g5h4h3b1h5g6f8g8d8c8g7a7a8h8h7h6b8b7h2g2h1";
export const MARKUP = '<img src=x onerror="document.title=1"></script>';

const SCRATCH = mkdtempSync(join(tmpdir(), "flank-board-"));
process.once("exit", () => rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 }));

export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "chromium is not on the PATH, and CHROMIUM does not name it");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A folder with these files in it, which goes when the process ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(SCRATCH, "test-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

export async function serve(t, folder, files = [], { port = 0, work = "work.json" } = {}) {
  if (SITE) return serveSite(t, SITE, port);
  const flags = ["--port", `${port}`, "--no-open", "--work", work, "--threads", "1", "--hash", "32"];
  const child = spawn(FLANK, ["board", ...flags, ...files], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const stop = () => (child.kill(), exited);
  t.after(stop);
  // A hook that fails skips the later ones.
  t.signal?.addEventListener("abort", stop);
  const failed = exited.then(([code]) => [`flank ended with code ${code}`]);
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  const post = async (route, request) =>
    (await fetch(`${url}api/${route}`, { method: "POST", body: JSON.stringify(request) })).json();
  /** Starts flank again on this port, once it has been stopped. */
  const restart = (options) => serve(t, folder, files, { port: new URL(url).port, work, ...options });
  return { url, stop, restart, post, pid: child.pid };
}

/** A page with storage of its own. The test fails if a script throws or anything is fetched from outside. */
export async function newPage(t, browser, device = DESKTOP) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  context.setDefaultTimeout(PATIENCE);
  // For work on the page without rebuilding the program.
  if (process.env.PAGE_FROM_DISK) {
    await context.route(/\d\/(app\/.*|shared\/.*)?$/, (route) => {
      const name = new URL(route.request().url()).pathname.slice(1) || "app/index.html";
      return route.fulfill({ path: fileURLToPath(new URL(`../${name}`, import.meta.url)) });
    });
  }
  const faults = [];
  context.on("weberror", (thrown) => faults.push(thrown.error().message));
  context.on("request", (request) => {
    if (!/^(http:\/\/127\.0\.0\.1:|file:|data:|blob:)/.test(request.url())) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

/** Another tab of the same browser, at `url`. */
export async function newTab(page, url) {
  const tab = await page.context().newPage();
  await visit(tab, url);
  return tab;
}

export async function visit(page, url) {
  await (url ? page.goto(url) : page.reload());
  await page.waitForSelector("body[data-ready]");
}

/** A server on `files`, and a page that shows it. */
export async function openBoard(t, browser, { files = {}, device, link = "" } = {}) {
  const page = await newPage(t, browser, device);
  const folder = folderWith(files);
  const server = await serve(t, folder, Object.keys(files));
  await visit(page, server.url + link);
  if (SITE) {
    const post = async ([route, request]) =>
      (await import(new URL("app/api.js", location.href))).post(route, request);
    server.post = (...call) => page.evaluate(post, call);
    const paths = Object.keys(files).map((name) => join(folder, name));
    if (paths.length > 0) await page.setInputFiles("#files", paths);
    if (paths.length > 0) await page.waitForSelector("body[data-mode=openings], body[data-mode=review]");
  }
  return { page, server, folder };
}

/** Waits until `read` gives `expected`, or text that matches it. */
export async function eventually(read, expected) {
  const fits = (seen) =>
    expected instanceof RegExp ? expected.test(seen) : isDeepStrictEqual(seen, expected);
  const deadline = Date.now() + PATIENCE;
  let seen = await read();
  while (!fits(seen) && Date.now() < deadline) seen = await sleep(40).then(read);
  if (expected instanceof RegExp) assert.match(seen, expected);
  else assert.deepEqual(seen, expected);
}

export const shows = (page, selector, expected) =>
  eventually(() => page.locator(selector).first().textContent(), expected);
export const counts = (page, selector, expected) =>
  eventually(() => page.locator(selector).count(), expected);
export const hasDiscs = (page, count) => counts(page, ".square.black, .square.white", count);
/** Waits until the address names these moves. */
export const isAt = (page, moves) => eventually(() => page.evaluate(() => location.hash.slice(1)), moves);
export const isSaved = (page) => page.waitForSelector("body[data-saved=true]");
export const hasNote = (page, expected) => eventually(() => page.inputValue("#note"), expected);
export const squaresOf = (page, selector) =>
  page.locator(`.square${selector}`).evaluateAll((squares) => squares.map((square) => square.dataset.square));
export const openTab = (page, name) => page.click(`#tabs [data-mode=${name}]`);

export async function clickSquares(page, moves) {
  for (const square of moves.match(/../g)) await page.click(`.square[data-square=${square}]:visible`);
}

export async function startGame(page, { level = "2", ...lists } = {}) {
  await openTab(page, "play");
  for (const [name, value] of Object.entries(lists))
    await page.selectOption(`#new-game [name=${name}]`, value);
  await page.fill("[name=level]", level);
  await page.click("text=Start game");
}

/** The text of each row under Open. */
export async function earlierWork(page) {
  await page.click("#open");
  const rows = await page.locator("#studies li > :first-child").allTextContents();
  await page.keyboard.press("Escape");
  return rows;
}

export async function paste(page, text) {
  await page.click("#open");
  await page.fill("#pasted", text);
  await page.click("#paste-form .primary");
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
