/** The floor and the two far walls, behind the surface, and their scales, in front of it. */

import { rimmedText, setFont, trace } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { roundTicks } from "../plot.js";

/** @import { FrameData } from "./surface.jsx" */

/** Tick labels keep this many pixels apart, across and down. */
const ROOM = [8, 13];

/**
 * Make a writer that leaves out any label that would touch an earlier one or is out of sight.
 * @param {CanvasRenderingContext2D} context
 * @param {FrameData} frameData
 */
function labeler(context, { view: { size }, inks }) {
  /** @type {number[][]} */
  const taken = [];

  /** @type {(text: string, at: number[], away: number[], gap: number) => void} */
  return (text, at, away, gap) => {
    const half = context.measureText(text).width / 2;
    const x = clamp(at[0] + away[0] * (gap + half), half + 2, size - half - 2);
    const y = at[1] + away[1] * (gap + 6);
    /** @type {(other: number[]) => boolean} */
    const touches = ([ox, oy, otherHalf]) =>
      Math.abs(ox - x) < half + otherHalf + ROOM[0] && Math.abs(oy - y) < ROOM[1];
    if (at[0] < 2 * half || at[0] > size - 2 * half || y > size - 6 || taken.some(touches)) return;
    taken.push([x, y, half]);
    rimmedText(context, text, x, y, inks.ink, inks.card);
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {CanvasRenderingContext2D} front Where the labels go.
 * @param {FrameData} frameData
 */
export function drawAxes(context, front, frameData) {
  const { view, ground, window, names, inks } = frameData;
  const { camera } = view;
  const near = [camera.position.x, camera.position.y].map((side) => (side < 0 ? -1 : 1));
  const [nx, ny] = near;
  /** @type {(height: number) => number[][]} */
  const farWalls = (height) => [
    [nx, -ny, height],
    [-nx, -ny, height],
    [-nx, ny, height],
  ];
  const write = labeler(front, frameData);

  trace(context, [...farWalls(0), [nx, ny, 0]].map(view.pixel));
  context.closePath();
  context.fillStyle = inks.card;
  context.globalAlpha = 0.6;
  context.fill();
  context.strokeStyle = inks.muted;
  context.lineWidth = 1;
  context.globalAlpha = 0.45;
  context.stroke();

  /** @param {number[][]} points */
  function rule(...points) {
    context.globalAlpha = 0.16;
    trace(context, points.map(view.pixel));
    context.stroke();
    context.globalAlpha = 1;
  }

  const [left, back, right] = farWalls(0).sort((a, b) => view.pixel(a)[0] - view.pixel(b)[0]);
  for (const [x, y] of [left, back, right]) rule([x, y, 0], [x, y, 1]);
  setFont(front, "11px");
  for (const { text, height } of ground.ticks) {
    rule(...farWalls(height));
    write(text, view.pixel([left[0], left[1], height]), [-1, 0], 7);
  }

  for (const [axis, middle] of window.center.entries()) {
    /** @type {(along: number, out: number) => number[]} */
    const onFloor = (along, out) => (axis ? [out * nx, along, 0] : [along, out * ny, 0]);
    const [from, to] = [-1, 1].map((end) => view.pixel(onFloor(end, 1)));
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const edge = view.pixel(onFloor(0, 1));
    const beyond = view.pixel(onFloor(0, 2));
    const outward = Math.sign(dx * (beyond[1] - edge[1]) - dy * (beyond[0] - edge[0]));
    const away = [-dy, dx].map((part) => (outward * part) / Math.hypot(dx, dy));

    setFont(front, "11px");
    const ticks = roundTicks(middle - window.halfWidth, middle + window.halfWidth, 6);
    for (const { value, text } of ticks) {
      const along = (value - middle) / window.halfWidth;
      rule(onFloor(along, -1), onFloor(along, 1));
      write(text, view.pixel(onFloor(along, 1)), away, 5);
    }
    const widest = Math.max(...ticks.map(({ text }) => front.measureText(text).width));
    setFont(front, "italic 600 13px");
    write(names[axis], edge, away, 21 + Math.abs(away[0]) * (widest - 4));
  }
}
