// The designer site's entry point. It pairs if a studio serves it, and otherwise plays the built-
// in stories.

import { showFatalError, launchPlayer } from "../launch.js";
import { shippedStories } from "../packs.js";
import { StudioClient } from "./studio.js";

const REJECTED_MESSAGE = "The studio refused this page. Scan the code that the studio shows now.";
const UNREACHABLE_MESSAGE = "The studio does not answer. Is it still open, and on this Wi-Fi?";

const code = new URLSearchParams(location.hash.slice(1)).get("code");
const studio = new StudioClient(code ?? "");
// A new pairing code for the same address changes only the URL fragment, which does not reload the
// page.
addEventListener("hashchange", () => location.reload());

void studio.checkAccess().then((access) => {
  if (access === "admitted") launchPlayer(studio);
  else if (access === "refused")
    showFatalError(REJECTED_MESSAGE, code ? "Its code is wrong." : "It has no code.");
  else if (code) showFatalError(UNREACHABLE_MESSAGE);
  else launchPlayer(shippedStories);
});
