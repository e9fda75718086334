// Prints the site's figures beside their targets and a baseline's. scripts/bench-web runs it.

import { parseArgs } from "node:util";
import {
  MAX_FIRST_VISIT_BYTES,
  MAX_FIRST_VISIT_REQUESTS,
  measureFirstVisit,
} from "../tests/first-visit.js";
import { measurePlayback, measureTriangles, saveCpuProfile, STORY_NAMES } from "./measurements.js";

/** The filmed mat's frame rate. A sample's ends can each cut off a frame, hence the tolerance. */
const [CAMERA_FRAME_RATE, FRAME_RATE_TOLERANCE] = [30, 0.5];
const MAX_FRAME_TIME_RATIO = 0.5;
const MAX_TRIANGLE_COUNT = 150_000;
const ROUND_COUNT = 3;

const { values: options } = parseArgs({
  options: {
    site: { type: "string", default: "site" },
    baseline: { type: "string" },
    profile: { type: "string" },
    only: { type: "string" },
  },
});
const directories = [options.baseline, options.site].filter(Boolean);

/** Calls `measure` for the baseline, if there is one, and then for the site. */
async function measureSites(measure) {
  const results = [];
  for (const directory of directories) results.push(await measure(directory));
  return results;
}

function formatNumber(value, digitCount = 0) {
  return value.toLocaleString("en", {
    minimumFractionDigits: digitCount,
    maximumFractionDigits: digitCount,
  });
}

function printCells(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

/** Prints one value for each site. `target` is optional, and applies to the last value. */
function printRow(label, values, digitCount, target) {
  const cells = values.map((value) => formatNumber(value, digitCount));
  const verdict = target ? (target.isMet(values.at(-1)) ? "met" : "MISSED") : "";
  printCells([label, ...cells, target?.text ?? "", verdict]);
}

function createMaximum(limit, digitCount) {
  return { text: `at most ${formatNumber(limit, digitCount)}`, isMet: (value) => value <= limit };
}

const TRACKING_TARGET = {
  text: String(CAMERA_FRAME_RATE),
  isMet: (rate) => rate >= CAMERA_FRAME_RATE - FRAME_RATE_TOLERANCE,
};

const SECTIONS = {
  async download() {
    const visits = await measureSites(measureFirstVisit);
    const megabytes = visits.map(({ byteCount }) => byteCount / 1e6);
    const requestCounts = visits.map(({ requestCount }) => requestCount);
    printRow(
      "MB before the bears speak",
      megabytes,
      2,
      createMaximum(MAX_FIRST_VISIT_BYTES / 1e6, 2),
    );
    printRow("Requests before then", requestCounts, 0, createMaximum(MAX_FIRST_VISIT_REQUESTS));
  },

  async frame() {
    // The rounds alternate between the sites, so that a change in load affects both.
    const rounds = [];
    while (rounds.length < ROUND_COUNT) rounds.push(await measureSites(measurePlayback));
    const computeMedians = (name) =>
      directories.map(
        (_, index) =>
          rounds.map((round) => round[index][name]).sort((a, b) => a - b)[ROUND_COUNT >> 1],
      );
    const frameTimes = computeMedians("frameTimeMs");
    const target = options.baseline && createMaximum(MAX_FRAME_TIME_RATIO * frameTimes[0], 2);
    printRow("Main thread per frame in the bears, ms", frameTimes, 2, target);
    printRow("Frames rendered a second", computeMedians("frameRate"), 1);
    printRow(
      "Frames tracked a second, Chromium's path",
      computeMedians("trackingRate"),
      1,
      TRACKING_TARGET,
    );
  },

  async safari() {
    const samples = await measureSites((directory) =>
      measurePlayback(directory, { isSafariPath: true }),
    );
    const rates = samples.map(({ trackingRate }) => trackingRate);
    printRow("Frames tracked a second, Safari's path", rates, 1, TRACKING_TARGET);
  },

  async triangles() {
    for (const name of STORY_NAMES) {
      const counts = await measureSites((directory) => measureTriangles(directory, name));
      printRow(
        `Most triangles in a frame of ${name}`,
        counts,
        0,
        createMaximum(MAX_TRIANGLE_COUNT),
      );
    }
  },
};

const sectionNames = options.only?.split(",") ?? Object.keys(SECTIONS);
const unknownName = sectionNames.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknownName !== undefined) {
  console.error(
    `bench-web: unknown section '${unknownName}'; expected ${Object.keys(SECTIONS).join(", ")}`,
  );
  process.exit(1);
}

if (options.profile) {
  await saveCpuProfile(options.site, options.profile);
  console.error(`The CPU profile is in ${options.profile}.`);
} else {
  const siteHeadings = options.baseline ? ["Baseline", "This site"] : ["This site"];
  printCells(["Figure", ...siteHeadings, "Target", "Result"]);
  printCells(["---", ...siteHeadings.map(() => "---:"), "---:", "---"]);
  for (const name of sectionNames) await SECTIONS[name]();
}
