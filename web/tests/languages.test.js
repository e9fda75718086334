// Tests of the site in Spanish, and of the font that only some languages download.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertNoAxeViolations } from "./accessibility.js";
import { readManifest } from "./controlled-host.js";
import { PHONE_LANDSCAPE, SCREEN_CENTRE } from "./layout.js";
import { getButton, getDialog, waitForStoredText } from "./parents.js";
import { TestPhone } from "./phone.js";
import { copyBearsStory } from "./story-fixture.js";

const SPANISH_FACTORS = { seis: 6, siete: 7, ocho: 8, nueve: 9 };

function getPageLanguage({ page }) {
  return page.locator("html").getAttribute("lang");
}

/** Returns the player's button for a book. The loading shelf has another until it has faded. */
function getBook({ page }, name) {
  return page.locator("#screen-buttons").getByRole("button", { name, exact: true });
}

/** Returns a list to which the URL of each later request for the extended font is appended. */
function recordFontRequests({ page }) {
  const urls = [];
  page.context().on("request", (request) => {
    if (/\/assets\/font-\w+\.ttf$/.test(request.url())) urls.push(request.url());
  });
  return urls;
}

function waitUntilStored({ page }) {
  return page.locator("body[data-offline=ready]").waitFor({ state: "attached" });
}

async function checkDialog(phone, title) {
  await getDialog(phone, title).waitFor();
  await assertNoAxeViolations(phone.page, "html");
  await phone.takeScreenshot(`spanish-${title.split(" ")[0].toLowerCase()}`);
}

test("a Mexican phone gets Spanish without the extended font, until a parent chooses English", () =>
  TestPhone.use(
    { locale: "es-MX", viewport: PHONE_LANDSCAPE, camera: "missing" },
    async (phone) => {
      const fontRequests = recordFontRequests(phone);
      await phone.load();
      assert.equal(await getPageLanguage(phone), "es");
      await getBook(phone, "Los dos osos").waitFor();
      await phone.page.getByText("Listo sin internet").first().waitFor({ state: "attached" });
      await waitUntilStored(phone);
      await phone.takeScreenshot("spanish-shelf");

      await getButton(phone, "Ajustes para adultos").tap();
      await checkDialog(phone, "Para adultos");
      const question = await phone.page.getByText("¿Cuánto es").textContent();
      const [, first, second] = /es (\w+) por (\w+)\?/.exec(question);
      for (const key of [...String(SPANISH_FACTORS[first] * SPANISH_FACTORS[second]), "Aceptar"])
        await getButton(phone, key).tap();
      await checkDialog(phone, "Tiempo y sonido");
      await getButton(phone, "Siguiente").tap();
      await checkDialog(phone, "Cuentos");
      assert.ok(await phone.page.getByRole("radio", { name: "Español" }).isChecked());

      await getDialog(phone, "Cuentos").getByText("English").tap();
      await getDialog(phone, "Stories").waitFor();
      assert.equal(await getPageLanguage(phone), "en");
      await waitForStoredText(phone, "settings.ron", 'language: "en"');
      await phone.load();
      await getBook(phone, "The Two Bears").waitFor();
      await getButton(phone, "Get the mat").waitFor();
      assert.deepEqual(fontRequests, []);
    },
  ));

test("a Spanish parent who only prints gets a Spanish page and PDF", () =>
  TestPhone.use({ locale: "es", viewport: PHONE_LANDSCAPE, camera: "missing" }, async (phone) => {
    await phone.page.goto(`${phone.site.origin}/?mat=bears`);
    await checkDialog(phone, "El tapete");
    const link = phone.page.getByRole("link", { name: "PDF en A4: Los dos osos" });
    const { pathname } = new URL(await link.getAttribute("href"));
    const text = execFileSync("pdftotext", [`site${pathname}`, "-"], { encoding: "utf8" });
    assert.match(text, /Los dos osos[^]*Apunta al tapete/);
  }));

/** Publishes the bears with a Russian title, and returns the site's directory. */
function publishWithRussian(t) {
  const { directory } = copyBearsStory(t);
  const siteDirectory = path.join(directory, "../site");
  const translation = 'msgid "The Two Bears"\nmsgstr "Два медведя"\n';
  fs.writeFileSync(path.join(directory, "languages/ru.po"), translation);
  const options = ["publish", directory, "--output", siteDirectory];
  execFileSync(process.env.PICNIC, options, { cwd: "..", stdio: "pipe" });
  return siteDirectory;
}

test("only a visit that shows Cyrillic downloads the extended font, and keeps it offline", async (t) => {
  const directory = publishWithRussian(t);
  const options = { directory, isGzipHost: true, camera: "missing" };
  await TestPhone.use({ ...options, locale: "en-GB" }, async (phone) => {
    const fontRequests = recordFontRequests(phone);
    await phone.load();
    await phone.touch(SCREEN_CENTRE);
    await phone.waitForLine(":");
    await waitUntilStored(phone);
    assert.deepEqual(fontRequests, []);
  });

  await TestPhone.use({ ...options, locale: "ru" }, async (phone) => {
    // The page adds a second face to its typeface when the font has been read.
    const waitForFont = () => phone.waitForCondition("the font", () => document.fonts.size === 2);
    const fontRequests = recordFontRequests(phone);
    await phone.load();
    await waitForFont();
    await getBook(phone, "Два медведя").waitFor();
    assert.ok(fontRequests[0].endsWith(readManifest(directory).fontPath));
    await phone.takeScreenshot("russian-shelf");
    await phone.touch(SCREEN_CENTRE);
    await phone.waitForLine(":");
    await waitUntilStored(phone);

    await phone.goOffline();
    await phone.load();
    await waitForFont();
  });
});
