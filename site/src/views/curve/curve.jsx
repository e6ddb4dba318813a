/** The picture of a function of one variable: stacks its canvases, and redraws each on demand. */

import { computed, effect } from "@preact/signals";
import { inks, theme } from "../../lib/appearance.js";
import { blank, sizeOf } from "../../lib/canvas.js";
import { byId } from "../../lib/dom.js";
import { useDrawn } from "../../lib/hooks.js";
import { clamp, figure } from "../../lib/numbers.js";
import { PRIORITY, query } from "../../python/ask.js";
import { selectedRunner } from "../../state/runs.js";
import { landscapeInfo, scene, sceneIsKnown, startOf } from "../../state/scene.js";
import { viewport } from "../../state/views.js";
import { geometryNote } from "../geometry/geometry.js";
import { basins } from "../map/basins.js";
import { windowArguments } from "../map/frame.js";
import { listenForGestures } from "../map/gestures.js";
import { ballAt } from "../map/picking.js";
import { drawTrails, mountTrails } from "../map/strokes.js";
import { PICTURE_HEIGHT } from "../slide.js";
import { drawBackground } from "./background.js";
import { curveFrame } from "./frame.js";
import { drawHops, inFlight } from "./hops.js";
import { drawMoment, modelsArgs, showsOwnModel, startPixel, trails } from "./moment.js";

/** @import { CurvePicture } from "../../types.js" */

const isShown = computed(
  () => sceneIsKnown.value && landscapeInfo.value.pictures.includes("curve"),
);
const pictureArgs = () => ({
  landscape: landscapeInfo.value.spec,
  ...windowArguments(viewport.value),
  theme: theme.value,
  starts: scene.value.balls.flatMap(startOf),
});

const picture = query("curve.picture", () => (isShown.value ? pictureArgs() : null), {
  priority: PRIORITY.edit,
  subject: ({ landscape }) => landscape.kind,
});
const graph = computed(() => picture.value.value);
const models = query("curve.models", () => (isShown.value ? modelsArgs() : null), {
  priority: PRIORITY.ball,
  subject: ({ landscape, curved }) => [landscape, curved],
});

export function legend() {
  if (basins.value) return basins.value.legend;
  const tangent = "The gray line is the tangent at the ball.";
  if (showsOwnModel()) return `${tangent} The dashed parabola is its method’s model of f.`;
  if (!selectedRunner.value.run?.curve?.usesCurvature) return tangent;
  return `${tangent} The dashed parabola has the same slope and curvature there.`;
}

/** @param {CurvePicture} shown */
function description({ minima }) {
  const { title, axes, sign } = landscapeInfo.value;
  const places = minima.flatMap(({ at, lowest }) => (lowest ? figure(at[0]) : [])).join(" and ");
  const best = places && `, ${sign > 0 ? "lowest" : "highest"} at ${places}`;
  return `Curve of ${title} over ${axes[0]}${best}`;
}

/** @type {import("../slide.js").AsFigure} */
export async function asFigure(ask) {
  const sampled = await ask("curve.picture", pictureArgs());
  const about = modelsArgs();
  const taylor = about && (await ask("curve.models", about));
  const frame = curveFrame(viewport.value, PICTURE_HEIGHT, sampled);
  /** @param {CanvasRenderingContext2D} context */
  const draw = (context) => {
    drawBackground(context, frame, sampled, inks.value);
    drawTrails(context, frame, trails(), drawHops);
    drawMoment(context, frame, taylor, inks.value);
  };
  return {
    name: "curve",
    width: PICTURE_HEIGHT,
    draw,
    notes: [legend(), geometryNote()],
    moment: true,
  };
}

/** @param {HTMLDivElement} host */
function paint(host) {
  const [background, receded, hops, balls] = host.querySelectorAll("canvas");
  const [handle] = host.querySelectorAll("button");
  const size = sizeOf(byId("picture"));
  const frame = computed(() => curveFrame(viewport.value, size.value.width, graph.value));
  effect(() => {
    const context = blank(background, size.value);
    if (graph.value) drawBackground(context, frame.value, graph.value, inks.value);
  });
  const shown = () => (graph.value ? trails() : []);
  mountTrails({ receded, front: hops }, size, frame, shown, drawHops);
  effect(() => {
    const context = blank(balls, size.value);
    if (graph.value) drawMoment(context, frame.value, models.value.value, inks.value);
  });
  effect(() => {
    const [left, top] = startPixel(frame.value, selectedRunner.value).map(
      (pixel) => `${clamp(pixel, 22, size.value.width - 22)}px`,
    );
    Object.assign(handle.style, { left, top });
  });
  listenForGestures(frame, host, handle, (pixel, pointerType) =>
    ballAt(shown(), pixel, pointerType, ({ path }, at) => inFlight(frame.value, path, at), 1 / 4),
  );
}

export function Picture() {
  // The map's styles stack the canvases and set the pointer.
  return (
    <div ref={useDrawn(paint)} class="map">
      <canvas role="img" aria-label={graph.value ? description(graph.value) : "Curve"} />
      <canvas />
      <canvas class="hops" />
      <canvas />
      <button
        type="button"
        class="start-handle"
        aria-label="Start of the ball on the curve. Move it with the left and right arrow keys."
      />
    </div>
  );
}
