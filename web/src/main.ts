// The children's site's entry point.

import { launchPlayer } from "./launch.js";
import { showLinkedMatDialog } from "./mat-dialog.js";
import { shippedStories } from "./packs.js";

// A parent who only prints does not download the player.
void showLinkedMatDialog().then(() => launchPlayer(shippedStories));
