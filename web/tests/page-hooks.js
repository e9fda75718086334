// Functions that run in the page before its own scripts, in every browser. Each is serialised, so
// it can use nothing else in this module.

/** Records browser API calls in `window.observed`, without changing their results. */
export function installSpies() {
  // A new tab starts on about:blank, which has no camera API.
  if (location.protocol === "about:") return;
  const observed = (window.observed = {
    lines: [],
    tracks: [],
    peakAmplitude: 0,
    progress: [],
    requestKinds: new Set(),
    audioContexts: new Set(),
    trackedFrameCount: 0,
  });
  addEventListener("picnic-line", ({ detail }) => observed.lines.push(detail));
  const spy = (owner, name, onCall) => {
    const originalMethod = owner.prototype[name];
    owner.prototype[name] = function (...args) {
      const result = originalMethod.apply(this, args);
      onCall(this, args, result);
      return result;
    };
  };
  spy(MediaDevices, "getUserMedia", (_, __, stream) =>
    stream.then(
      (item) => observed.tracks.push(...item.getTracks()),
      () => {},
    ),
  );
  spy(AudioContext, "resume", (context) => observed.audioContexts.add(context));
  const countReply = ({ data }) => (observed.trackedFrameCount += data?.milliseconds >= 0);
  spy(Worker, "postMessage", (worker, [message]) => {
    for (const kind of ["module", "frame", "bitmap"])
      if (message[kind]) observed.requestKinds.add(kind);
    // Adding the same listener again has no effect.
    worker.addEventListener("message", countReply);
  });
  new MutationObserver((changes) =>
    observed.progress.push(...changes.map((item) => item.target.value)),
  ).observe(document, { subtree: true, attributeFilter: ["value"] });
}

/** Records the highest sample that reaches the speaker in `window.observed.peakAmplitude`. */
export function installAudioProbe() {
  const analysers = new Map();
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (destination, ...args) {
    if (destination instanceof AudioDestinationNode) {
      const { context } = this;
      if (!analysers.has(context))
        analysers.set(context, new AnalyserNode(context, { fftSize: 8192 }));
      connect.call(this, analysers.get(context));
    }
    return connect.call(this, destination, ...args);
  };
  const samples = new Float32Array(8192);
  setInterval(() => {
    for (const analyser of analysers.values()) {
      analyser.getFloatTimeDomainData(samples);
      window.observed.peakAmplitude = Math.max(window.observed.peakAmplitude, ...samples);
    }
  }, 200);
}

/**
 * Counts the player's frames, draw calls and triangles in `window.renderControl`, and skips the
 * calls that write pixels. A canvas that nothing writes to goes on showing its last drawn frame.
 */
export function installRenderControl() {
  const control = (window.renderControl = Object.assign(new EventTarget(), {
    frameCount: 0,
    drawCount: 0,
    maxTriangleCount: 0,
    /** The number of upcoming frames that are really drawn. */
    pendingFrameCount: 0,
    /** Draws one frame. Resolves without one if the player is asleep or not running. */
    async drawFrame() {
      control.pendingFrameCount = 1;
      for (let index = 0; index < 30 && control.pendingFrameCount > 0; index++)
        await new Promise(requestAnimationFrame);
      control.pendingFrameCount = 0;
      // A screenshot may read the compositor's output, which lags behind the page.
      for (let index = 0; index < 3; index++) await new Promise(requestAnimationFrame);
    },
  }));
  // A running CSS animation would have the whole screen composited in software on every frame.
  const styleSheet = new CSSStyleSheet();
  styleSheet.replaceSync("*, ::before, ::after { animation-duration: 0s !important }");
  document.adoptedStyleSheets = [styleSheet];

  let [isInFrame, triangleCount] = [false, 0];
  const endFrame = () => {
    control.frameCount++;
    control.maxTriangleCount = Math.max(control.maxTriangleCount, triangleCount);
    control.pendingFrameCount = Math.max(control.pendingFrameCount - 1, 0);
    [isInFrame, triangleCount] = [false, 0];
    control.dispatchEvent(new Event("frame"));
  };
  const gl = WebGL2RenderingContext.prototype;
  const countDraw = (mode, vertexCount, instanceCount = 1) => {
    // The player renders a frame in one call from the event loop, so a microtask runs after it.
    if (!isInFrame) queueMicrotask(endFrame);
    isInFrame = true;
    control.drawCount++;
    if (mode === gl.TRIANGLES) triangleCount += (vertexCount / 3) * instanceCount;
    if (mode === gl.TRIANGLE_STRIP) triangleCount += (vertexCount - 2) * instanceCount;
  };
  const intercept = (name, onCall) => {
    const originalMethod = gl[name];
    gl[name] = function (...args) {
      onCall?.(args);
      if (control.pendingFrameCount > 0) originalMethod.apply(this, args);
    };
  };
  for (const name of ["drawArrays", "drawArraysInstanced"])
    intercept(name, (args) => countDraw(args[0], args[2], args[3]));
  for (const name of ["drawElements", "drawElementsInstanced"])
    intercept(name, (args) => countDraw(args[0], args[1], args[4]));
  for (const suffix of ["", "Bufferfv", "Bufferfi", "Bufferiv", "Bufferuiv"])
    intercept(`clear${suffix}`);
  intercept("blitFramebuffer");
  intercept("invalidateFramebuffer");
}

/**
 * Gives the player's WebAssembly module a clock whose rate `window.playerClock` controls. The
 * page's scripts, its timers and the audio thread stay on the real clock, so their timeouts hold.
 * It needs `installSpies` and `installRenderControl`.
 */
export function installPlayerClock() {
  /** Bevy's cap on a frame's delta time. */
  const MAX_DELTA_MS = 250;
  /** At 60 Hz this gives frames of 200 ms, just under the cap. */
  const FAST_RATE = 12;
  /** The clock slows during a longer gap between tracked frames, or the camera would time out. */
  const MAX_CAMERA_GAP_MS = 250;
  let [rate, realOrigin, playerOrigin, lastFrameTime] = [1, 0, 0, 0];
  const getTime = () => playerOrigin + (performance.now() - realOrigin) * rate;
  const setRate = (value) =>
    ([playerOrigin, realOrigin, rate] = [getTime(), performance.now(), value]);
  let [isFast, shouldStop, trackedFrameCount, trackedFrameTime] = [false, undefined, 0, 0];
  const isCameraStalled = () => {
    const { observed } = window;
    const isLive = observed.tracks.some((track) => track.readyState === "live");
    if (!isLive || observed.trackedFrameCount !== trackedFrameCount)
      [trackedFrameCount, trackedFrameTime] = [observed.trackedFrameCount, performance.now()];
    return performance.now() - trackedFrameTime > MAX_CAMERA_GAP_MS;
  };
  const updateRate = () => {
    isFast &&= !shouldStop?.();
    setRate(!isCameraStalled() && isFast ? FAST_RATE : 1);
  };
  const clock = (window.playerClock = {
    isInstalled: false,
    /** The sum of the frames' capped delta times, which is the time that the story has seen. */
    playedSeconds: 0,
    /** Runs fast until `stopFastForward`, or until `predicate` is true after a frame. */
    startFastForward(predicate) {
      [isFast, shouldStop] = [true, predicate];
      updateRate();
    },
    stopFastForward() {
      isFast = false;
      setRate(1);
    },
  });
  window.renderControl.addEventListener("frame", () => {
    clock.playedSeconds += Math.min(getTime() - lastFrameTime, MAX_DELTA_MS) / 1000;
    lastFrameTime = getTime();
    if (isFast) updateRate();
  });
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const instantiate = WebAssembly[name];
    WebAssembly[name] = (source, imports = {}) => {
      for (const functions of Object.values(imports)) {
        // wasm-bindgen's import of `performance.now` takes the receiver; `Date.now` takes nothing.
        for (const key of Object.keys(functions)) {
          if (key.startsWith("__wbg_now_") && functions[key].length === 1)
            [functions[key], clock.isInstalled] = [getTime, true];
        }
      }
      return instantiate(source, imports);
    };
  }
}

/** The hooks that every test page has, in the order in which they must run. */
export const PAGE_HOOKS = [
  installSpies,
  installAudioProbe,
  installRenderControl,
  installPlayerClock,
];
