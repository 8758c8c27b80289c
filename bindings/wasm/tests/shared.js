// What the tests of the package and of the site share.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { FLANK } from "../../../web/tests/harness.js";
import { serveSite } from "../../../web/tests/site.js";

const built = (name) => fileURLToPath(new URL(`../../../target/${name}`, import.meta.url));
export const PACKAGE = process.env.PACKAGE ?? built("npm");
export const SITE = process.env.BUILT_SITE ?? built("site");

/** The lines of JSON that the native program prints. */
export function native(args, input) {
  const printed = execFileSync(FLANK, [...args, "--json", "--threads", "1"], { input, stdio: "pipe" });
  return printed.toString().trim().split("\n").map(JSON.parse);
}

export const host = (t, folder, intercept) => serveSite(t, folder, 0, intercept);
