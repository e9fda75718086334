// Serves the site with the test hooks and a filmed mat inside its page, since classic WebDriver has
// no init scripts, no console events and no camera that plays a file.

import fs from "node:fs";
import { PAGE_HOOKS } from "../page-hooks.js";
import { startStaticHost } from "../static-host.js";
import { encodeVideoFrames } from "../video.js";

/** The two-second video at ten frames a second, which leaves processor time for the player. */
const FRAME_COUNT = 20;
const FRAME_INTERVAL_MS = 100;

/** Runs in the page. Replaces the camera with a canvas that loops over the images at `urls`. */
function installFilmedCamera(urls, intervalMs) {
  const loadImage = async (url) => createImageBitmap(await (await fetch(url)).blob());
  MediaDevices.prototype.getUserMedia = async () => {
    const images = await Promise.all(urls.map(loadImage));
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [images[0].width, images[0].height];
    // This keeps the canvas off the GPU, which is emulated and slow.
    const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    const stream = canvas.captureStream();
    let frameIndex = 0;
    const timer = setInterval(() => {
      if (stream.active) context.drawImage(images[frameIndex++ % images.length], 0, 0);
      else clearInterval(timer);
    }, intervalMs);
    return stream;
  };
}

/** Runs in the page. Collects uncaught and logged errors in `window.loggedErrors`. */
function installErrorLog() {
  const errors = (window.loggedErrors = []);
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
    errors.push(`${violatedDirective} blocked ${blockedURI}`),
  );
  for (const level of ["log", "error"]) {
    const write = console[level];
    console[level] = (...args) => {
      // Bevy logs its errors as plain console messages.
      if (level === "error" || /^(%c)?ERROR/.test(args[0])) errors.push(args.join(" "));
      write(...args);
    };
  }
}

export function startInstrumentedSite(directory) {
  const frames = new Map(
    encodeVideoFrames(FRAME_COUNT).map((bytes, index) => [`/test/${index}.jpg`, bytes]),
  );
  const calls = [
    `(${installErrorLog})();`,
    `(${installFilmedCamera})(${JSON.stringify([...frames.keys()])}, ${FRAME_INTERVAL_MS});`,
    ...PAGE_HOOKS.map((hook) => `(${hook})();`),
  ];
  const page = fs
    .readFileSync(`${directory}/index.html`, "utf8")
    .replace("<script", '<script src="/test/hooks.js"></script><script');
  return startStaticHost(
    directory,
    new Map([...frames, ["/test/hooks.js", calls.join("\n")], ["/index.html", page]]),
  );
}
