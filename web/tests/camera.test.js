// The choice of lens and Safari's repeated prompt, against stand-ins for phones' cameras.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { DeviceBrowser } from "./device-page.js";

const browser = await DeviceBrowser.launch();
after(() => browser.close());

/**
 * Runs in the page, and replaces `navigator.mediaDevices`. `facingMode` selects the first label of
 * `rear`, one camera runs at a time, and labels are hidden until the first grant.
 *
 * With `isSafari` a grant follows WebKit's UserMediaPermissionRequestManagerProxy on iOS: it lasts
 * for a minute without capture, or for ten minutes if the request is inside a user gesture.
 */
function installFakeCameras({ front, rear, isSafari, hasCapabilities = true, state = "prompt" }) {
  const fake = (window.fake = { requests: [], tracks: [], promptCount: 0, errorNames: {} });
  const getFacingMode = (label) => (rear.includes(label) ? "environment" : "user");
  const getRealTime = Date.now;
  let [skippedMs, captureEndTime, isGranted] = [0, -Infinity, state === "granted"];
  Date.now = () => getRealTime() + skippedMs;
  fake.skipSeconds = (seconds) => (skippedMs += 1000 * seconds);
  fake.getLiveLabels = () =>
    fake.tracks.filter((track) => track.readyState === "live").map((track) => track.label);
  if (isSafari) Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
  navigator.permissions.query = async () => ({ state });

  const createStream = (label) => {
    const canvas = document.createElement("canvas");
    const stream = canvas.captureStream();
    canvas.getContext("2d").fillRect(0, 0, 1, 1);
    const [track] = stream.getTracks();
    Object.defineProperty(track, "label", { value: label });
    track.getSettings = () => ({ deviceId: `id:${label}`, facingMode: getFacingMode(label) });
    track.stop = () => {
      MediaStreamTrack.prototype.stop.call(track);
      captureEndTime = Date.now();
    };
    fake.tracks.push(track);
    return stream;
  };
  navigator.mediaDevices.getUserMedia = async ({ video: { deviceId, facingMode } }) => {
    const isInGesture = ["touchend", "click"].includes(window.event?.type);
    fake.requests.push(deviceId?.exact ?? facingMode);
    await new Promise((resolve) => setTimeout(resolve));
    const label = [...rear, front].find((item) => !deviceId || `id:${item}` === deviceId.exact);
    if (!label || (facingMode?.exact ?? getFacingMode(label)) !== getFacingMode(label))
      throw new DOMException("No camera matches", "OverconstrainedError");
    const hasExpired = Date.now() - captureEndTime > (isInGesture ? 600_000 : 60_000);
    if (!isGranted || (isSafari && state !== "granted" && hasExpired)) fake.promptCount++;
    await fake.promptAnswer;
    isGranted = true;
    const errorName = fake.getLiveLabels().length ? "NotReadableError" : fake.errorNames[label];
    if (errorName) throw new DOMException("Could not start the camera", errorName);
    return createStream(label);
  };
  navigator.mediaDevices.enumerateDevices = async () =>
    [front, ...rear].map((label) => ({
      kind: "videoinput",
      deviceId: isGranted ? `id:${label}` : "",
      label: isGranted ? label : "",
      ...(hasCapabilities && { getCapabilities: () => ({ facingMode: [getFacingMode(label)] }) }),
    }));
}

function usePhone(cameras, runTest) {
  return browser.usePage({ setUp: installFakeCameras, setUpArgument: cameras }, runTest);
}

/** Waits until the camera has a stream or has failed, and returns the stand-in's state. */
async function waitForCamera(page) {
  await page.waitForFunction(() => {
    const { isStarting, error, permissionStatus } = window.devices.camera;
    return !isStarting || error || permissionStatus === "denied";
  });
  return page.evaluate(() => ({
    labels: window.fake.getLiveLabels(),
    requests: window.fake.requests.splice(0),
    promptCount: window.fake.promptCount,
    diagnostics: window.devices.camera.getDiagnostics(),
  }));
}

async function openCamera(page) {
  await page.evaluate(() => {
    const { camera } = window.devices;
    if (camera.permissionStatus === "not-requested") camera.requestPermission();
    camera.open();
  });
  return waitForCamera(page);
}

// Chromium lists Android's cameras from the highest index down.
const ANDROID = {
  front: "camera2 1, facing front",
  rear: ["camera2 10, facing back", "camera2 2, facing back", "camera2 0, facing back"],
};
// WebKit prefers the virtual cameras, in this order.
const IPHONE = {
  isSafari: true,
  front: "Front Camera",
  rear: [
    "Back Triple Camera",
    "Back Dual Wide Camera",
    "Back Ultra Wide Camera",
    "Back Dual Camera",
    "Back Camera",
    "Back Telephoto Camera",
  ],
};
const FRENCH_IPHONE = {
  isSafari: true,
  front: "Caméra avant",
  rear: ["Double caméra grand angle arrière", "Caméra arrière"],
};

for (const [name, cameras, expectedLabel] of [
  ["Chrome on Android", ANDROID, "camera2 0, facing back"],
  [
    "newer Chrome on Android",
    { front: "camera 1, facing front", rear: ["camera 2, facing back", "camera 0, facing back"] },
    "camera 0, facing back",
  ],
  ["an iPhone Pro", IPHONE, "Back Camera"],
  [
    "a Japanese iPhone",
    { isSafari: true, front: "前面カメラ", rear: ["背面デュアル広角カメラ", "背面カメラ"] },
    "背面カメラ",
  ],
  ["a French iPhone, whose front label is shortest", FRENCH_IPHONE, "Caméra arrière"],
  ["a French iPhone on Safari 16", { ...FRENCH_IPHONE, hasCapabilities: false }, "Caméra arrière"],
]) {
  test(`the main rear camera is chosen with one prompt, and remembered, on ${name}`, () =>
    usePhone(cameras, async (page, reloadPage) => {
      const { labels, promptCount, diagnostics } = await openCamera(page);
      assert.deepEqual([labels, promptCount], [[expectedLabel], 1]);
      assert.match(diagnostics["lens choice"], /^(lowest index|shortest label)$/);
      assert.ok(!JSON.stringify(diagnostics).includes(expectedLabel), "no label or ID is reported");

      await reloadPage();
      const secondVisit = await openCamera(page);
      assert.deepEqual(secondVisit.labels, [expectedLabel]);
      assert.deepEqual(secondVisit.requests, [`id:${expectedLabel}`]);
    }));
}

test("a single rear camera, or a laptop's camera, is opened once", async () => {
  for (const rear of [["Back Camera"], []]) {
    await usePhone({ front: "Webcam", rear }, async (page) => {
      const { labels, requests } = await openCamera(page);
      assert.deepEqual([labels, requests], [[rear[0] ?? "Webcam"], ["environment"]]);
    });
  }
});

test("a remembered ID that no longer exists is replaced", () =>
  usePhone(ANDROID, async (page) => {
    await page.evaluate(() => localStorage.setItem("picnic-camera-id", "expired"));
    const { requests, diagnostics } = await openCamera(page);
    assert.deepEqual(requests, ["expired", "environment", "id:camera2 0, facing back"]);
    assert.equal(diagnostics.permission, "granted");
    const savedId = await page.evaluate(() => localStorage.getItem("picnic-camera-id"));
    assert.equal(savedId, "id:camera2 0, facing back");
  }));

test("another rear camera replaces a main camera that will not start, until it does", () =>
  usePhone(ANDROID, async (page) => {
    await page.evaluate(
      () => (window.fake.errorNames = { "camera2 0, facing back": "NotReadableError" }),
    );
    assert.deepEqual((await openCamera(page)).labels, ["camera2 2, facing back"]);
    await page.evaluate(() => {
      window.fake.errorNames = {};
      window.devices.camera.close();
    });
    assert.deepEqual((await openCamera(page)).labels, ["camera2 0, facing back"]);
  }));

test("the main camera is chosen when storage is disabled", () =>
  usePhone(ANDROID, async (page) => {
    await page.evaluate(() =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("Storage is disabled", "SecurityError");
        },
      }),
    );
    assert.deepEqual((await openCamera(page)).labels, ["camera2 0, facing back"]);
  }));

test("a denial of the remembered camera is not followed by a second request", () =>
  usePhone(ANDROID, async (page) => {
    await page.evaluate(() => {
      localStorage.setItem("picnic-camera-id", "id:camera2 0, facing back");
      window.fake.errorNames = { "camera2 0, facing back": "NotAllowedError" };
    });
    const { requests, diagnostics } = await openCamera(page);
    assert.deepEqual([requests.length, diagnostics.permission], [1, "denied"]);
    assert.match(diagnostics["last error"], /NotAllowedError/);
  }));

test("a stream that resolves after the camera was closed is stopped", () =>
  usePhone(ANDROID, async (page) => {
    await page.evaluate(() => {
      const { promise, resolve } = Promise.withResolvers();
      window.fake.promptAnswer = promise;
      window.devices.camera.open();
      window.devices.camera.close();
      resolve();
    });
    await page.waitForFunction(() => window.devices.camera.permissionStatus === "granted");
    assert.deepEqual(await page.evaluate(() => window.fake.getLiveLabels()), []);
  }));

/** Runs in the page. Connects the devices to the stage's taps as the site does. */
async function addGestureListeners() {
  const { WebDevice } = await import("/device.js");
  const silentDevices = { speaker: { unlock() {} }, imu: { requestPermission() {} } };
  const device = Object.assign(Object.create(WebDevice.prototype), window.devices, silentDevices);
  device.addGestureListeners(document.querySelector("main"));
}

function closeCameraFor(page, seconds) {
  return page.evaluate((value) => {
    window.devices.camera.close();
    window.fake.skipSeconds(value);
  }, seconds);
}

function hidePageFor(page, seconds) {
  return page.evaluate((value) => {
    window.setHidden(true);
    window.fake.skipSeconds(value);
    window.setHidden(false);
  }, seconds);
}

const countRequests = (page) => page.evaluate(() => window.fake.requests.length);

test("Safari does not prompt again after minutes on the shelf", () =>
  usePhone(IPHONE, async (page) => {
    await page.evaluate(addGestureListeners);
    await openCamera(page);
    await closeCameraFor(page, 300);
    await page.tap("main");
    assert.equal(await countRequests(page), 1, "the tap requests the stream");
    // The player opens the camera a frame after the tap.
    const { labels, promptCount, requests } = await openCamera(page);
    assert.deepEqual([labels, promptCount, requests.length], [["Back Camera"], 1, 1]);
  }));

test("a tap starts no camera on the virtual table, or in a browser whose grant lasts", async () => {
  for (const [cameras, isPlaying] of [
    [IPHONE, true],
    [ANDROID, false],
  ]) {
    await usePhone(cameras, async (page) => {
      await page.evaluate(addGestureListeners);
      await openCamera(page);
      await closeCameraFor(page, 300);
      await page.evaluate((value) => window.devices.screen.setWakeLock(value), isPlaying);
      await page.tap("main");
      assert.equal(await countRequests(page), 0);
    });
  }
});

test("Safari shows a play button, and no prompt, after minutes locked", () =>
  usePhone(IPHONE, async (page) => {
    await openCamera(page);
    await hidePageFor(page, 300);
    const button = page.getByLabel("Tap to continue");
    await button.waitFor();
    assert.equal(await countRequests(page), 0);
    fs.mkdirSync("screenshots", { recursive: true });
    await page.screenshot({ path: "screenshots/tap-to-continue.png" });
    await page.touchscreen.tap(20, 20);
    const { labels, promptCount } = await waitForCamera(page);
    assert.deepEqual([labels, promptCount, await button.count()], [["Back Camera"], 1, 0]);

    await hidePageFor(page, 300);
    await closeCameraFor(page, 0);
    await page.touchscreen.tap(20, 20);
    assert.deepEqual([await button.count(), await countRequests(page)], [0, 0]);
  }));

test("the camera resumes without a tap wherever that causes no prompt", async () => {
  for (const [cameras, seconds] of [
    [IPHONE, 0],
    [{ ...IPHONE, state: "granted" }, 300],
    [ANDROID, 300],
  ]) {
    await usePhone(cameras, async (page) => {
      await page.evaluate(() => window.devices.camera.watchPermission());
      const { labels, promptCount } = await openCamera(page);
      await hidePageFor(page, seconds);
      const resumed = await waitForCamera(page);
      assert.deepEqual([resumed.labels, resumed.promptCount], [labels, promptCount]);
    });
  }
});
