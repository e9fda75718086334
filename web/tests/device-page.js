// A page with the site's camera, IMU, tracker and screen but no player, so that a test can call them.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { chromium } from "playwright-core";
import { PHONE_LANDSCAPE } from "./layout.js";
import { getChromiumOptions } from "./phone.js";
import { TIMEOUT_MS } from "./player-page.js";

/** As on the site, the stage covers the video. */
const PAGE = `<!doctype html>
<meta name="viewport" content="width=device-width, initial-scale=1" />
<link rel="icon" href="data:," />
<video muted playsinline style="position: fixed; width: 2px; height: 2px"></video>
<main style="position: fixed; inset: 0; background: white"></main>
<dialog></dialog>
<script id="contents" type="application/json">{}</script>`;

/** Serves the page, the compiled scripts, and the markers' images. */
async function startDeviceServer() {
  const server = http.createServer(({ url }, response) => {
    if (url === "/") return response.setHeader("Content-Type", "text/html").end(PAGE);
    const { pathname } = new URL(url, "http://localhost");
    const paths = ["build/src", "build/modules", "../markers"].map((root) => root + pathname);
    const path = paths.find((item) => fs.existsSync(item));
    if (!path) return response.writeHead(404).end();
    if (path.endsWith(".js")) response.setHeader("Content-Type", "text/javascript");
    fs.createReadStream(path).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, stop: () => server.close() };
}

/** Runs in the page. Creates `window.devices`, whose tracker has the markers `markerNames`. */
async function createDevices(markerNames) {
  const [{ Camera }, { Imu }, { Screen }, { WorkerTracker }] = await Promise.all(
    ["camera", "imu", "screen", "worker-tracker"].map((name) => import(`/${name}.js`)),
  );
  const [video, stage] = ["video", "main"].map((name) => document.querySelector(name));
  window.devices = { camera: new Camera(video), imu: new Imu(), screen: new Screen(stage) };
  window.setHidden = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  if (!markerNames.length) return;

  const fetchBlob = async (path) => (await fetch(path)).blob();
  const wasm = await (await fetchBlob("/workers/tracker_bg.wasm")).arrayBuffer();
  const tracker = new WorkerTracker(
    video,
    window.devices.imu,
    await WebAssembly.compile(wasm),
    reportError,
  );
  window.devices.tracker = tracker;
  window.markers = [];
  for (const name of markerNames) {
    const bitmap = await createImageBitmap(await fetchBlob(`/${name}/${name}.png`));
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext("2d", {
      willReadFrequently: true,
    });
    context.drawImage(bitmap, 0, 0);
    const rgba = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
    const rgb = rgba.filter((_, index) => index % 4 < 3);
    window.markers.push({ width, height, rgb });
    tracker.addMarker(width, height, rgb);
  }
  tracker.commitMarkers();

  let [luma, chroma] = [new Uint8Array(), new Uint8Array()];
  /** Takes a frame as the player does. The header's layout is in worker_message.rs. */
  const takeFrame = (header) => {
    let offset = 0;
    const readVarint = (byte = header[offset++]) =>
      (byte & 127) + (byte > 127 && readVarint() << 7);
    const [width, height] = [readVarint(), readVarint()];
    const timestampSeconds = new DataView(header.slice(offset).buffer).getFloat64(0, true);
    const [isVideoRange, , sensorQuarterTurns] = header.subarray(offset + 8);
    const quarterTurns = (sensorQuarterTurns - window.devices.screen.getRotation() / 90) & 3;
    if (luma.length !== width * height)
      [luma, chroma] = [new Uint8Array(width * height), new Uint8Array((width * height) / 2)];
    tracker.copyPlanes(luma, chroma);
    return { width, height, timestampSeconds, isVideoRange, quarterTurns, luma, chroma };
  };
  /** Polls in each animation frame. The result's planes are overwritten by the next call. */
  window.waitForFrame = async () => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const header = tracker.takeHeader();
      if (header) return takeFrame(header);
    }
  };
}

/** One Chromium, whose tab is reloaded for each test because opening one takes far longer. */
export class DeviceBrowser {
  static async launch(extraArguments = []) {
    const { executablePath, args, ...pageOptions } = getChromiumOptions(
      PHONE_LANDSCAPE,
      1,
      extraArguments,
    );
    const browser = await chromium.launch({ executablePath, args });
    const page = await browser.newPage(pageOptions);
    page.setDefaultTimeout(TIMEOUT_MS);
    return Object.assign(new DeviceBrowser(), { browser, page, server: await startDeviceServer() });
  }

  /**
   * Calls `runTest` with the page, whose storage is empty, and a function that reloads it. On each
   * load, `setUp` runs in the page with `setUpArgument` before the devices are created.
   */
  async usePage({ setUp = () => {}, setUpArgument, markerNames = [] }, runTest) {
    const [{ page }, errors] = [this, []];
    const loadPage = async () => {
      await page.goto(this.server.url);
      await page.evaluate(setUp, setUpArgument);
      await page.evaluate(createDevices, markerNames);
    };
    page.removeAllListeners("pageerror");
    page.on("pageerror", (error) => errors.push(String(error)));
    await loadPage();
    await page.evaluate(() => localStorage.clear());
    // `evaluate` has no timeout of its own.
    const timeout = once(AbortSignal.timeout(TIMEOUT_MS), "abort").then(() =>
      assert.fail(`timed out after ${TIMEOUT_MS} ms; page errors: ${errors}`),
    );
    const result = await Promise.race([runTest(page, loadPage), timeout]);
    assert.deepEqual(errors, []);
    return result;
  }

  async close() {
    await this.browser.close();
    this.server.stop();
  }
}
