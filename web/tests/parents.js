// Steps through the parents' area, by accessible names alone.

import { waitUntil } from "./player-page.js";

const FACTORS = { six: 6, seven: 7, eight: 8, nine: 9 };

export function getButton(phone, name) {
  return phone.page.getByRole("button", { name, exact: true });
}

export function getDialog(phone, name) {
  return phone.page.getByRole("dialog", { name });
}

/** Returns the answer to the open gate's question. */
export async function readGateAnswer(phone) {
  const question = await getDialog(phone, "For grown-ups").getByText("What is").textContent();
  return solveGateQuestion(question);
}

export function solveGateQuestion(question) {
  const [, first, second] = /What is (\w+) times (\w+)\?/.exec(question);
  return FACTORS[first] * FACTORS[second];
}

/** Opens the settings from the shelf, by tapping. */
export async function openSettings(phone) {
  await getButton(phone, "Settings for grown-ups").tap();
  for (const key of [...String(await readGateAnswer(phone)), "OK"])
    await getButton(phone, key).tap();
  await getDialog(phone, "Time and sound").waitFor();
}

/** Presses Tab until the element with `role` and `name` has the focus. */
export async function tabTo(phone, role, name) {
  const element = phone.page.getByRole(role, { name, exact: true });
  await element.waitFor();
  for (let count = 0; count < 20; count++) {
    if (await element.evaluate((item) => item === document.activeElement)) return;
    await phone.page.keyboard.press("Tab");
  }
  throw new Error(`20 presses of Tab did not reach the ${role} "${name}"`);
}

export async function activateByKeyboard(phone, name) {
  await tabTo(phone, "button", name);
  await phone.page.keyboard.press("Enter");
}

export function waitForScreen(phone, screen) {
  const isShown = (value) => document.body.dataset.screen === value;
  return phone.waitForCondition(`the screen ${screen}`, isShown, screen);
}

export function waitForStoredText(phone, fileName, text) {
  return waitUntil(`${text} in ${fileName}`, async () =>
    (await phone.readFile(fileName))?.includes(text),
  );
}
