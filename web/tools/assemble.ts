// Writes web/player from the page's sources and the WebAssembly modules. That is the part of a site
// that has no story, and `picnic publish` adds the rest. It runs in web/. With --designer it writes
// build/designer-player, and with --quick it compresses less.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import * as esbuild from "esbuild";

/** The version of this layout and of `BuildManifest`. app/cli/src/publish/player.rs checks it. */
const FORMAT = 2;
const IS_DESIGNER_BUILD = process.argv.includes("--designer");
const IS_QUICK = process.argv.includes("--quick");
const OUTPUT_DIRECTORY = IS_DESIGNER_BUILD ? "build/designer-player" : "player";
const STYLE_LINK = / *<link rel="stylesheet" href="BUILD\/(.*?)" \/>\n/g;

/** Returns the sorted paths of the files under `directory` that match `pattern`. */
function listFiles(directory: string, pattern: RegExp): string[] {
  const names = fs.readdirSync(directory, { recursive: true, encoding: "utf8" });
  return names.filter((name) => pattern.test(name)).sort();
}

/** Returns `name`. */
function writeFile(name: string, bytes: Uint8Array | string): string {
  const file = path.join(OUTPUT_DIRECTORY, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, bytes);
  return name;
}

function runFilter(command: string, options: string[], inputPath: string): Buffer {
  return execFileSync(command, options, { input: fs.readFileSync(inputPath), maxBuffer: Infinity });
}

/** Resolves an import of a module's bindings, which src only declares, to build/modules. */
const bindingsPlugin: esbuild.Plugin = {
  name: "bindings",
  setup(build): void {
    build.onResolve({ filter: /^\..*\.js$/ }, ({ path: name, resolveDir }) => {
      const file = path.resolve("build/modules", path.relative("src", resolveDir), name);
      return fs.existsSync(file) ? { path: file } : undefined;
    });
  },
};

async function bundle(entryPoint: string, format: esbuild.Format = "esm"): Promise<Uint8Array> {
  const { outputFiles } = await esbuild.build({
    entryPoints: [entryPoint],
    bundle: true,
    minify: true,
    format,
    target: ["safari16.4", "chrome96", "firefox132"],
    external: ["*.ttf"],
    plugins: [bindingsPlugin],
    write: false,
  });
  return Buffer.concat(outputFiles.map((file) => file.contents));
}

/** Writes the page's template, with its style sheets joined into one. Returns that sheet. */
async function writeTemplate(): Promise<Uint8Array> {
  const sheetNames: string[] = [];
  const template = fs
    .readFileSync("static/index.html", "utf8")
    .replace(STYLE_LINK, (link, name: string) =>
      sheetNames.push(name) === 1 ? link.replace(name, "style.css") : "",
    );
  writeFile("template.html", template);
  return Buffer.concat(await Promise.all(sheetNames.map((name) => bundle(`src/${name}`))));
}

/** Writes the files that refer to each other by relative paths, and returns those paths. */
async function writeBuildFiles(styleSheet: Uint8Array): Promise<string[]> {
  const files = new Map([
    ["main.js", await bundle(IS_DESIGNER_BUILD ? "src/designer/main.ts" : "src/main.ts")],
    ["style.css", styleSheet],
  ]);
  for (const name of listFiles("src", /^workers\/(?!offline\.|preview\.).*(?<!\.d)\.ts$/))
    files.set(name.replace(/\.ts$/, ".js"), await bundle(`src/${name}`));
  // `picnic publish` adds the extended font, which is not stored with the build.
  for (const name of listFiles("../app/locale/fonts", /Fredoka|OFL/))
    files.set(name, fs.readFileSync(`../app/locale/fonts/${name}`));
  for (const [name, bytes] of files) writeFile(`build/${name}`, bytes);
  return [...files.keys()];
}

/** Writes the modules under xz. The page's decoder allocates the dictionary, and needs CRC32. */
function writeModules(): Record<string, string> {
  // WebAssembly has no alignment, so `pb` is 0.
  const filter = IS_QUICK ? "preset=0" : "preset=9e,dict=16MiB,pb=0,lc=4";
  const options = ["--threads=1", "--check=crc32", `--lzma2=${filter}`];
  const entries = listFiles("build/modules", /\.wasm$/).map((name) => [
    name,
    writeFile(
      `modules/${path.basename(name).replace(/(_bg)?\.wasm$/, ".xz")}`,
      runFilter("xz", options, `build/modules/${name}`),
    ),
  ]);
  return Object.fromEntries(entries);
}

/** Writes the markers as lossless WebP, which is about a seventh smaller than PNG. */
function writeMarkers(): Record<string, string> {
  const options = ["-quiet", "-lossless", "-m", "6", "-q", "90", "-o", "-", "--", "-"];
  const entries = listFiles("../markers", /^([^/]+)\/\1\.png$/).map((name) => {
    const key = `markers/${name.replace(/png$/, "webp")}`;
    return [key, writeFile(key, runFilter("cwebp", options, `../markers/${name}`))];
  });
  return Object.fromEntries(entries);
}

fs.rmSync(OUTPUT_DIRECTORY, { recursive: true, force: true });
// Firefox before 147 does not support module service workers.
for (const name of ["offline", "preview"])
  writeFile(`${name}.js`, await bundle(`src/workers/${name}.ts`, "iife"));
const description = {
  format: FORMAT,
  version: fs.readFileSync("../Cargo.toml", "utf8").match(/^version = "(.*)"/m)?.[1],
  buildFiles: await writeBuildFiles(await writeTemplate()),
  modules: writeModules(),
  markers: writeMarkers(),
};
writeFile("player.json", JSON.stringify(description, undefined, 2));
