// Measures what a new visitor downloads before the bears speak, from a host that only gzips.

import { PHONE_BOOK_POSITIONS, PHONE_LANDSCAPE } from "./layout.js";
import { TestPhone, waitUntil } from "./phone.js";

export const MAX_FIRST_VISIT_BYTES = 5_000_000;
export const MAX_FIRST_VISIT_REQUESTS = 30;

function recordFirstSpeech() {
  addEventListener("picnic-line", ({ detail }) => {
    if (/(Pip|Bramble): /.test(detail)) window.firstSpeechTime ??= Date.now();
  });
}

/** Follows a mat's code to the site in `directory`, and taps until a bear speaks. */
export function measureFirstVisit(directory) {
  const options = {
    directory,
    isGzipHost: true,
    camera: "refused",
    viewport: PHONE_LANDSCAPE,
    initScripts: [recordFirstSpeech],
  };
  return TestPhone.use(options, async (phone) => {
    await phone.page.goto(`${phone.site.origin}/?story=bears`);
    const speechTime = await waitUntil("a bear's first line", async () => {
      await phone.touch(PHONE_BOOK_POSITIONS[0]);
      await phone.page.waitForTimeout(1000);
      return phone.page.evaluate(() => window.firstSpeechTime);
    });
    const responses = phone.site.responses.filter(({ requestTime }) => requestTime < speechTime);
    return {
      byteCount: responses.reduce((sum, { byteCount }) => sum + byteCount, 0),
      requestCount: responses.length,
    };
  });
}
