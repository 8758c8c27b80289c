// What the tests of the package and of the site share.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";

import { FLANK } from "../../../web/tests/harness.js";

const built = (name) => fileURLToPath(new URL(`../../../target/${name}`, import.meta.url));
export const PACKAGE = process.env.PACKAGE ?? built("npm");
export const SITE = process.env.SITE ?? built("site");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The lines of JSON that the native program prints. */
export function native(args, input) {
  const printed = execFileSync(FLANK, [...args, "--json", "--threads", "1"], { input, stdio: "pipe" });
  return printed.toString().trim().split("\n").map(JSON.parse);
}

/**
 * Serves `folder` as the plainest host would: under a path, and with no special headers.
 * `intercept(path, response)` may answer a request itself, and then returns true.
 */
export async function host(t, folder, intercept = () => false) {
  const prefix = "/some/path/";
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    const path = normalize(pathname.slice(prefix.length) || "index.html");
    if (await intercept(path, response)) return;
    const bytes = pathname.startsWith(prefix) && (await readFile(join(folder, path)).catch(() => null));
    if (!bytes) return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-length": bytes.length }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => (server.close(), server.closeAllConnections());
  t.after(stop);
  return { url: `http://127.0.0.1:${server.address().port}${prefix}`, stop };
}
