/** The balls and their starts. */

import { circle, disc, drawLine, pairs, setFont, stroke, writeNumber } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { clipped } from "./frame.js";
import { RECEDED } from "./strokes.js";
import { TRAIL_WIDTH } from "./trails.js";

/**
 * @import { Point } from "../../types.js"
 * @import { Frame } from "./frame.js"
 * @import { Inks } from "../../lib/appearance.js"
 *
 * @typedef {object} Marker Its points are pixels.
 * @property {Point} start
 * @property {Point} last The last whole iterate.
 * @property {Point} at On its way from there to the next.
 * @property {string} color
 * @property {string} label Its number, where there are several balls.
 * @property {string} name Of the selected one of several.
 * @property {boolean} selected
 */

/**
 * Interpolate a ball's position at a fractional step. One whose numbers have overflowed stays at its last iterate.
 * @param {Float64Array} path
 * @param {number} cursor
 * @returns {Point[]} That iterate, and the ball.
 */
export function whereAt(path, cursor) {
  /** @type {(k: number) => Point} */
  const iterate = (k) => [path[2 * k], path[2 * k + 1]];
  const exists = (/** @type {number} */ k) => iterate(k).every(Number.isFinite);
  let k = Math.min(Math.floor(cursor), path.length / 2 - 1);
  if (!exists(k)) k -= 1;
  const last = iterate(k);
  if (!exists(k + 1)) return [last, last];
  const [next, share] = [iterate(k + 1), cursor - k];
  return [last, last.map((value, axis) => value + share * (next[axis] - value))];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Marker[]} markers
 * @param {Inks} inks
 */
export function drawBalls(context, frame, markers, inks) {
  for (const { start, last, at, color, selected } of markers) {
    const [[x0, y0], [x1, y1]] = [last, at];
    context.globalAlpha = selected ? 1 : RECEDED;
    drawLine(context, pairs(clipped(x0, y0, x1, y1, frame.size) ?? []), color, TRAIL_WIDTH);
    context.globalAlpha = 1;
    disc(context, start[0], start[1], 5, inks.card, inks.ink);
  }

  const front = markers.at(-1);
  const pixels = markers.map(({ at }) => outline(context, frame, at));
  if (front?.name) drawName(context, pixels, front, frame.size, inks);
  for (const { at, color, label } of markers) {
    const [x, y] = outline(context, frame, at);
    context.fillStyle = color;
    context.fill();
    stroke(context, inks.card, 2);
    writeNumber(context, label, x, y, inks.card);
  }
}

/** The side of its ball on which the name was last written. It stays there while it can. */
let lastSide = 0;

/**
 * Write a ball's name beside it, where that covers no ball.
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} balls The pixels of all, the named one last.
 * @param {Pick<Marker, "name" | "color">} marker
 * @param {number} size
 * @param {Inks} inks
 */
export function drawName(context, balls, { name, color }, size, inks) {
  context.save();
  setFont(context, size > 700 ? "700 16px" : "700 13px");
  Object.assign(context, {
    fillStyle: color,
    strokeStyle: inks.card,
    lineWidth: 4,
    lineJoin: "round",
  });
  const half = Math.min(context.measureText(name).width, size - 12) / 2;
  const [x, y] = balls[balls.length - 1];
  const places = [
    [x, y - 21],
    [x - half - 16, y - 6],
    [x + half + 16, y - 6],
    [x - half - 16, y + 20],
  ].map(([across, down]) => [clamp(across, half + 6, size - half - 6), clamp(down, 12, size - 12)]);
  const isFree = (/** @type {number[]} */ [across, down]) =>
    balls.every((at) => Math.abs(at[0] - across) > half + 10 || Math.abs(at[1] - down) > 17);
  if (!isFree(places[lastSide]) && places.some(isFree)) lastSide = places.findIndex(isFree);
  const [middle, level] = places[lastSide];
  context.strokeText(name, middle, level, size - 12);
  context.fillText(name, middle, level, size - 12);
  context.restore();
}

/**
 * Trace a disc; or, for a ball outside the picture, a pointer at the edge that aims at it.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Point} at
 */
function outline(context, frame, [x, y]) {
  if (frame.shows(x, y)) {
    circle(context, x, y, 8);
    return [x, y];
  }
  const [edgeX, edgeY, angle] = frame.towards(x, y, 19);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  context.beginPath();
  context.arc(edgeX, edgeY, 7.5, angle + 1.1, angle - 1.1);
  context.lineTo(edgeX + 17 * cos, edgeY + 17 * sin);
  context.closePath();
  return [edgeX, edgeY];
}
