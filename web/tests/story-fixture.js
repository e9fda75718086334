// An editable copy of the bears story.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Copies the story to a temporary directory, which is removed when the test `t` ends. */
export function copyBearsStory(t) {
  const temporaryDirectory = fs.mkdtempSync(path.join(os.tmpdir(), "picnic-story-"));
  t.after(() => fs.rmSync(temporaryDirectory, { recursive: true }));
  const directory = path.join(temporaryDirectory, "my-story");
  fs.cpSync("../stories/bears", directory, { recursive: true });
  const replaceText = (name, oldText, newText) => {
    const text = fs.readFileSync(path.join(directory, name), "utf8");
    assert.ok(text.includes(oldText), `${name} has no ${oldText}`);
    fs.writeFileSync(path.join(directory, name), text.replace(oldText, newText));
  };
  return { directory, replaceText };
}
