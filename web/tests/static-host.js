// A static server that behaves like GitHub Pages: it gzips text and WebAssembly, and never picks a
// precompressed file by content negotiation.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";

const GZIPPED_CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
  ".wasm": "application/wasm",
};

/** Gzipped bodies by file path. Compressing the player takes seconds. */
const gzipCache = new Map();

/**
 * Serves `directory`. `overrides` maps URL paths to bodies that replace or add files. The result's
 * `responses` has the `path`, `status`, `byteCount` and `requestTime` of every request so far.
 */
export async function startStaticHost(directory, overrides = new Map()) {
  const responses = [];
  const readBody = (urlPath, isGzipped) => {
    const encode = (bytes) => (isGzipped ? gzipSync(bytes) : bytes);
    if (overrides.has(urlPath)) return encode(overrides.get(urlPath));
    const file = path.join(directory, urlPath);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    if (!isGzipped) return fs.readFileSync(file);
    return gzipCache.getOrInsertComputed(`${file} ${stats.mtimeMs}`, () =>
      gzipSync(fs.readFileSync(file)),
    );
  };
  const server = http.createServer((request, response) => {
    const requestTime = Date.now();
    const { pathname } = new URL(request.url, "http://localhost");
    const urlPath = path.normalize(decodeURIComponent(pathname)).replace(/\/$/, "/index.html");
    const contentType = GZIPPED_CONTENT_TYPES[path.extname(urlPath)];
    const body = readBody(urlPath, Boolean(contentType));
    const status = body ? 200 : 404;
    responses.push({ path: urlPath, status, byteCount: body?.length ?? 0, requestTime });
    const encoding = body &&
      contentType && { "content-type": contentType, "content-encoding": "gzip" };
    response.writeHead(status, { "cache-control": "max-age=600", ...encoding }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    responses,
    stop: () => server.close().closeAllConnections(),
  };
}
