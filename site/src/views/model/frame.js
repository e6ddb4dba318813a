/** The axes of a model's picture, and the words around them. */

import { clamp } from "../../lib/numbers.js";
import { drawAxes, drawGrid, plotIn } from "../plot.js";

/**
 * @import { Inks } from "../../lib/appearance.js"
 * @import { Model } from "./picture.js"
 * @typedef {ReturnType<typeof frameOf>} Frame
 */

const LONGEST_TICK = 9;
/** Narrower than this, the scores take two lines. */
const WIDTH_OF_SCORES = 380;
const LINE = 13;

/**
 * @param {Model} model
 * @param {{ width: number, height: number }} size
 */
export function frameOf({ kind, axes, extent, classes, heldOut, scores }, { width, height }) {
  const named = classes?.names.map((name, value) => ({
    value,
    text: name.length > LONGEST_TICK ? `${name.slice(0, LONGEST_TICK - 1)}…` : name,
  }));
  const stacked = width < WIDTH_OF_SCORES && (heldOut.includes(1) || scores.length > 1);
  const top = stacked ? 22 + LINE : 28;
  const plot = plotIn({ right: width - 12, top, bottom: height - 40 }, extent, {
    x: { label: axes[0], ticks: kind === "parity" ? named : undefined },
    y: { label: axes[1], ticks: kind === "curve" ? named : undefined },
  });
  return { ...plot, stacked };
}

/**
 * @param {Model} model
 * @param {{ width: number, height: number }} size All of which the plot takes.
 */
export function bareFrame({ extent }, { width, height }) {
  return plotIn({ left: 0, right: width, top: 0, bottom: height }, extent);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Model} model
 * @param {Inks} inks
 */
export function drawFrame(context, frame, { scores }, inks) {
  const { left, top, right, bottom } = frame;
  drawGrid(context, frame, inks);
  context.strokeRect(left, top, right - left, bottom - top);
  drawAxes(context, frame, inks);

  context.fillStyle = inks.ink;
  const lines = frame.stacked
    ? [scores[0] ?? "", scores.slice(1).join(" · ")]
    : [scores.join(" · ")];
  Object.assign(context, { font: `600 12px ${inks.font}`, textAlign: "left" });
  const widest = Math.max(...lines.map((line) => context.measureText(line).width));
  const start = clamp(right - widest, 12, left);
  for (const [i, line] of lines.entries()) {
    context.fillText(line, start, (frame.stacked ? 12 : 15) + i * LINE, right - start);
  }
}
