// The wasm-bindgen exports of app/launcher/src/web.rs.

import type { WebDevice } from "./device.js";

export default function init(options: { module_or_path: Promise<Response> }): Promise<unknown>;

export class Launcher {
  constructor(paths: string[]);
  addStory(name: string, shelfPosition: number, paths: string[]): void;
  requestStart(name: string | undefined): void;
  insertFile(path: string, bytes: Uint8Array): void;
  readPackTitle(name: string, pack: Uint8Array): string;
  openPack(name: string, pack: Uint8Array): string;
  sendUiEvent(json: string): void;
  setShelfStyle(title: string, skyColour: number): void;
  start(device: WebDevice, seed: number): void;
}
