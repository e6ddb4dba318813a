/** A line chart tied to the timeline: it grows with the run, scrubs, and selects a ball. */

import { computed, effect } from "@preact/signals";
import { inks } from "../../lib/appearance.js";
import { blank, canvasSize } from "../../lib/canvas.js";
import { useDrawn } from "../../lib/hooks.js";
import { cursor, moveTo, step } from "../../state/playback.js";
import { selectedBall, selectedNumber } from "../../state/scene.js";
import { ballNear, drawChart } from "./chart-picture.js";
import { plotOf } from "./chart-scales.js";

/**
 * @import { ReadonlySignal } from "@preact/signals"
 * @import { Chart } from "./chart-scales.js"
 */

/** A press that moves further than this, in pixels, is a drag. */
const SLACK = 4;

/** Whether a step has been played. Until then a chart must not reveal how the run goes. */
export const hasBegun = computed(() => cursor.value >= 1);

/**
 * Keep a canvas drawn, and let the pointer scrub and select on it.
 * @param {HTMLCanvasElement} canvas
 * @param {ReadonlySignal<Chart>} chart
 */
function animate(canvas, chart) {
  const size = canvasSize(canvas);
  const whole = computed(() => plotOf(chart.value, size.value));
  const shown = computed(() =>
    hasBegun.value ? whole.value : plotOf(chart.value, size.value, false),
  );

  effect(() => {
    if (size.value.width) drawChart(blank(canvas, size.value), shown.value, step.value, inks.value);
  });

  /** @param {MouseEvent} event */
  const otherBallAt = ({ offsetX, offsetY }) => {
    const [x, y] = [offsetX / size.value.unit, offsetY / size.value.unit];
    const reach = matchMedia("(pointer: coarse)").matches ? 20 : 8;
    const ball = ballNear(shown.value, step.value, { x, y }, reach);
    return ball === selectedBall.value.number ? 0 : ball;
  };
  /** @param {MouseEvent} event */
  const scrub = ({ offsetX }) => moveTo(Math.round(whole.value.stepAt(offsetX / size.value.unit)));
  let [pressedAt, isDrag] = [Number.NaN, false];
  canvas.onpointerdown = ({ offsetX, pointerId }) => {
    [pressedAt, isDrag] = [offsetX, false];
    canvas.setPointerCapture(pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) {
      canvas.style.cursor = otherBallAt(event) ? "pointer" : "";
      return;
    }
    isDrag ||= Math.abs(event.offsetX - pressedAt) > SLACK;
    if (isDrag) scrub(event);
  };
  canvas.onclick = (event) => {
    if (isDrag) return;
    const ball = otherBallAt(event);
    if (ball) selectedNumber.value = ball;
    else scrub(event);
  };
}

/** @param {{ chart: ReadonlySignal<Chart>, description: string }} props A screen reader hears the description. */
export function StepChart({ chart, description }) {
  const { label, lines } = chart.value;
  const waiting = lines.length ? "" : "No steps to show yet.";
  const note = hasBegun.value ? waiting : "Press Go to draw it.";
  return (
    <div class="chart" role="img" aria-label={`Chart of the ${label}. ${note || description}`}>
      <canvas ref={useDrawn((/** @type {HTMLCanvasElement} */ canvas) => animate(canvas, chart))} />
      <p class="chart-note">{note}</p>
    </div>
  );
}
