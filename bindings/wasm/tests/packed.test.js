// What `npm pack` makes, installed outside the checkout: in Node, in a bundled page and in a plain one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { build } from "vite";

import * as h from "../../../web/tests/harness.js";
import { PACKAGE, host, native } from "./shared.js";

const ENDING = h.GAME.slice(0, 2 * 46);
const [{ score: SCORE }] = native(["solve", ENDING]);

const project = h.folderWith({
  "package.json": '{"type": "module"}',
  "index.html": '<script type="module" src="./main.js"></script>',
  "main.js": `import { Engine } from "flank-othello";
    window.created = Engine.create({ hashMb: 16 });
    created.then((engine) => engine.solve("${ENDING}")).then(({ score }) => (document.body.textContent = score));`,
});
const installed = join(project, "node_modules/flank-othello");
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: project, stdio: "pipe" }).toString().trim();
run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", PACKAGE)}`);
await build({ root: project, base: "./", logLevel: "error" });

const browser = await h.launchBrowser();
after(() => browser.close());

async function openBundled(t, intercept) {
  const page = await h.newPage(t, browser);
  await page.goto((await host(t, join(project, "dist"), intercept)).url);
  await h.shows(page, "body", String(SCORE));
  return page;
}

test("it solves in Node, which then exits by itself", () => {
  const script = `import { Engine } from "flank-othello";
    console.log((await (await Engine.create()).solve("${ENDING}")).score);`;
  assert.equal(run("node", "--input-type=module", "--eval", script), String(SCORE));
});

test("the example in its README runs, and both it and real results fit the types", () => {
  const [, example] = readFileSync(join(installed, "README.md"), "utf8").match(/```js\n(.*?)```/s);
  const results = `[await engine.analyze(game, { depth: 1, allMoves: true }), solution, review]`;
  writeFileSync(join(project, "readme.js"), `${example}console.log(JSON.stringify(${results}));`);
  const printed = run("node", "readme.js").split("\n");
  assert.match(printed.at(-2), /^-?\d+ white \d$/);

  const typed = `import type { Analysis, Review, Solution } from "flank-othello";
    ${example.replace("(soFar)", "(soFar: Analysis)")}
    const results: [Analysis, Solution, Review] = ${printed.at(-1)};`;
  writeFileSync(join(project, "readme.ts"), typed);
  const tsc = fileURLToPath(new URL("../../../web/node_modules/.bin/tsc", import.meta.url));
  run(tsc, "--noEmit", "--strict", "--module", "nodenext", "--target", "es2023", "readme.ts");
});

test("it solves in a bundled page, where an abort needs no shared memory", async (t) => {
  const page = await openBundled(t);
  const outcome = await page.evaluate(async () => {
    const [engine, stop] = [await window.created, new AbortController()];
    const onProgress = ({ seconds }) => seconds > 0.2 && stop.abort();
    const endless = engine.analyze("f5", { untilAborted: true, signal: stop.signal, onProgress });
    const error = await endless.catch((error) => error.name);
    return [typeof SharedArrayBuffer, error, (await engine.analyze("f5", { depth: 2 })).depth];
  });
  assert.deepEqual(outcome, ["undefined", "AbortError", 2]);
});

test("a policy that hides the abort is an error, not a short search", async (t) => {
  const policy = (_, response) => void response.setHeader("content-security-policy", "connect-src 'self'");
  const page = await openBundled(t, policy);
  const solving = page.evaluate(async () =>
    (await window.created).solve("f5", { signal: new AbortController().signal }),
  );
  await assert.rejects(solving, /connect-src blob:/);
  const watched = async () => (await window.created).analyze("f5", { depth: 16, onProgress() {} });
  assert.equal((await page.evaluate(watched)).depth, 16);
});

test("the example page plays a whole game", async (t) => {
  assert.ok(readFileSync(join(installed, "example.html"), "utf8").trim().split("\n").length <= 30);
  const page = await h.newPage(t, browser);
  await page.goto(`${(await host(t, installed)).url}example.html`);
  const playOrEnd = () => {
    document.querySelector("#board button:enabled")?.click();
    return document.querySelector("#status").textContent.includes("Game over");
  };
  await page.waitForFunction(playOrEnd, null, { polling: 10 });
  const [, you, flank] = (await page.textContent("#status")).match(/You (\d+), flank (\d+)/);
  assert.equal(
    await page.locator("#board button", { hasText: /⚫|⚪/ }).count(),
    Number(you) + Number(flank),
  );
});
