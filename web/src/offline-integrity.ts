// Rejects a downloaded body that is not the requested file, such as a captive portal's page.

/** An asset's name ends with the start of the SHA-256 of its contents. */
const ASSET_HASH = /\/assets\/[^/]*-([0-9a-f]{12})\.\w+$/;
const HTML_START = /^\s*<(!doctype html|!--|html|head|body|meta|script)/i;
const SNIFFED_BYTE_COUNT = 256;

async function computeSha256(file: Blob): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Throws if `file` cannot be the contents of `url`, which is not a page. */
export async function verifyFile(url: URL, file: Blob): Promise<void> {
  const prefix = `cannot download ${url.pathname}`;
  const expectedHash = ASSET_HASH.exec(url.pathname)?.[1];
  // An insecure page has no `crypto.subtle`, and no cache either.
  if (expectedHash && isSecureContext) {
    const hash = (await computeSha256(file)).slice(0, expectedHash.length);
    if (hash !== expectedHash)
      throw new Error(`${prefix}: its SHA-256 starts with ${hash}; expected ${expectedHash}`);
  } else if (!file.size) {
    throw new Error(`${prefix}: the body is empty`);
  } else if (
    file.type.startsWith("text/html") ||
    HTML_START.test(await file.slice(0, SNIFFED_BYTE_COUNT).text())
  ) {
    throw new Error(`${prefix}: the body is an HTML page`);
  }
}
