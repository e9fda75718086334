// Chromium, through Playwright, with touch input.

import { chromium } from "playwright-core";
import { getChromiumOptions, TestPhone } from "../phone.js";

export async function launchChromium(resources, site, { viewport, pixelRatio, homeDirectory }) {
  const options = getChromiumOptions(viewport, pixelRatio);
  const context = resources.use(await chromium.launchPersistentContext(homeDirectory, options));
  const [page] = context.pages();
  return new TestPhone(site, page, await context.newCDPSession(page));
}
