// Firefox, through Puppeteer and WebDriver BiDi, with touch input.

import puppeteer from "puppeteer-core";
import { PlayerPage, TIMEOUT_MS } from "../player-page.js";
import { startDesktopSession } from "./desktop-session.js";

class FirefoxPage extends PlayerPage {
  async touch([x, y], ...laterPoints) {
    const touch = await this.page.touchscreen.touchStart(x, y);
    for (const point of laterPoints) await touch.move(...point);
    await touch.end();
  }

  setViewport(viewport) {
    return this.page.setViewport({ ...this.page.viewport(), ...viewport });
  }

  async captureScreenshot() {
    return Buffer.from(await this.page.screenshot({ captureBeyondViewport: false }));
  }
}

export async function launchFirefox(resources, site, { viewport, pixelRatio, homeDirectory }) {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    headless: false,
    env: await startDesktopSession(resources, homeDirectory),
    defaultViewport: { ...viewport, deviceScaleFactor: pixelRatio },
    extraPrefsFirefox: {
      "webgl.force-enabled": true,
      "dom.w3c_touch_events.enabled": 1,
      // Emulation alone leaves `devicePixelContentBoxSize`, which sizes the canvas, in CSS pixels.
      "layout.css.devPixelsPerPx": String(pixelRatio),
    },
    timeout: TIMEOUT_MS,
  });
  const page = await resources.use(browser).newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  return new FirefoxPage(site, page);
}
