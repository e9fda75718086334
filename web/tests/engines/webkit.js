// WebKitGTK, through WebDriver. It is Safari's engine without its media and GPU layers. Its driver
// simulates no touch screen, so the input comes from a mouse.

import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { PlayerPage, TIMEOUT_MS, waitUntil } from "../player-page.js";
import { startDesktopSession, startProcess } from "./desktop-session.js";

const BROWSER_ARGUMENTS = ["--automation", "--enable-media-stream=true", "--enable-webgl=true"];

/** Sends a WebDriver command, and returns its value. */
async function sendCommand(method, url, parameters) {
  const { value } = await (await fetch(url, { method, body: JSON.stringify(parameters) })).json();
  if (value?.error) throw new Error(`${method} ${url}: ${value.error}: ${value.message}`);
  return value;
}

async function findFreePort() {
  await using server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return server.address().port;
}

class WebKitPage extends PlayerPage {
  constructor(site, sessionUrl) {
    const send = (method, path, parameters) => sendCommand(method, sessionUrl + path, parameters);
    super(site, {
      goto: (url) => send("POST", "/url", { url }),
      evaluate: (callback, argument) =>
        send("POST", "/execute/sync", {
          script: `return (${callback})(arguments[0])`,
          args: [argument],
        }),
    });
    this.send = send;
  }

  touch(...points) {
    const [firstMove, ...laterMoves] = points.map(([x, y]) => ({
      type: "pointerMove",
      x: Math.round(x),
      y: Math.round(y),
    }));
    const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
    const actions = [firstMove, down, ...laterMoves, up];
    return this.send("POST", "/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  /** Resizes the window, which is larger than the viewport by its toolbar. */
  async setViewport({ width, height }) {
    const windowSize = await this.send("GET", "/window/rect");
    const [innerWidth, innerHeight] = await this.page.evaluate(() => [
      window.innerWidth,
      window.innerHeight,
    ]);
    await this.send("POST", "/window/rect", {
      width: width + windowSize.width - innerWidth,
      height: height + windowSize.height - innerHeight,
    });
  }

  async captureScreenshot() {
    return Buffer.from(await this.send("GET", "/screenshot"), "base64");
  }
}

export async function launchWebKit(resources, site, { viewport, pixelRatio, homeDirectory }) {
  const env = { ...(await startDesktopSession(resources, homeDirectory)), GDK_SCALE: pixelRatio };
  // The toolbar's padding would keep the window wider than an upright phone.
  fs.mkdirSync(`${homeDirectory}/.config/gtk-3.0`, { recursive: true });
  fs.writeFileSync(`${homeDirectory}/.config/gtk-3.0/gtk.css`, "* { min-width: 0; padding: 0; }");
  const port = await findFreePort();
  await startProcess(resources, "WebKitWebDriver", [`--port=${port}`], { env });
  const driverUrl = `http://127.0.0.1:${port}`;
  await waitUntil("WebKitWebDriver", () => fetch(`${driverUrl}/status`).catch(() => false));
  const { sessionId } = await sendCommand("POST", `${driverUrl}/session`, {
    capabilities: {
      alwaysMatch: {
        timeouts: { script: TIMEOUT_MS },
        "webkitgtk:browserOptions": { args: BROWSER_ARGUMENTS },
      },
    },
  });
  const page = new WebKitPage(site, `${driverUrl}/session/${sessionId}`);
  resources.defer(() => page.send("DELETE", ""));
  await page.setViewport(viewport);
  return page;
}
