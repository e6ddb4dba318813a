/** Draws the data, and each ball's curve, boundary or predictions. */

import { ballColor } from "../../lib/appearance.js";
import { bitmap } from "../../lib/canvas.js";
import { disc, drawLine, pairs, setFont, stroke, trace, writeNumber } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { clipTo, drawAxes, drawGrid, plotIn } from "../plot.js";
import { drawFrame, frameOf } from "./frame.js";

/**
 * @import { ModelPicture, Scatter } from "../../types.js"
 * @import { Inks } from "../../lib/appearance.js"
 * @import { Plot } from "../plot.js"
 */

/** The ball number that Python gives to the best fit, when that is drawn with the balls. */
const BEST_FIT = 0;

/** @type {(number: number, inks: Inks) => string} */
const colorOf = (number, inks) => (number === BEST_FIT ? inks.ink : ballColor(number));

/**
 * Add a disc, a polygon or a star to the path, each of about the same area.
 * @type {(context: CanvasRenderingContext2D, x: number, y: number, radius: number, marker?: number[]) => void}
 */
function mark(context, x, y, radius, [corners, star, degrees] = [0, 0, 0]) {
  if (!corners) {
    context.moveTo(x + radius, y);
    return context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  const [count, reach] = star
    ? [2 * corners, 1.75 * radius]
    : [corners, radius * (0.6 + 2.7 / corners)];
  for (let i = 0; i < count; i++) {
    const angle = 2 * Math.PI * (i / count + degrees / 360);
    const far = star && i % 2 ? 0.42 * reach : reach;
    context[i ? "lineTo" : "moveTo"](x - far * Math.sin(angle), y - far * Math.cos(angle));
  }
  context.closePath();
}

/**
 * Each class has its marker. What is held out is hollow.
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} frame
 * @param {ModelPicture} model
 * @param {Float64Array} heights One that is out of the frame is drawn at its edge.
 * @param {string[]} colors By class.
 * @param {Inks} inks
 */
function drawPoints(context, frame, { across, heldOut, classes }, heights, colors, inks) {
  const width = frame.right - frame.left;
  const radius = clamp(width / 9 / Math.sqrt(across.length), 1.6, clamp(width / 70, 2.6, 3.6));
  for (const held of [0, 1]) {
    colors.forEach((color, group) => {
      context.beginPath();
      across.forEach((value, i) => {
        if (heldOut[i] !== held || (classes?.of[i] ?? 0) !== group) return;
        const [x, y] = [frame.x(value), clamp(frame.y(heights[i]), frame.top, frame.bottom)];
        if (!Number.isNaN(y)) mark(context, x, y, radius, classes?.markers[group]);
      });
      [context.fillStyle, context.strokeStyle] = held ? [inks.card, color] : [color, inks.card];
      context.lineWidth = held ? 0.8 * radius : 0.5 * radius;
      context.stroke();
      context.fill();
    });
  }
  if (!classes?.wrong.includes(1)) return;
  context.beginPath();
  across.forEach((value, i) => {
    if (classes.wrong[i]) mark(context, frame.x(value), frame.y(heights[i]), 2 * radius);
  });
  stroke(context, inks.ink, 0.8);
}

/** @type {(frame: Plot, line: ArrayLike<number>) => number[][]} */
const pixelsOf = ({ x, y }, line) => pairs(line).map((at) => [x(at[0]), y(at[1])]);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} frame
 * @param {ModelPicture} model
 * @param {Inks} inks
 */
function drawResiduals(context, frame, { across, up, balls }, inks) {
  const { number, predicted } = balls[balls.length - 1];
  context.beginPath();
  predicted?.forEach((height, i) => {
    if (Number.isNaN(height)) return;
    context.moveTo(frame.x(across[i]), frame.y(up[i]));
    context.lineTo(frame.x(across[i]), clamp(frame.y(height), frame.top, frame.bottom));
  });
  Object.assign(context, { strokeStyle: colorOf(number, inks), lineWidth: 1 });
  context.globalAlpha = clamp(4 / Math.sqrt(across.length), 0.12, 0.5);
  context.stroke();
  context.globalAlpha = 1;
}

/**
 * Observed values run across a parity plot, and so do their bars.
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} frame
 * @param {ModelPicture} model
 * @param {Inks} inks
 */
function drawErrorBars(context, { x, y }, { kind, across, up, bars, balls }, inks) {
  const [wide, tall] = kind === "parity" ? [1, 0] : [0, 1];
  const heights = (wide && balls[balls.length - 1].predicted) || up;
  context.beginPath();
  bars?.forEach((bar, i) => {
    const ends = [-bar, bar].map((by) => [x(across[i] + wide * by), y(heights[i] + tall * by)]);
    context.moveTo(ends[0][0], ends[0][1]);
    context.lineTo(ends[1][0], ends[1][1]);
    for (const [left, top] of ends) {
      context.moveTo(left - 4 * tall, top - 4 * wide);
      context.lineTo(left + 4 * tall, top + 4 * wide);
    }
  });
  stroke(context, inks.muted, 1);
}

/** @type {(context: CanvasRenderingContext2D, frame: Plot, line: ArrayLike<number>, inks: Inks) => void} */
function drawDashed(context, frame, line, inks) {
  drawLine(context, pixelsOf(frame, line), inks.muted, 1.2, [5, 5]);
}

/**
 * In a race each line carries its ball's number, so that color is not the only cue.
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} frame
 * @param {ModelPicture} model
 * @param {Inks} inks
 */
function drawLines(context, frame, { kind, balls }, inks) {
  const tags = balls.map(({ number, line }, index) => {
    const isFront = index === balls.length - 1;
    const color = kind === "surface" && balls.length === 1 ? inks.ink : colorOf(number, inks);
    const pixels = pixelsOf(frame, line ?? []);
    trace(context, pixels);
    context.globalAlpha = 0.6;
    if (isFront) stroke(context, inks.card, 5);
    context.globalAlpha = 1;
    stroke(context, color, isFront ? 2.4 : 1.4);
    const { left, right, top, bottom } = frame;
    const inside = pixels.filter(
      ([x, y]) => Math.min(x - left, right - x, y - top, bottom - y) > 10,
    );
    return { number, color, at: inside[Math.floor(inside.length * (1 - number / 9))] };
  });

  for (const { number, color, at } of balls.length > 1 ? tags : []) {
    if (!at || number === BEST_FIT) continue;
    disc(context, at[0], at[1], 7, color);
    writeNumber(context, number, at[0], at[1], inks.card);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} frame
 * @param {ModelPicture} model
 * @param {Inks} inks
 */
function drawParity(context, frame, model, inks) {
  const [left, right, bottom, top] = model.extent;
  const guide = model.classes ? [left, 0.5, right, 0.5] : [left, bottom, right, top];
  drawDashed(context, frame, guide, inks);
  model.balls.forEach(({ number, predicted = model.up }, index) => {
    const color = colorOf(number, inks);
    context.globalAlpha = index === model.balls.length - 1 ? 1 : 0.35;
    drawPoints(context, frame, model, predicted, model.classes ? [color, color] : [color], inks);
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {ModelPicture} model
 * @param {{ width: number, height: number }} size
 * @param {Inks} inks
 */
export function drawModel(context, model, size, inks) {
  const frame = frameOf(model, size);
  drawFrame(context, frame, model, inks);
  setFont(context, "11px", "left");
  frame.key.forEach(({ text, x, y }, i) => {
    context.beginPath();
    mark(context, x + 5, y, 4, model.classes?.markers[i]);
    context.fillStyle = model.classes?.colors[i] ?? inks.ink;
    context.fill();
    context.fillStyle = inks.ink;
    context.fillText(text, x + 13, y);
  });
  drawWithin(context, frame, model, inks);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} frame
 * @param {ModelPicture} model
 * @param {Inks} inks
 */
export function drawWithin(context, frame, model, inks) {
  const [width, height] = [frame.right - frame.left, frame.bottom - frame.top];
  clipTo(context, frame);
  if (model.pixels) context.drawImage(bitmap(model.pixels), frame.left, frame.top, width, height);
  if (!model.classes || model.kind === "curve") drawResiduals(context, frame, model, inks);
  drawErrorBars(context, frame, model, inks);
  if (model.kind === "parity") drawParity(context, frame, model, inks);
  else {
    const colors = model.classes?.colors ?? [inks.ink];
    // A line would hide a few points, and many points would hide a line.
    const areFew = model.across.length <= width / 6;
    if (!areFew) drawPoints(context, frame, model, model.up, colors, inks);
    if (model.best) drawDashed(context, frame, model.best, inks);
    drawLines(context, frame, model, inks);
    if (areFew) drawPoints(context, frame, model, model.up, colors, inks);
  }
  context.restore();
}

/**
 * Draw the residuals of the best fit, around a line at zero.
 * @param {CanvasRenderingContext2D} context
 * @param {Scatter} plot
 * @param {{ width: number, height: number }} size
 * @param {Inks} inks
 */
export function drawResidualPlot(context, plot, { width, height }, inks) {
  const axes = { x: { label: plot.axes[0] }, y: { spacing: 18 } };
  const frame = plotIn({ right: width - 16, top: 8, bottom: height - 40 }, plot.extent, axes);
  const model = /** @type {ModelPicture} */ (
    /** @type {unknown} */ ({ ...plot, kind: "curve", classes: null })
  );
  drawGrid(context, frame, inks);
  drawAxes(context, frame, inks);
  drawLine(context, pixelsOf(frame, [plot.extent[0], 0, plot.extent[1], 0]), inks.ink, 1);
  drawErrorBars(context, frame, model, inks);
  drawPoints(context, frame, model, plot.up, [inks.ink], inks);
}
