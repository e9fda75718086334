// The wasm-bindgen exports of app/tracker-worker.

export default function init(options: {
  module_or_path: WebAssembly.Module;
}): Promise<{ memory: WebAssembly.Memory }>;

export class MarkerList {
  add_marker(width: number, height: number, rgb: Uint8Array): void;
  set_tile_mat(matIndex: number): void;
}

export class TrackerWorker {
  free(): void;
  constructor(markers: MarkerList);
  set_tile_tracking(isEnabled: boolean): void;
  add_motion_samples(values: Float64Array): void;
  align_timestamp(captureSeconds: number, arrivalSeconds: number): number;
  reserve_input(length: number): number;
  load_yuv(layout: Uint32Array, isVideoRange: boolean, isBt709: boolean): void;
  load_rgba(rgba: Uint8Array, width: number, height: number): void;
  measure_rotation(thumbnail: Uint8Array): number | undefined;
  track_frame(rotationDegrees: number, timestampSeconds: number): Uint32Array;
  is_mat_detected(): boolean;
}
