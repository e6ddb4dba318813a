/**
 * "Directions", for a quadratic: the selected ball's error along each eigenvector of the Hessian,
 * and the factor by which each shrinks per step.
 */

import { computed, effect } from "@preact/signals";
import { inks, reducedMotion } from "../../lib/appearance.js";
import { blank, sizeOf } from "../../lib/canvas.js";
import { byId } from "../../lib/dom.js";
import { useDrawn } from "../../lib/hooks.js";
import { figure, whole } from "../../lib/numbers.js";
import { PRIORITY, query } from "../../python/ask.js";
import { expiring } from "../../state/expiring.js";
import { cursor, step } from "../../state/playback.js";
import { nameOf, scene, sceneIsKnown, selectedBall, solo } from "../../state/scene.js";
import { layer } from "../../state/views.js";
import { PICTURE_HEIGHT } from "../slide.js";
import { drawErrors, drawErrorsFrame } from "./errors.js";
import { layoutOf, rowAt } from "./layout.js";
import { drawRates } from "./rates.js";

/** @import { Modes } from "../../types.js" */

const asked = query(
  "slice.directions",
  () =>
    layer.value === "modes" && sceneIsKnown.value ? { scene: solo(selectedBall.value) } : null,
  {
    priority: PRIORITY.picture,
    afterDraft: PRIORITY.longRun,
    subject: ({ scene }) => [scene.landscape.kind, scene.balls[0].method, scene.balls[0].number],
  },
);
const answer = expiring(asked);
const modes = computed(() => answer.value.value);

export function legend() {
  const ball = selectedBall.value;
  const whose =
    scene.value.balls.length > 1 ? `Ball ${ball.number}, ${nameOf(ball, Infinity)}. ` : "";
  return modes.value ? whose + modes.value.caption : "";
}

/** @param {Modes} shown */
function description({ curvatures, steps, measured }) {
  const n = curvatures.length;
  const [soft, stiff] = [measured.at(-n), measured.at(-1)].map((rate) => figure(rate, 4));
  return `Error along each of ${n} eigen-directions over ${whole(steps.at(-1) ?? 0)} steps. The softest changes by a factor of ${soft} a step, and the stiffest by ${stiff}.`;
}

const size = sizeOf(byId("picture"));
const layout = computed(() => modes.value && layoutOf(modes.value, size.value.width, inks.value));
const row = computed(() =>
  modes.value ? rowAt(modes.value, reducedMotion.value ? step.value : cursor.value) : 0,
);

/** @param {HTMLCanvasElement} canvas Thousands of segments are drawn once, and the timeline uncovers them. */
function paintLines(canvas) {
  effect(() => {
    const context = blank(canvas, size.value);
    if (layout.value) drawErrors(context, layout.value, Infinity);
  });
  effect(() => {
    const edge = layout.value?.errorChart.x(layout.value.modes.steps[row.value]) ?? 0;
    canvas.style.clipPath = `inset(0 ${size.value.width - edge}px 0 0)`;
  });
}

/** @param {HTMLCanvasElement} canvas */
function paintFront(canvas) {
  effect(() => {
    const context = blank(canvas, size.value);
    if (!layout.value) return;
    drawErrorsFrame(context, layout.value, row.value);
    drawRates(context, layout.value, row.value);
  });
}

export function Picture() {
  const label = modes.value ? description(modes.value) : "Error along each eigen-direction";
  return (
    <>
      <canvas ref={useDrawn(paintLines)} />
      <canvas ref={useDrawn(paintFront)} role="img" aria-label={label} />
      {!modes.value && (
        <p class="picture-message">{answer.value.error?.message ?? "Rolling the ball…"}</p>
      )}
    </>
  );
}

/** @type {import("../slide.js").AsFigure} */
export async function asFigure(ask) {
  const ball = selectedBall.value;

  const found = await ask("slice.directions", { scene: solo(ball) });
  const [layout, row] = [layoutOf(found, PICTURE_HEIGHT, inks.value), rowAt(found, step.value)];
  /** @param {CanvasRenderingContext2D} context */
  const draw = (context) => {
    drawErrors(context, layout, row);
    drawErrorsFrame(context, layout, row);
    drawRates(context, layout, row);
  };
  const notes = [found.caption];
  return {
    name: "directions",
    width: PICTURE_HEIGHT,
    draw,
    notes,
    only: ball.number,
    moment: true,
  };
}
