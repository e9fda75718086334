// A play button over the stage, for when the browser needs a user gesture to continue.

import { translate } from "./language.js";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

function createSvgElement(name: string, attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS(SVG_NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

/**
 * Shows the button, and calls `onTap` inside the gesture of each tap anywhere on the page. The tap
 * also reaches the stage, which resumes the audio. Returns a function that removes the button.
 */
export function showTapPrompt(onTap: () => void): () => void {
  const button = createSvgElement("svg", {
    viewBox: "-50 -50 100 100",
    role: "img",
    "aria-label": translate("Tap to continue"),
  });
  button.append(
    createSvgElement("circle", {
      r: "20",
      fill: "#ff6088",
      stroke: "#fffbf0",
      "stroke-width": "2.5",
    }),
    createSvgElement("path", {
      d: "M-4.5-7.5 8.5 0-4.5 7.5z",
      fill: "#fffbf0",
      stroke: "#fffbf0",
      "stroke-width": "4",
      "stroke-linejoin": "round",
    }),
  );
  // The backdrop is opaque, because the stage would be asking the child to look for the mat.
  Object.assign(button.style, {
    position: "fixed",
    inset: "0",
    width: "100%",
    height: "100%",
    background: "var(--site-colour)",
    pointerEvents: "none",
  });
  document.body.append(button);
  if (!matchMedia("(prefers-reduced-motion)").matches) {
    for (const shape of button.children) {
      shape.animate(
        { scale: [1, 1.12] },
        { duration: 700, direction: "alternate", iterations: Infinity, easing: "ease-in-out" },
      );
    }
  }
  const listeners = new AbortController();
  for (const eventName of ["touchend", "click", "keyup"])
    addEventListener(eventName, onTap, { capture: true, signal: listeners.signal });
  return (): void => {
    listeners.abort();
    button.remove();
  };
}
