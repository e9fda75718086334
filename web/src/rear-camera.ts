// Opens the main rear camera. `facingMode` alone gives the last rear lens in Chrome on Android,
// which may be an ultra-wide, and on an iPhone a virtual camera that switches lenses.

/** The rule that chose the lens. */
export type LensChoice = "browser default" | "lowest index" | "shortest label" | "remembered";

export interface OpenCamera {
  stream: MediaStream;
  lensChoice: LensChoice;
}

/** Device IDs are per origin, so every site on an origin shares this key. */
const STORAGE_KEY = "picnic-camera-id";
/** Android labels are not translated: "camera2 0, facing back", or "camera 0" in newer Chrome. */
const ANDROID_LABEL_PATTERN = /^camera2? (\d+), facing back(?!.*infrared)/i;

export function stopStream(stream: MediaStream): void {
  stream.getTracks().forEach((track) => track.stop());
}

/** Requests the rear camera `deviceId`, or without it the browser's choice of any camera. */
function requestStream(deviceId?: string): Promise<MediaStream> {
  const selector = deviceId
    ? { deviceId: { exact: deviceId }, facingMode: { exact: "environment" } }
    : { facingMode: "environment" };
  return navigator.mediaDevices.getUserMedia({
    video: { ...selector, width: 1280, height: 720, frameRate: 30 },
  });
}

/** Returns the error's name if `deviceId` is missing, busy or not a rear camera. Rethrows a denial. */
function tryRequestStream(deviceId: string): Promise<MediaStream | string> {
  return requestStream(deviceId).catch((error: DOMException) => {
    if (error.name === "NotAllowedError" || error.name === "SecurityError") throw error;
    return error.name;
  });
}

// Storage may be disabled or full. The lens is then chosen on every request.

function loadDeviceId(): string | null {
  try {
    return localStorage.getItem(STORAGE_KEY);
  } catch {
    return null;
  }
}

function saveDeviceId(deviceId: string): void {
  try {
    localStorage.setItem(STORAGE_KEY, deviceId);
  } catch (error) {
    console.warn(error);
  }
}

/**
 * Lists the cameras that may face the rear, with the likeliest main camera first. On Android that
 * has the lowest index. iOS translates its labels, but each other lens's label is the main
 * camera's with a qualifier: "Back Camera", "Back Dual Wide Camera".
 */
async function rankCameras(): Promise<[InputDeviceInfo[], LensChoice]> {
  const devices = (await navigator.mediaDevices.enumerateDevices()) as InputDeviceInfo[];
  const cameras = devices.filter(({ kind, label }) => kind === "videoinput" && label);
  const getIndex = ({ label }: MediaDeviceInfo): number =>
    Number(ANDROID_LABEL_PATTERN.exec(label)?.[1]);
  const androidCameras = cameras.filter((camera) => getIndex(camera) >= 0);
  if (androidCameras.length)
    return [androidCameras.sort((a, b) => getIndex(a) - getIndex(b)), "lowest index"];
  // Safari 16 has no `getCapabilities`. There, requesting a front camera is overconstrained.
  const rearCameras = cameras.filter(
    (camera) => camera.getCapabilities?.().facingMode?.includes("environment") ?? true,
  );
  return [rearCameras.sort((a, b) => a.label.length - b.label.length), "shortest label"];
}

/** Calls `getUserMedia` synchronously at least once. Labels are available only after that. */
export async function openRearCamera(): Promise<OpenCamera> {
  const rememberedId = loadDeviceId();
  if (rememberedId) {
    const stream = await tryRequestStream(rememberedId);
    if (typeof stream !== "string") return { stream, lensChoice: "remembered" };
    saveDeviceId("");
  }
  const defaultStream = await requestStream();
  const { deviceId, facingMode } = defaultStream.getVideoTracks()[0]?.getSettings() ?? {};
  const ranking = facingMode === "environment" && (await rankCameras().catch(() => undefined));
  const [cameras, lensChoice] = ranking || [[], "browser default"];
  const defaultRank = cameras.findIndex((camera) => camera.deviceId === deviceId);
  if (defaultRank <= 0) return { stream: defaultStream, lensChoice: "browser default" };

  // Most phones cannot run two cameras at once.
  stopStream(defaultStream);
  let isAnyCameraBusy = false;
  for (const { deviceId } of cameras.slice(0, defaultRank)) {
    const stream = await tryRequestStream(deviceId);
    if (typeof stream === "string") {
      isAnyCameraBusy ||= stream !== "OverconstrainedError";
      continue;
    }
    // A substitute for a busy camera is not remembered.
    if (!isAnyCameraBusy) saveDeviceId(deviceId);
    return { stream, lensChoice };
  }
  return { stream: await requestStream(), lensChoice: "browser default" };
}
