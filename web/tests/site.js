// Serves the static site in place of `flank board`, when SITE names its folder.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export async function serveSite(t, folder, port) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    const body = await readFile(join(folder, name)).catch(() => null);
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const stop = () => (server.closeAllConnections(), new Promise((resolve) => server.close(resolve)));
  t.after(stop);
  return { url: `http://127.0.0.1:${server.address().port}/`, stop };
}
