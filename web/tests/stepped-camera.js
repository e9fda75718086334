// A camera and an IMU that replay a recording one frame at a time, on a virtual clock. However slow
// the machine is, the tracker receives every frame, with its samples and at its recorded time.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const FRAME_RATE = 30;
/** How far the IMU samples run ahead of the newest frame, as the camera's latency makes them. */
const CAMERA_LATENCY_SECONDS = 0.05;

/** Runs in the page before its own scripts. Creates `window.steppedCamera`. */
export function installSteppedCamera() {
  if (location.protocol === "about:") return;
  let [writer, frameCount, replyCount, isLooping, loop] = [undefined, 0, 0, false, undefined];
  const replies = new EventTarget();

  MediaDevices.prototype.getUserMedia = async () => {
    const track = new window.MediaStreamTrackGenerator({ kind: "video" });
    writer = track.writable.getWriter();
    return new MediaStream([track]);
  };
  const { requestVideoFrameCallback } = HTMLVideoElement.prototype;
  HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
    return requestVideoFrameCallback.call(this, (now, metadata) =>
      callback(now, { ...metadata, captureTime: 1000 * metadata.mediaTime }),
    );
  };
  const { postMessage } = Worker.prototype;
  const countReply = ({ data }) => {
    if (!data?.message) return;
    replyCount++;
    replies.dispatchEvent(new Event("reply"));
  };
  Worker.prototype.postMessage = function (...args) {
    this.addEventListener("message", countReply);
    return postMessage.apply(this, args);
  };
  // The browser's own events are on the real clock.
  addEventListener("devicemotion", (event) => event.isTrusted && event.stopImmediatePropagation());

  /** Converts from the camera's axes to the phone's, given that the frames are upright on screen. */
  const toPhoneAxes = ([right, down, forward]) => {
    const angle = (screen.orientation.angle * Math.PI) / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [right * cos - down * sin, -right * sin - down * cos, -forward];
  };
  const dispatchSample = ({ delaySeconds, gyro, accel }, frameSeconds) => {
    // Browsers round both sensors, against fingerprinting.
    const roundToTenth = (value) => Math.round(10 * value) / 10;
    const [x, y, z] = toPhoneAxes(accel).map(roundToTenth);
    const [alpha, beta, gamma] = toPhoneAxes(gyro).map((rate) =>
      roundToTenth((rate * 180) / Math.PI),
    );
    const event = new DeviceMotionEvent("devicemotion", {
      accelerationIncludingGravity: { x, y, z },
      rotationRate: { alpha, beta, gamma },
    });
    const timeStamp = 1000 * (frameSeconds + delaySeconds);
    dispatchEvent(Object.defineProperty(event, "timeStamp", { value: timeStamp }));
  };
  const createFrame = async (jpeg, seconds, isCovered) => {
    const decoder = new ImageDecoder({ data: Uint8Array.fromBase64(jpeg), type: "image/jpeg" });
    const { image } = await decoder.decode();
    const [codedWidth, codedHeight] = [image.displayWidth, image.displayHeight];
    const planes = new Uint8Array(image.allocationSize()).fill(128);
    if (isCovered) planes.fill(0, 0, codedWidth * codedHeight);
    else await image.copyTo(planes);
    const { format, colorSpace } = image;
    const timestamp = Math.round(1e6 * seconds);
    for (const resource of [image, decoder]) resource.close();
    return new VideoFrame(planes, { format, colorSpace, codedWidth, codedHeight, timestamp });
  };

  const camera = (window.steppedCamera = {
    /** The JPEG file of each frame in base64, and the samples that are delivered before it. */
    frames: [],
    frameSeconds: 0,
    /** Plays the frames from `start` to before `end`. Each waits for its tracking result. */
    async playFrames(start, end, isCovered = false) {
      for (const { jpeg, samples } of camera.frames.slice(start, end)) {
        const seconds = ++frameCount * camera.frameSeconds;
        for (const sample of samples) dispatchSample(sample, seconds);
        const [frame, expectedCount] = [
          await createFrame(jpeg, seconds, isCovered),
          replyCount + 1,
        ];
        // A stream that is still opening discards the frame.
        await writer?.write(frame).catch(() => {});
        frame.close();
        const signal = AbortSignal.timeout(replyCount ? 20_000 : 100);
        await new Promise((resolve) => {
          signal.onabort = resolve;
          replies.addEventListener("reply", resolve, { once: true, signal });
          if (replyCount >= expectedCount) resolve();
        });
      }
    },
    /** Repeats the frames from `start` to before `end`, until `stopLoop`. */
    startLoop(start, end) {
      isLooping = true;
      loop = (async () => {
        while (isLooping) await camera.playFrames(start, end);
      })();
    },
    /** Resolves after the loop's last frame. */
    stopLoop() {
      isLooping = false;
      return loop;
    },
  });
}

/** Calls the method `name` of the stepped camera of `page`. */
export function callCamera(page, name, ...args) {
  return page.evaluate(([name, args]) => window.steppedCamera[name](...args), [name, args]);
}

/**
 * Gives `page` the 30 fps video at `videoPath`, and `samples` in the format of
 * `picnic track --motion`.
 */
export async function loadRecording(page, videoPath, samples) {
  const directory = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "picnic-frames-"));
  const options = "-loglevel error -pix_fmt yuvj420p -q:v 2".split(" ");
  execFileSync("ffmpeg", ["-i", videoPath, ...options, `${directory.path}/%04d.jpg`]);
  const frames = fs
    .readdirSync(directory.path)
    .sort()
    .map((name) => ({ jpeg: fs.readFileSync(`${directory.path}/${name}`, "base64"), samples: [] }));
  directory.remove();
  for (const { t, gyro, accel } of samples) {
    const index = Math.ceil((t - CAMERA_LATENCY_SECONDS) * FRAME_RATE - 1e-3);
    frames[index]?.samples.push({ delaySeconds: t - index / FRAME_RATE, gyro, accel });
  }
  await page.evaluate((value) => void Object.assign(window.steppedCamera, value), {
    frames,
    frameSeconds: 1 / FRAME_RATE,
  });
}
