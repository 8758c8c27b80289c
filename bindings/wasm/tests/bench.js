// Measures the WebAssembly build in Chromium. Run .ci/wasm first; it needs Linux, for /proc.
//
//     FLANK=target/release/flank node bindings/wasm/tests/bench.js PROBLEMS.obf [EGAROUCID]
//
// EGAROUCID is a folder with the ai.js and ai.wasm of Egaroucid for Web, to race on the same problems.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { gzipSync } from "node:zlib";

import * as h from "../../../web/tests/harness.js";
import { PACKAGE, SITE, host, native } from "./shared.js";

const ROUNDS = 3;
const ABORTS = 40;

const [problemFile, egaroucid] = process.argv.slice(2);
const problems = readFileSync(problemFile, "utf8").match(/^[-XO]{64} [XO]/gm);
const cleanups = [];
const t = { after: (cleanup) => cleanups.push(cleanup) };
const browser = await h.launchBrowser();
const devtools = await browser.newBrowserCDPSession();
const processes = async () => (await devtools.send("SystemInfo.getProcessInfo")).processInfo;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const spread = (numbers, digits) => {
  const sorted = numbers.toSorted((a, b) => a - b).map((number) => number.toFixed(digits));
  return `median ${sorted[sorted.length >> 1]}, from ${sorted[0]} to ${sorted.at(-1)}`;
};

/** The CPU seconds that all of the browser's processes, or this script's children, spend on `work`. */
async function timed(work) {
  const children = () =>
    sum(readFileSync("/proc/self/stat", "utf8").split(" ").slice(15, 17).map(Number)) / 100;
  const spent = async () => children() + sum((await processes()).map(({ cpuTime }) => cpuTime));
  const before = await spent();
  const result = await work();
  return { result, seconds: (await spent()) - before };
}

async function blankPage(folder) {
  const blank = (path, response) => path === "index.html" && response.end("<!doctype html>");
  const page = await h.newPage(t, browser);
  await page.goto((await host(t, folder, blank)).url);
  return page;
}

async function openEgaroucid() {
  const page = await blankPage(egaroucid);
  await page.evaluate(async () => {
    await new Promise((onRuntimeInitialized) => {
      window.Module = { onRuntimeInitialized, print() {}, printErr() {} };
      document.head.append(Object.assign(document.createElement("script"), { src: "ai.js" }));
    });
    window._init_ai(window._malloc(4));
  });
  const solveAll = (problems) =>
    problems.map((text) => {
      const board = window._malloc(4 * 64);
      window.HEAP32.set(
        [...text.slice(0, 64)].map((disc) => "XO".indexOf(disc)),
        board / 4,
      );
      // Its level 60 prunes nothing. It answers 1000 * square + 100 + score.
      return (window._ai_js(board, 60, "XO".indexOf(text[65])) % 1000) - 100;
    });
  return () => page.evaluate(solveAll, problems);
}

async function measurePackage() {
  const page = await blankPage(PACKAGE);
  await page.evaluate(async () => (window.engine = await (await import("./browser.js")).Engine.create()));
  const solveAll = async ([problems, canAbort]) => {
    const scores = [];
    for (const problem of problems) {
      await window.engine.clear();
      scores.push(
        (await window.engine.solve(problem, { signal: canAbort ? new AbortController().signal : undefined }))
          .score,
      );
    }
    return scores;
  };
  const solveNatively = () =>
    native(["solve", "-", "--cpu", "avx2", "--hash", "64"], `${problems.join("\n")}\n`).map(
      ({ score }) => score,
    );
  let reference;
  for (let round = 0; round < ROUNDS; round++) {
    reference = await timed(solveNatively);
    for (const canAbort of [false, true]) {
      const { result, seconds } = await timed(() => page.evaluate(solveAll, [problems, canAbort]));
      assert.deepEqual(result, reference.result);
      const share = `${((100 * reference.seconds) / seconds).toFixed(0)} % of the native speed`;
      console.log(
        `solves ${canAbort ? "with" : "without"} a signal: ${seconds.toFixed(2)} s of CPU, ${share}`,
      );
    }
  }
  if (egaroucid) {
    const { result: scores, seconds } = await timed(await openEgaroucid());
    const agreed = scores.filter((score, index) => score === reference.result[index]).length;
    console.log(
      `Egaroucid: ${seconds.toFixed(2)} s of CPU, with the same score in ${agreed} of ${scores.length}`,
    );
  }

  const abortOnce = async () => {
    const stop = new AbortController();
    const solving = window.engine.solve("f5", { signal: stop.signal }).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, 100 + 100 * Math.random()));
    const asked = performance.now();
    stop.abort();
    await solving;
    return performance.now() - asked;
  };
  const delays = [];
  while (delays.length < ABORTS) delays.push(await page.evaluate(abortOnce));
  console.log(`milliseconds from an abort until the worker is free: ${spread(delays, 0)}`);
  await page.close();
}

async function measureSite() {
  const paths = readdirSync(SITE, { recursive: true }).map((path) => join(SITE, path));
  const sizes = paths
    .filter((path) => statSync(path).isFile())
    .map((path) => gzipSync(readFileSync(path)).length);
  console.log(`the site: ${(sum(sizes) / 1e6).toFixed(1)} MB with gzip`);

  const page = await h.newPage(t, browser);
  const { url } = await host(t, SITE);
  const sinceDownload = () => {
    const weights = performance.getEntriesByType("resource").find(({ name }) => name.endsWith(".pack"));
    return document.querySelector(".square.top") && performance.now() - weights.responseEnd;
  };
  const { result, seconds } = await timed(async () => {
    await page.goto(`${url}#${h.GAME.slice(0, 40)}`);
    return (await page.waitForFunction(sinceDownload, null, { polling: 50 })).jsonValue();
  });
  console.log(
    `first scores: ${result.toFixed(0)} ms after the download; ${seconds.toFixed(2)} s of CPU in all`,
  );

  // The most that the page does at once is a review beside the scores.
  await h.paste(page, h.GAME);
  await h.openTab(page, "review");
  await page.waitForTimeout(10_000);
  const renderers = (await processes()).filter(({ type }) => type === "renderer");
  const kilobytes = (file, field) =>
    Math.max(
      ...renderers.map(
        ({ id }) => readFileSync(`/proc/${id}/${file}`, "utf8").match(`${field}:\\s*(\\d+)`)[1],
      ),
    );
  const [own, peak] = [kilobytes("status", "RssAnon"), kilobytes("status", "VmHWM")];
  console.log(
    `the tab's process: ${(own / 1e3).toFixed(0)} MB of its own; peak ${(peak / 1e3).toFixed(0)} MB with Chromium's code`,
  );
  await page.close();
}

try {
  await measureSite();
  await measurePackage();
} finally {
  for (const cleanup of cleanups) await cleanup();
  await browser.close();
}
