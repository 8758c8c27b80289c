#!/usr/bin/env node
// Builds the npm package into target/npm, or into the folder that is named. It needs Rust's target
// wasm32-unknown-unknown, which `rustup target add wasm32-unknown-unknown` installs.

import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";

/** @param {string[]} args */
function cargo(...args) {
  const env = { ...process.env, RUSTFLAGS: "-C target-feature=+simd128" };
  const ran = spawnSync("cargo", args, { cwd: ROOT, env, stdio: ["ignore", "pipe", "inherit"] });
  if (ran.error) throw ran.error;
  // Cargo has said why.
  if (ran.status !== 0) process.exit(1);
  return ran.stdout.toString();
}

/** @returns {{ target_directory: string, packages: { name: string, version: string }[] }} */
export function workspace() {
  return JSON.parse(cargo("metadata", "--format-version=1", "--no-deps"));
}

/** @param {string} folder */
export function buildPackage(folder) {
  const { target_directory, packages } = workspace();
  cargo("build", "--locked", "--package=flank-wasm", "--profile=wasm", `--target=${TARGET}`);

  cpSync(join(ROOT, "bindings/wasm/package"), folder, { recursive: true });
  cpSync(join(target_directory, TARGET, "wasm/flank_wasm.wasm"), join(folder, "flank.wasm"));
  for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(join(ROOT, name), join(folder, name));
  writeFileSync(
    join(folder, "weights.pack"),
    gzipSync(readFileSync(join(ROOT, "crates/weights/weights.bin"))),
  );
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  manifest.version = packages.find(({ name }) => name === "flank-wasm")?.version;
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2] ?? join(workspace().target_directory, "npm");
  buildPackage(folder);
  console.log(folder);
}
