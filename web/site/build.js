#!/usr/bin/env node
// Builds the study board as a static site, into target/site or the folder that is named. The folder works
// under any path of any host that serves files over HTTPS, or on localhost.

import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import process from "node:process";

import { ROOT, buildPackage, workspace } from "../../bindings/wasm/build.js";

const HEAD = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:; img-src 'self' data:; base-uri 'none'">
<meta name="theme-color" content="#23784d">
<link rel="manifest" href="site/manifest.json">
<link rel="apple-touch-icon" href="site/icon.png">
<link rel="stylesheet" href="site/shell.css">
<script type="module" src="site/shell.js"></script>
`;
/** Sources that the site does not load, or loads from elsewhere. */
const LEFT_OUT = /(\.d\.ts|\.html|\.md|build\.js|service-worker\.js|node\.js|(package|tsconfig.*)\.json)$/;

const folder = process.argv[2] ?? join(workspace().target_directory, "site");
const read = (/** @type {string} */ path) => readFileSync(join(ROOT, "web", path), "utf8");
const write = (/** @type {string} */ path, /** @type {string} */ text) =>
  writeFileSync(join(folder, path), text);

/** @returns {string[]} The paths of the files in the site's own folders. */
function listFiles() {
  const paths = ["app", "shared", "site"].flatMap((part) =>
    readdirSync(join(folder, part), { recursive: true, encoding: "utf8" }).map((path) => join(part, path)),
  );
  return paths.filter((path) => statSync(join(folder, path)).isFile()).sort();
}

if (existsSync(folder) && readdirSync(folder).length > 0 && !existsSync(join(folder, "site/shell.js"))) {
  console.error(`${folder} holds other files: name an empty folder, or one with an earlier build`);
  process.exit(2);
}
for (const part of ["app", "shared", "site"]) {
  rmSync(join(folder, part), { recursive: true, force: true });
  cpSync(join(ROOT, "web", part), join(folder, part), { recursive: true });
}
buildPackage(join(folder, "site/package"));
for (const path of listFiles()) if (LEFT_OUT.test(path)) rmSync(join(folder, path));

write("app/transport.js", 'export { send } from "../site/transport.js";\n');
write("index.html", read("app/index.html").replace("</head>", `${HEAD}</head>`));

const hash = (/** @type {string} */ path) =>
  `sha256-${createHash("sha256")
    .update(readFileSync(join(folder, path)))
    .digest("base64")}`;
const hashes = listFiles().map((path) => [path.replaceAll(sep, "/"), hash(path)]);
const files = JSON.stringify(Object.fromEntries([["", hash("index.html")], ...hashes]), null, 2);
write("service-worker.js", read("site/service-worker.js").replace("FILES = {}", `FILES = ${files}`));
console.log(folder);
