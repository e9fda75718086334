// The tests' viewports, and where things are on them in CSS pixels.

export const LANDSCAPE = { width: 844, height: 390 };
export const PORTRAIT = { width: 390, height: 844 };
/** The centre of each book on the landscape opening screen. */
export const BOOK_POSITIONS = [91, 256, 422, 588].map((x) => [x, 185]);
/** The centres with five or more stories, where a sixth column holds the album. */
export const PAGED_BOOK_POSITIONS = [76, 214, 353, 491, 630].map((x) => [x, 185]);
export const FIRST_BOOK_PORTRAIT = [105, 220];
export const SCREEN_CENTRE = [LANDSCAPE.width / 2, LANDSCAPE.height / 2];
export const DRAWER_HANDLE = [LANDSCAPE.width - 33, 33];
export const SHELF_BUTTON = [553, 166];
export const CORNER_BUTTON = [LANDSCAPE.width - 52, LANDSCAPE.height - 56];
export const [BEACH_BALL, FOOTBALL, HONEY] = [-122, 0, 122].map((x) => [
  SCREEN_CENTRE[0] + x,
  LANDSCAPE.height - 45,
]);

/** What Safari's bars leave of an iPhone 13's screen. */
export const PHONE_LANDSCAPE = { width: 750, height: 342 };
export const PHONE_PORTRAIT = { width: 390, height: 664 };
export const PHONE_PIXEL_RATIO = 3;
/** The centre of each book on the shelf at `PHONE_LANDSCAPE`. */
export const PHONE_BOOK_POSITIONS = [81, 228, 375, 522].map((x) => [x, 165]);
export const PHONE_TRAY = { beachBall: [253, 300], honey: [497, 300] };

// Positions in the bears story, in mat widths: right, towards the camera, and up.
export const BRAMBLE = [-0.12, 0.06, 0.1];
export const PIP = [0.22, 0.1, 0.13];
export const POT = [0, 0.14, 0.03];
export const EMPTY_SPOT = [0.02, 0.15, 0];
