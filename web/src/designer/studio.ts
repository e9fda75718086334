// The HTTP transport for pairing. app/pairing implements the protocol.

import type { StorySource } from "../launch.js";
import { getElement } from "../page.js";
import { type Launcher, Pairing } from "../player.js";
import type { StoryLoader } from "../story-loader.js";

/** The time limit for a response's headers. */
const TIMEOUT_MS = 10_000;

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export class StudioClient implements StorySource {
  readonly usesSiteStories = false;

  constructor(private readonly code: string) {}

  async checkAccess(): Promise<"admitted" | "refused" | "absent"> {
    const status = (await this.sendRequest("pairing/hello").catch(() => undefined))?.status;
    return status === 204 ? "admitted" : status === 401 ? "refused" : "absent";
  }

  /** Waits for the story, and shows any error in the meantime. */
  async prepare(launcher: Launcher, loader: StoryLoader): Promise<void> {
    // Only the built-in markers come from the site.
    await loader.loadMarkers();
    const pairing = new Pairing();
    const statusElement = getElement("error-message");
    void this.runRequestLoop(pairing);
    statusElement.style.cssText = "display: block; white-space: pre-wrap; font-size: 3.4vmin";
    for (; !pairing.applyStory(launcher); await sleep(50))
      statusElement.textContent = pairing.getErrorText() ?? "";
    statusElement.style.cssText = statusElement.textContent = "";
  }

  private async runRequestLoop(pairing: Pairing): Promise<void> {
    for (let request; (request = pairing.getNextRequest());) {
      const { path, body } = request;
      request.free();
      let delayMs;
      try {
        const response = await this.sendRequest(path, body);
        delayMs = pairing.handleResponse(
          response.status,
          new Uint8Array(await response.arrayBuffer()),
        );
      } catch (error) {
        delayMs = pairing.handleFailure(String(error));
      }
      if (delayMs) await sleep(delayMs);
    }
  }

  private async sendRequest(path: string, body?: string): Promise<Response> {
    const abortController = new AbortController();
    const timer = setTimeout(() => abortController.abort(), TIMEOUT_MS);
    return fetch(path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${encodeURIComponent(this.code)}` },
      body,
      cache: "no-store",
      signal: abortController.signal,
    }).finally(() => clearTimeout(timer));
  }
}
