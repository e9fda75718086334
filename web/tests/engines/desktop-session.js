// The processes that Firefox and WebKit need on a machine with no screen or sound card. Neither
// has WebGL 2 without a display, and their audio clocks do not run without a sink.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { waitUntil } from "../player-page.js";

/** Starts `command`, and stops it when `resources`, an `AsyncDisposableStack`, is disposed. */
export async function startProcess(resources, command, args, options) {
  const child = spawn(command, args, { stdio: "ignore", ...options });
  await once(child, "spawn");
  const exitEvent = once(child, "exit");
  resources.defer(() => child.kill() && exitEvent);
  return child;
}

/** Starts an X server and a sound server, and returns the environment that selects them. */
export async function startDesktopSession(resources, homeDirectory) {
  const environment = {
    PATH: process.env.PATH,
    HOME: homeDirectory,
    XDG_RUNTIME_DIR: homeDirectory,
  };
  const display = await startProcess(
    resources,
    "Xvfb",
    ["-displayfd", "1", "-screen", "0", "2560x2560x24"],
    { stdio: ["ignore", "pipe", "ignore"] },
  );
  const [displayNumber] = await once(display.stdout, "data");

  const socketPath = path.join(homeDirectory, "pulse.socket");
  const modules = ["module-null-sink", `module-native-protocol-unix socket=${socketPath}`];
  await startProcess(
    resources,
    "pulseaudio",
    ["-n", "--exit-idle-time=-1", ...modules.map((name) => `--load=${name}`)],
    { env: environment },
  );
  await waitUntil("PulseAudio's socket", () => fs.existsSync(socketPath));
  return {
    ...environment,
    DISPLAY: `:${parseInt(displayNumber)}`,
    PULSE_SERVER: `unix:${socketPath}`,
  };
}
