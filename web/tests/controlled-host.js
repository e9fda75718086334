// A static host that compresses nothing, and whose files, delays and failures a test controls.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { TestPhone } from "./phone.js";

const CONTENT_TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript" };

export function readManifest(directory) {
  const page = fs.readFileSync(`${directory}/index.html`, "utf8");
  return JSON.parse(page.match(/id="contents"[^>]*>([^<]*)/)[1]);
}

class ControlledHost {
  /** The URL path of every GET request so far. */
  requestedPaths = [];
  /** Bodies that replace or add files, by their paths in the site. */
  overrides = new Map();
  rules = new Set();
  server = http.createServer((request, response) => this.handleRequest(request, response));

  /** Sends half of each matching body. The returned function sends the rest, and ends the rule. */
  hold(pattern) {
    const { promise, resolve } = Promise.withResolvers();
    const endRule = this.addRule(pattern, async (response, body) => {
      response.write(body.subarray(0, body.length >> 1));
      await promise;
      response.end(body.subarray(body.length >> 1));
    });
    return () => resolve(endRule());
  }

  /** Closes the connection of each matching request, until the returned function is called. */
  fail(pattern) {
    return this.addRule(pattern, (response) => response.destroy());
  }

  /** Answers each matching request with `status` and `body`, until the returned function is called. */
  respondWith(pattern, status, body = "") {
    return this.addRule(pattern, (response) =>
      response.writeHead(status, { "content-length": Buffer.byteLength(body) }).end(body),
    );
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  addRule(pattern, respond) {
    const rule = { pattern, respond };
    this.rules.add(rule);
    return () => void this.rules.delete(rule);
  }

  /** Returns the labels of the requested assets, such as `bears-story`, each once. */
  listRequestedAssets() {
    const labels = this.requestedPaths.map((item) => item.match(/assets\/(.*)-\w+\.\w+$/)?.[1]);
    return [...new Set(labels.filter(Boolean))].sort();
  }

  /** The site is served at the root, and also under any `/site-NAME/`. */
  handleRequest(request, response) {
    const { pathname } = new URL(request.url, "http://localhost");
    if (request.method === "GET") this.requestedPaths.push(pathname);
    const name = pathname.replace(/^\/(site-\w+\/)?/, "") || "index.html";
    const file = path.join("site", name);
    const content = this.overrides.get(name) ?? (fs.existsSync(file) && fs.readFileSync(file));
    if (!content) return response.writeHead(404).end();
    const body = Buffer.from(content);
    response
      .setHeader("cache-control", "no-store")
      .setHeader("content-length", body.length)
      .setHeader("content-type", CONTENT_TYPES[path.extname(name)] ?? "application/octet-stream");
    const rule = this.rules.values().find(({ pattern }) => pattern.test(pathname));
    return rule ? rule.respond(response, body) : response.end(body);
  }
}

/** As `TestPhone.use`, but `runTest` also receives the host. */
export async function useControlledHost(options, runTest) {
  const host = new ControlledHost();
  const { server } = host;
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await TestPhone.use({ ...options, isGzipHost: true }, (phone) => {
      phone.site.origin = `http://127.0.0.1:${server.address().port}`;
      // The host causes these on purpose.
      const { errors } = phone;
      Object.defineProperty(errors, "push", {
        value: (text) =>
          /Failed to load resource: (net::|.* status of (410|500))/.test(text) ||
          [].push.call(errors, text),
      });
      return runTest(phone, host);
    });
  } finally {
    host.stop();
  }
}
