/** The axes of a model's picture, and the words around them. */

import { clamp, roundTicks } from "../../lib/numbers.js";
import { drawGrid, plotIn, writeUpright } from "../plot.js";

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
export function frameOf({ kind, extent, classes, heldOut, scores }, { width, height }) {
  const [x0, x1, y0, y1] = extent;
  const named = classes?.names.map((name, value) => ({
    value,
    text: name.length > LONGEST_TICK ? `${name.slice(0, LONGEST_TICK - 1)}…` : name,
  }));
  const up = named && kind === "curve" ? named : roundTicks(y0, y1, Math.max(3, height / 70));
  const across = named && kind === "parity" ? named : roundTicks(x0, x1, Math.max(3, width / 80));
  const left = 30 + 6.5 * Math.max(...up.map(({ text }) => text.length));
  const stacked = width < WIDTH_OF_SCORES && (heldOut.includes(1) || scores.length > 1);
  const top = stacked ? 22 + LINE : 28;
  const plot = plotIn({ left, right: width - 12, top, bottom: height - 40 }, extent);
  return {
    ...plot,
    across: across.map(({ value, text }) => ({ at: plot.x(value), text })),
    up: up.map(({ value, text }) => ({ at: plot.y(value), text })),
    stacked,
  };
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
export function drawFrame(context, frame, { axes, scores }, inks) {
  const { left, top, right, bottom } = frame;
  drawGrid(context, frame, 11, inks);
  context.strokeRect(left, top, right - left, bottom - top);

  context.fillStyle = inks.ink;
  context.fillText(axes[0], (left + right) / 2, bottom + 28, right - left);
  writeUpright(context, axes[1], 12, frame, bottom - top + 40);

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
