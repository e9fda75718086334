// The JavaScript devices that app/platform/src/web.rs binds to.

import { isOnAlbumButton } from "./album-button.js";
import { Camera } from "./camera.js";
import { Imu } from "./imu.js";
import { Screen } from "./screen.js";
import { Speaker } from "./speaker.js";
import { requestPersistence, store } from "./store.js";
import { WorkerTracker } from "./worker-tracker.js";

/** Reads the player's record of "No mat?", which is needed before the player has loaded. */
function isVirtualTableChosen(): boolean {
  try {
    return store.load("recent.ron")?.endsWith("virtual_table:true)") ?? false;
  } catch {
    // The browser has disabled storage.
    return false;
  }
}

export class WebDevice {
  readonly camera: Camera;
  readonly tracker: WorkerTracker;
  readonly screen: Screen;
  readonly imu = new Imu();
  readonly speaker = new Speaker();
  readonly store = store;

  constructor(
    video: HTMLVideoElement,
    safeAreaProbe: HTMLElement,
    trackerModule: Promise<WebAssembly.Module>,
    onFatalError: (cause: string) => void,
  ) {
    this.camera = new Camera(video);
    this.tracker = new WorkerTracker(video, this.imu, trackerModule, onFatalError);
    this.screen = new Screen(safeAreaProbe);
  }

  /**
   * Call inside a user gesture. iOS grants audio, motion and camera only there, and the player sees
   * the gesture a frame late.
   */
  unlockDevices(isAlbumButton = false): void {
    this.speaker.unlock();
    // The album needs only sound, so it shows no permission prompt.
    if (isAlbumButton || document.body.dataset.album === "true") return;
    const isCameraExpected = !isVirtualTableChosen();
    this.screen.unlock();
    this.imu.requestPermission();
    this.camera.handleTouch(false);
    if (isCameraExpected) this.camera.requestFirstPermission();
    if (isCameraExpected && !this.screen.isPlaying) this.camera.renewGrant();
  }

  addGestureListeners(stage: HTMLElement): void {
    // A key's click has no pointer event.
    stage.addEventListener("click", ({ detail }) => detail > 0 || this.unlockDevices());
    stage.addEventListener("pointerup", requestPersistence, { once: true });
    stage.addEventListener("touchstart", () => this.camera.handleTouch(true), { passive: true });
    let isAlbumButton = false;
    stage.addEventListener("pointerdown", (event) => (isAlbumButton = isOnAlbumButton(event)));
    for (const eventName of ["touchend", "touchcancel", "pointerup"]) {
      // A finger's `pointerup` comes just before its `touchend`, which is the user gesture.
      stage.addEventListener(
        eventName,
        (event) =>
          (event as PointerEvent).pointerType === "touch" || this.unlockDevices(isAlbumButton),
      );
    }
  }

  /** Releases every device permanently, even if the player is still running. */
  release(): void {
    this.screen.isReleased = true;
    this.camera.close();
    this.speaker.close();
    this.imu.stop();
    this.screen.setWakeLock(false);
  }
}
