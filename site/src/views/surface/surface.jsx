/** Puts the 3-D view together: axes behind, the WebGL surface, and marks in front. */

import { computed, effect, signal } from "@preact/signals";
import { inks, reducedMotion } from "../../lib/appearance.js";
import { blank, sizeOf } from "../../lib/canvas.js";
import { byId } from "../../lib/dom.js";
import { useDrawn } from "../../lib/hooks.js";
import { cursor, step } from "../../state/playback.js";
import { landscapeInfo, scene, selectedNumber } from "../../state/scene.js";
import { heights, viewport } from "../../state/views.js";
import { Button } from "../../widgets/basics.jsx";
import { badgeOf } from "../map/moment.js";
import { drawAxes } from "./axes.js";
import { viewFrom } from "./camera.js";
import { ballUnder, captionFor, drawMarks } from "./marks.js";
import { orbit } from "./orbit.js";
import { openRenderer } from "./renderer.js";
import { askAboutSurface } from "./requests.js";

/**
 * @import { Renderer } from "./renderer.js"
 * @typedef {NonNullable<typeof frameData.value>} FrameData
 */

const newCanvas = (className = "") =>
  Object.assign(document.createElement("canvas"), { className });

const renderer = signal(/** @type {Renderer | null} */ (null));
const hasStarted = signal(false);
const contextWasLost = signal(false);
const size = sizeOf(byId("picture"));
const { ground, colors, region, trails } = askAboutSurface(computed(() => renderer.value !== null));

/** The canvases outlive the component, since the camera and a snapshot need them too. */
const [back, front] = ["surface-axes", "surface-marks"].map(newCanvas);
Object.assign(front, { tabIndex: 0, role: "img", title: "Drag to turn" });
const pose = orbit(
  front,
  computed(() => ground.value.value?.bearing ?? 0),
  selectTapped,
);
const isLogarithmic = computed(() =>
  heights.value ? heights.value === "log" : (ground.value.value?.logarithmic ?? true),
);
const view = computed(() => viewFrom(pose.value, size.value.width));

/** Everything that one frame shows. While the view is hidden it is null, and reads no other signal. */
const frameData = computed(() => {
  if (!ground.value.value || !colors.value.value || !size.value.width) return null;
  return {
    view: view.value,
    ground: ground.value.value,
    colors: colors.value.value,
    outline: region.value.value?.outline ?? null,
    trails: trails.value,
    step: step.value,
    cursor: reducedMotion.value ? step.value : cursor.value,
    badges: Object.fromEntries(scene.value.balls.map((ball) => [ball.number, badgeOf(ball)])),
    window: viewport.value,
    names: landscapeInfo.value.axes,
    sign: landscapeInfo.value.sign,
    inks: inks.value,
  };
});

/** @param {PointerEvent} event */
function selectTapped(event) {
  const number = frameData.value && ballUnder(frameData.value, event);
  if (number) selectedNumber.value = number;
}

function paint() {
  if (!frameData.value || !renderer.value) return;
  const marks = blank(front, size.value);
  drawAxes(blank(back, size.value), marks, frameData.value);
  renderer.value.render(frameData.value, size.value.density);
  drawMarks(marks, frameData.value);
}

/** Paint once in the next frame, however many things change before it. */
function paintOnDemand() {
  let isDue = false;
  effect(() => {
    if (!frameData.value || !renderer.value || isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      paint();
    });
  });
}

/** Start on a new canvas, since a browser may never give the old one's context back. */
function start() {
  const canvas = newCanvas("surface-ground");
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    renderer.value?.dispose();
    contextWasLost.value = true;
    renderer.value = null;
  });
  canvas.addEventListener("webglcontextrestored", () => {
    if (canvas.isConnected) renderer.value = openRenderer(canvas);
  });
  if (front.previousSibling !== back) front.previousSibling?.remove();
  front.before(canvas);
  renderer.value = openRenderer(canvas);
  hasStarted.value = true;
}

/** Why there is no picture, if that needs saying. */
function whyNoPicture() {
  if (renderer.value) return ground.value.error?.message;
  if (!contextWasLost.value) {
    return "The 3-D view needs WebGL, which this browser does not offer. The map works without it.";
  }
  const restart = () => {
    start();
    // It can take the focus once it shows again.
    requestAnimationFrame(() => front.focus());
  };
  return (
    <>
      The browser took the graphics card away from the 3-D view. Your scene is safe.
      <Button onClick={restart}>Restart 3-D</Button>
    </>
  );
}

function description() {
  const { title, axes, sign } = landscapeInfo.value;
  const keys = "Arrow keys turn it, plus and minus zoom, and 0 resets the view.";
  return `3-D surface of ${title} over ${axes.join(" and ")}, with each ball’s path; ${captionFor(sign, isLogarithmic.value)}. ${keys}`;
}

const isWaiting = computed(() => !frameData.value);

export function Picture() {
  const ref = useDrawn((/** @type {HTMLDivElement} */ host) => {
    host.append(back, front);
    start();
    effect(() => {
      byId("heights").ariaPressed = String(!isLogarithmic.value);
      front.ariaLabel = description();
    });
    paintOnDemand();
  });
  const problem = hasStarted.value && whyNoPicture();
  // While it waits it is only faded out, so that the focus survives a change of landscape.
  return (
    <>
      <div ref={ref} class={isWaiting.value ? "surface-waiting" : ""} hidden={Boolean(problem)} />
      <p class="picture-message" role="alert">
        {problem}
      </p>
    </>
  );
}

/**
 * Render the present view, labels included.
 * @param {number} pixels The square's side.
 * @returns {HTMLCanvasElement | null} Null unless the view is showing.
 */
export function surfaceSnapshot(pixels) {
  if (!frameData.value || !renderer.value) return null;
  const side = size.value.width;
  const [canvas, overlay] = [newCanvas(), newCanvas()];
  const [context, marks] = [canvas, overlay].map((layer) =>
    blank(layer, { width: side, height: side, density: pixels / side }),
  );
  context.fillStyle = getComputedStyle(byId("picture")).backgroundColor;
  context.fillRect(0, 0, side, side);
  drawAxes(context, marks, frameData.value);
  renderer.value.render(frameData.value, pixels / side);
  context.drawImage(renderer.value.canvas, 0, 0, side, side);
  drawMarks(marks, frameData.value);
  context.drawImage(overlay, 0, 0, side, side);
  paint();
  return canvas;
}
