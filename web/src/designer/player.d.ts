// The wasm-bindgen exports of app/launcher/src/web_pairing.rs.

export {};

declare module "../player.js" {
  export class Pairing {
    getNextRequest(): { path: string; body?: string; free(): void } | undefined;
    handleResponse(status: number, body: Uint8Array): number;
    handleFailure(cause: string): number;
    getErrorText(): string | undefined;
    applyStory(launcher: Launcher): boolean;
  }
}
