// Limits the canvas's resolution. winit sizes the drawing buffer by the canvas's layout in device
// pixels, so the canvas is laid out smaller and enlarged with a transform.

/** Finer pixels cannot be seen at arm's length, and the camera's image is coarser. */
const MAX_PIXEL_RATIO = 2;
/** Limits the ratio on a large screen, but never below 1. */
const MAX_LONG_SIDE = 1600;

/** Whether the URL forbids lowering the rendering quality and the camera's resolution. */
export const IS_QUALITY_FIXED = new URLSearchParams(location.search).get("quality") === "high";

export class Resolution {
  readonly isFixed = IS_QUALITY_FIXED;
  private scale = 1;

  /** `container` is the canvas's parent, which covers the viewport. */
  constructor(private readonly container: HTMLElement) {
    addEventListener("resize", () => this.updateLayout());
    this.updateLayout();
  }

  /** Sets the fraction of the full resolution at which the player renders. */
  setScale(scale: number): void {
    this.scale = scale;
    this.updateLayout();
  }

  /** Returns the canvas's width on the screen in CSS pixels. */
  getLogicalWidth(): number {
    return this.container.getBoundingClientRect().width;
  }

  getDiagnostics(): Record<string, string | number | boolean> {
    const canvas = this.container.querySelector("canvas");
    return {
      "canvas size": `${canvas?.width}x${canvas?.height}`,
      "resolution scale": Number(this.scale.toFixed(2)),
    };
  }

  private updateLayout(): void {
    const screenLimit = Math.max(1, MAX_LONG_SIDE / Math.max(innerWidth, innerHeight));
    const pixelRatio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO, screenLimit) * this.scale;
    const fraction = pixelRatio / devicePixelRatio;
    Object.assign(this.container.style, {
      width: `${100 * fraction}%`,
      height: `${100 * fraction}%`,
      transformOrigin: "0 0",
      transform: `scale(${1 / fraction})`,
    });
  }
}
