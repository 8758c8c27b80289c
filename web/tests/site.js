// Serves a folder as the plainest host would: under a path, and with no special headers. The tests use it
// in place of `flank board` when SITE names the static site's folder.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const PREFIX = "/some/path/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** `intercept(path, response)` may answer a request itself, and then returns true. */
export async function serveSite(t, folder, port = 0, intercept = () => false) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const path = pathname.slice(PREFIX.length) || "index.html";
    if (intercept(path, response)) return;
    const bytes = pathname.startsWith(PREFIX) && (await readFile(join(folder, path)).catch(() => null));
    if (!bytes) return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-length": bytes.length }).end(bytes);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const stop = () => (server.closeAllConnections(), new Promise((resolve) => server.close(resolve)));
  t.after(stop);
  const { port: given } = server.address();
  const restart = () => serveSite(t, folder, given, intercept);
  return { url: `http://127.0.0.1:${given}${PREFIX}`, stop, restart };
}
