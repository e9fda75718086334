// Chromium with a phone's viewport, and the real server behind a proxy that counts bytes.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { LANDSCAPE } from "./layout.js";
import { PAGE_HOOKS } from "./page-hooks.js";
import { PlayerPage, TIMEOUT_MS } from "./player-page.js";
import { startStaticHost } from "./static-host.js";
import { ensureVideo, VIDEO_PATH } from "./video.js";

export {
  BOOK_POSITIONS,
  FIRST_BOOK_PORTRAIT,
  LANDSCAPE,
  PAGED_BOOK_POSITIONS,
  PORTRAIT,
} from "./layout.js";
export { waitUntil } from "./player-page.js";
export { generateVideo, VIDEO_PATH } from "./video.js";

/** Runs `command`, which prints its URL first. Certificates are written to `homeDirectory`. */
async function startServer(command, homeDirectory) {
  const server = spawn(process.env.PICNIC, [...command, "--port", "0"], {
    stdio: ["ignore", "pipe", "ignore"],
    env: { ...process.env, DISPLAY: "", HOME: homeDirectory, XDG_DATA_HOME: homeDirectory },
  });
  const output = readline.createInterface(server.stdout);
  const [address] = await once(output, "line");
  const site = { bytes: 0, fragment: new URL(address).hash, outputLines: [] };
  output.on("line", (line) => site.outputLines.push(line));
  const proxy = net.createServer((clientSocket) => {
    const serverSocket = net.connect(new URL(address).port, "127.0.0.1");
    serverSocket.on("data", (chunk) => (site.bytes += chunk.length));
    clientSocket.pipe(serverSocket).pipe(clientSocket);
    for (const socket of [clientSocket, serverSocket])
      socket.on("error", () => [clientSocket, serverSocket].forEach((item) => item.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  site.origin = `${new URL(address).protocol}//127.0.0.1:${proxy.address().port}`;
  site.stop = () => server.kill() && proxy.close();
  return site;
}

const FAKE_CAMERA_ARGUMENTS = ["--use-fake-device-for-media-stream"];
const GRANT_ARGUMENT = "--auto-accept-camera-and-microphone-capture";
const CAMERA_ARGUMENTS = {
  allowed: [...FAKE_CAMERA_ARGUMENTS, GRANT_ARGUMENT],
  refused: [...FAKE_CAMERA_ARGUMENTS, "--deny-permission-prompts"],
  missing: [GRANT_ARGUMENT],
};

/** Returns Playwright's launch options for a touch screen with software WebGL. */
export function getChromiumOptions(viewport, deviceScaleFactor, extraArguments = []) {
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    // Emulation alone leaves `devicePixelContentBoxSize`, which sizes the canvas, in CSS pixels.
    `--force-device-scale-factor=${deviceScaleFactor}`,
    // SwiftShader takes most of a second to composite a dense screen.
    ...(deviceScaleFactor > 1 ? ["--disable-gpu-compositing"] : []),
    ...extraArguments,
  ];
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  return { executablePath, args, viewport, deviceScaleFactor, isMobile: true, hasTouch: true };
}

export class TestPhone extends PlayerPage {
  /**
   * `camera` is "allowed", "refused" or "missing", and shows the Y4M file at `videoPath`.
   * `locale` is the browser's language.
   *
   * With `story`, the server is a studio that has
   * that directory open; with `isGzipHost`, it is the one in static-host.js. `runTest` receives
   * the phone, whose page is blank, and its result is returned.
   *
   * `initScripts` are functions that run in each page before `hooks`, which therefore observe
   * what they install. The player's clock runs fast in `waitForLine`, `advanceClock` and
   * `fastForward`, unless `hasFastClock` is false. Only screenshots are drawn.
   */
  static async use(
    {
      camera = "allowed",
      videoPath = VIDEO_PATH,
      viewport = LANDSCAPE,
      deviceScaleFactor = 1,
      directory = "site",
      locale,
      story,
      isGzipHost = false,
      initScripts = [],
      hooks = PAGE_HOOKS,
      hasFastClock = true,
    },
    runTest,
  ) {
    ensureVideo();
    const profile = fs.mkdtempSync(path.join(os.tmpdir(), "picnic-"));
    const studio = ["studio", story, "--pair", "--lan=127.0.0.1", "--site", "designer"];
    const site = await (isGzipHost
      ? startStaticHost(directory)
      : startServer(story ? studio : ["serve", directory], profile));
    const options = getChromiumOptions(viewport, deviceScaleFactor, CAMERA_ARGUMENTS[camera]);
    if (camera !== "missing") options.args.push(`--use-file-for-fake-video-capture=${videoPath}`);
    // Accept the studio's self-signed certificate, as a designer would.
    options.ignoreHTTPSErrors = !!story;
    options.locale = locale;
    let context;
    const errors = [];
    const launchBrowser = async () => {
      context = await chromium.launchPersistentContext(profile, options);
      context.setDefaultTimeout(TIMEOUT_MS);
      for (const script of [...initScripts, ...hooks]) await context.addInitScript(script);
      const [page] = context.pages();
      const phone = new TestPhone(site, page, await context.newCDPSession(page));
      Object.assign(phone, { profile, launchBrowser, errors, hasFastClock });
      for (const type of ["accelerometer", "linear-acceleration", "gyroscope"]) {
        await phone.devtools.send("Emulation.setSensorOverrideEnabled", { enabled: true, type });
        await phone.setSensorReading(type, 0, type === "accelerometer" ? 9.8 : 0);
      }
      return phone;
    };
    try {
      const phone = await launchBrowser();
      const result = await runTest(phone).catch(async (error) => {
        await phone.takeScreenshot("failure").catch(() => {});
        throw error;
      });
      assert.deepEqual(phone.errors, []);
      return result;
    } finally {
      await context?.close();
      site.stop();
      fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  constructor(site, page, devtools) {
    super(site, page);
    this.devtools = devtools;
    const context = page.context();
    // Bevy logs its errors as plain console messages.
    const isError = (item) => item.type() === "error" || /^(%c)?ERROR/.test(item.text());
    // Emulation leaves `navigator.onLine` true in a new page, which then checks for an update.
    const isUpdateCheck = (item) => this.isOffline && item.location().url.endsWith("/");
    context.on(
      "console",
      (item) => isError(item) && !isUpdateCheck(item) && this.errors.push(item.text()),
    );
    context.on("weberror", (item) => this.errors.push(String(item.error())));
    context.on(
      "request",
      (item) =>
        new URL(item.url()).origin === site.origin ||
        this.errors.push(`a request to ${item.url()}`),
    );
  }

  /** Stops the server and disconnects the browser. */
  goOffline() {
    this.isOffline = true;
    this.site.stop();
    return this.page.context().setOffline(true);
  }

  /** Opens another tab in the same browser. */
  async openTab() {
    const context = this.page.context();
    const page = await context.newPage();
    const tab = new TestPhone(this.site, page, await context.newCDPSession(page));
    tab.hasFastClock = this.hasFastClock;
    await tab.load();
    return tab;
  }

  /** Kills the browser process, and relaunches it with the same profile directory. */
  async crashAndRestart() {
    const closeEvent = once(this.page.context(), "close");
    // Chromium leads a process group, and this link ends in its process ID.
    const processId = fs.readlinkSync(`${this.profile}/SingletonLock`).split("-").at(-1);
    process.kill(-processId, "SIGKILL");
    await closeEvent;
    return this.launchBrowser();
  }

  /** Returns the text of the stored file `name`, or null. */
  readFile(name) {
    // The second key is that of a file inherited from the first release.
    const keys = [`picnic//${name}`, `picnic/${name}`];
    return this.page.evaluate(
      ([key, inheritedKey]) => localStorage.getItem(key) ?? localStorage.getItem(inheritedKey),
      keys,
    );
  }

  /** Dispatches a drop event for a file with `name` and `bytes`. */
  dropFile(name, bytes) {
    return this.page.evaluate(
      ([name, base64]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
        const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
        document.querySelector("canvas").dispatchEvent(event);
      },
      [name, bytes.toString("base64")],
    );
  }

  /** Runs an action that reloads the page, and waits for the opening screen. */
  async waitForReload(action) {
    await Promise.all([this.page.waitForEvent("load"), action()]);
    await this.waitForPlayer();
  }

  /**
   * Drags one finger through `points`, sent together so that a slow frame cannot make it a long
   * press.
   */
  async touch(...points) {
    const send = (type, touchPoints) =>
      this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    const dispatches = points.map(([x, y], index) =>
      send(index ? "touchMove" : "touchStart", [{ x, y }]),
    );
    await Promise.all([...dispatches, send("touchEnd", [])]);
  }

  async longPress([x, y]) {
    await this.devtools.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x, y }],
    });
    await this.advanceClock(6);
    await this.devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async setViewport(viewport) {
    // Playwright cannot resize a window that is in full screen.
    await this.page.evaluate(() => document.fullscreenElement && document.exitFullscreen());
    await this.page.setViewportSize(viewport);
  }

  setSensorReading(type, x, z) {
    return this.devtools.send("Emulation.setSensorOverrideReadings", {
      type,
      reading: { xyz: { x, y: 0, z } },
    });
  }

  /** Shakes the accelerometer until `done` settles. The sensor needs the real clock. */
  async shake(done) {
    await this.page.evaluate(() => window.playerClock.stopFastForward());
    let isDone = false;
    done.catch(() => {}).then(() => (isDone = true));
    for (let side = 1; !isDone; side = -side) {
      await this.setSensorReading("accelerometer", 18 * side, 9.8);
      await sleep(110);
    }
    await this.setSensorReading("accelerometer", 0, 9.8);
    return done;
  }

  /** Headless Chromium never hides a page, so this overrides `document.hidden`. */
  setHidden(hidden) {
    return this.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  }

  async captureScreenshot() {
    const { data } = await this.devtools.send("Page.captureScreenshot");
    return Buffer.from(data, "base64");
  }
}
