/** A line chart tied to the timeline: it grows with the run, scrubs, and selects a ball. */

import { computed } from "@preact/signals";
import { inks } from "../../lib/appearance.js";
import { blank, canvasSize } from "../../lib/canvas.js";
import { el, setText } from "../../lib/dom.js";
import { watch } from "../../lib/reactive.js";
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

/** Until then a chart tells nothing of how the run will go. */
export const hasBegun = computed(() => cursor.value >= 1);

/**
 * @param {ReadonlySignal<Chart>} chart
 * @param {() => string} story What a screen reader hears.
 */
export function stepChart(chart, story) {
  const [canvas, note] = [el("canvas"), el("p", { className: "chart-note" })];
  const host = el("div", { className: "chart", role: "img" }, canvas, note);
  const size = canvasSize(host);
  const whole = computed(() => plotOf(chart.value, size.value));
  const shown = computed(() =>
    hasBegun.value ? whole.value : plotOf(chart.value, size.value, false),
  );

  watch(() => {
    if (size.value.width) drawChart(blank(canvas, size.value), shown.value, step.value, inks.value);
  });
  watch(() => {
    const waiting = chart.value.lines.length ? "" : "No steps to show yet.";
    setText(note, hasBegun.value ? waiting : "Press Go to draw it.");
    host.ariaLabel = `Chart of the ${chart.value.label}. ${note.textContent || story()}`;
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
  return host;
}
