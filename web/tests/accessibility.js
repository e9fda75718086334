// Accessibility checks with axe-core.

import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails if any of axe-core's default rules is violated inside the elements matching `selector`. */
export async function assertNoAxeViolations(page, selector) {
  // The Content Security Policy blocks an injected script element, but not the driver's evaluation.
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate((value) => window.axe.run(value), selector);
  const descriptions = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
  assert.deepEqual(descriptions, []);
  assert.ok(passes.length > 0, `no rule applied to ${selector}; expected visible content`);
}
