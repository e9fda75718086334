// Property tests of the offline copy's order, on seeded random manifests.

import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { test } from "node:test";
import { listAllPaths, listPathsFor } from "../src/offline-plan.ts";

function generateBuild(seed) {
  let drawCount = 0;
  const drawInteger = (limit) => hash("sha256", `${seed} ${drawCount++}`, "buffer")[0] % limit;
  const markers = { a: "a.webp", b: "b.webp", c: "c.webp" };
  const stories = Array.from({ length: 1 + drawInteger(6) }, (_, index) => ({
    name: `story${index}`,
    archivePath: `story${index}.bin`,
    matPath: ["", "a.webp", `story${index}-mat.webp`][drawInteger(3)],
    printPaths: { a4: `story${index}-a4.pdf`, letter: `story${index}-letter.pdf` },
    markerKeys: Object.keys(markers).filter(() => drawInteger(2)),
    recordingPaths: Array.from(
      { length: drawInteger(5) },
      (_, part) => `story${index}-${part}.bin`,
    ),
    language: "en",
    translatedRecordingPaths: [
      undefined,
      { es: [`story${index}-es.bin`], pl: [`story${index}-pl.bin`] },
    ][drawInteger(2)],
  }));
  const shellPaths = ["main.js", "page.css", "player.bin"];
  const offlinePaths = [
    ...stories.flatMap((story) => [story.archivePath, ...story.recordingPaths.slice(0, 1)]),
    ...Object.values(markers),
    ...shellPaths,
  ];
  const build = { markers, stories, offlinePaths, rootPaths: ["icon.png"] };
  return { build, shellPaths, playedStory: stories[drawInteger(stories.length)] };
}

test("each file is listed once: the shell, then the played story, then the rest", () => {
  for (let seed = 0; seed < 200; seed++) {
    const { build, shellPaths, playedStory } = generateBuild(seed);
    const language = ["en", "es"][seed % 2];
    const listFiles = ({
      matPath,
      archivePath,
      markerKeys,
      recordingPaths,
      translatedRecordingPaths,
    }) =>
      [
        matPath,
        archivePath,
        ...markerKeys.map((key) => build.markers[key]),
        ...recordingPaths,
        // No other translation is stored.
        ...(language === "es" && translatedRecordingPaths ? translatedRecordingPaths.es : []),
      ].filter(Boolean);
    const assertSameFiles = (paths, expectedPaths) =>
      assert.deepEqual(paths.toSorted(), [...new Set(expectedPaths)].sort(), `seed ${seed}`);
    const names = [playedStory.name, "removed", playedStory.name];
    const [allPaths, firstPaths] = [
      listAllPaths(build, () => language, names),
      listPathsFor(build, () => language, names),
    ];

    assertSameFiles(allPaths, [
      ...build.offlinePaths,
      "icon.png",
      ...build.stories.flatMap(listFiles),
    ]);
    assertSameFiles(firstPaths, [...shellPaths, "icon.png", ...listFiles(playedStory)]);
    assert.deepEqual(allPaths.slice(0, firstPaths.length), firstPaths);
    assert.deepEqual(allPaths.slice(0, shellPaths.length), shellPaths);
  }
});
