// Tests of the site as a download: its size, installation, offline play and failures.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  MAX_FIRST_VISIT_BYTES,
  MAX_FIRST_VISIT_REQUESTS,
  measureFirstVisit,
} from "./first-visit.js";
import { BRAMBLE, FOOTBALL } from "./layout.js";
import {
  BOOK_POSITIONS,
  FIRST_BOOK_PORTRAIT,
  TestPhone,
  LANDSCAPE,
  PORTRAIT,
  waitUntil,
} from "./phone.js";
import { toLandscape } from "./video.js";

test("a first visit from a host that only gzips is within its byte and request limits", async (t) => {
  const { byteCount, requestCount } = await measureFirstVisit("site");
  t.diagnostic(`${byteCount} bytes in ${requestCount} requests`);
  assert.ok(
    byteCount <= MAX_FIRST_VISIT_BYTES,
    `${byteCount} bytes were transferred; expected at most ${MAX_FIRST_VISIT_BYTES}`,
  );
  assert.ok(
    requestCount <= MAX_FIRST_VISIT_REQUESTS,
    `${requestCount} requests were made; expected at most ${MAX_FIRST_VISIT_REQUESTS}`,
  );
});

test("the site is installable and resumes offline", () =>
  TestPhone.use({ camera: "missing", viewport: PORTRAIT }, async (phone) => {
    await phone.load();
    const progress = await phone.page.evaluate(() => window.observed.progress);
    assert.ok(new Set(progress).size > 3 && progress.at(-1) === 1, `the bar showed ${progress}`);
    await phone.advanceClock(2);
    await phone.takeScreenshot("opening-upright");
    await phone.touch(FIRST_BOOK_PORTRAIT);
    await phone.waitForLine("Opening begins");
    await phone.advanceClock(3);
    await phone.takeScreenshot("no-camera");
    await phone.waitForLine("Ask begins");
    await phone.waitForLine("Can you help?");
    await phone.waitForCondition(
      "the offline copy",
      () => document.body.dataset.offline === "ready",
    );
    const { installabilityErrors } = await phone.devtools.send("Page.getInstallabilityErrors");
    assert.deepEqual(installabilityErrors, []);

    await phone.goOffline();
    await phone.setViewport(LANDSCAPE);
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine(":");
    await phone.drag(FOOTBALL, toLandscape(BRAMBLE));
    await phone.waitForLine("WrongBall begins");
    await phone.takeScreenshot("offline");
    assert.ok(!(await phone.getLines()).some((line) => line.includes("Opening begins")));
  }));

test("a failed download shows an error and can be retried", () =>
  TestPhone.use({}, async (phone) => {
    let pendingRoute;
    await phone.page.route("**/assets/player-*", (route) => (pendingRoute = route));
    await phone.page.goto(phone.site.origin);
    await waitUntil("the bar shows", () => pendingRoute && phone.page.isVisible("progress"));
    await phone.takeScreenshot("loading");
    await pendingRoute.abort();
    await phone.page.getByText("check the connection").waitFor();
    await phone.takeScreenshot("stopped");
    assert.match(phone.errors.splice(0).join(), /^Failed to load resource: net::ERR_FAILED$/);
    await phone.page.unroute("**/assets/player-*");
    await phone.page.getByRole("button", { name: "Try again" }).tap();
    await phone.page.locator("body[data-state=playing]").waitFor();
  }));
