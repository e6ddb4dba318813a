/** A cloud of copies of the selected noisy ball, with the ellipse that theory predicts for it. */

import { computed } from "@preact/signals";
import { ballColor } from "../../lib/appearance.js";
import { drawLine, pairs } from "../../lib/drawing.js";
import { PRIORITY } from "../../python/ask.js";
import { step } from "../../state/playback.js";
import { aboutSelectedBall } from "../../state/runs.js";
import { isNoisy, landscapeInfo, selectedBall } from "../../state/scene.js";
import { showsCloud } from "../../state/views.js";

/**
 * @import { Frame } from "./frame.js"
 * @import { Inks } from "../../lib/appearance.js"
 */

export const cloudIsOn = computed(
  () => showsCloud.value && isNoisy.value && landscapeInfo.value.pictures.includes("map"),
);
const answer = aboutSelectedBall("ensembles.cloud", () => cloudIsOn.value && {}, PRIORITY.checks);

const now = computed(() => {
  const cloud = answer.value.value;
  if (!cloud) return null;
  const { members, frames } = cloud;
  const frame = cloud.steps.findLastIndex((kept) => kept <= step.value);
  const outline = cloud.outlines[cloud.outlineOf[frame]];
  const inside = `Now inside: ${Math.round(100 * cloud.inside[frame])}\u00a0%.`;
  return {
    xs: frames.subarray(2 * frame * members, (2 * frame + 1) * members),
    ys: frames.subarray((2 * frame + 1) * members, (2 * frame + 2) * members),
    outline,
    legend: outline ? `${cloud.withOutline} ${inside}` : cloud.withoutOutline,
  };
});

export function cloudLegend() {
  return now.value?.legend ?? answer.value.error?.message ?? "";
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Inks} inks
 */
export function drawCloud(context, frame, inks) {
  if (!now.value) return;
  const { xs, ys, outline } = now.value;
  context.fillStyle = ballColor(selectedBall.value.number);
  context.beginPath();
  xs.forEach((value, i) => {
    const [x, y] = [frame.x(value), frame.y(ys[i])];
    if (!frame.shows(x, y)) return;
    context.moveTo(x + 1.7, y);
    context.arc(x, y, 1.7, 0, 2 * Math.PI);
  });
  context.fill();

  drawLine(context, pairs(outline ?? []).map(frame.pixelOf), inks.ink, 1.8);
}
