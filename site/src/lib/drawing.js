/** Strokes and marks that the pictures share. Everything here is in pixels. */

import { inks } from "./appearance.js";
import { clamp } from "./numbers.js";

/**
 * Begin a path through the points of each line. A point with a NaN lifts the pen.
 * @param {CanvasRenderingContext2D} context
 * @param {number[][][]} lines
 */
export function trace(context, ...lines) {
  context.beginPath();
  for (const line of lines) {
    let isDown = false;
    for (const [x, y] of line) {
      const exists = !Number.isNaN(x) && !Number.isNaN(y);
      if (exists) context[isDown ? "lineTo" : "moveTo"](x, y);
      isDown = exists;
    }
  }
}

/**
 * Stroke the current path.
 * @param {CanvasRenderingContext2D} context
 * @param {string} strokeStyle
 * @param {number} lineWidth
 * @param {number[]} [dash]
 */
export function stroke(context, strokeStyle, lineWidth, dash = []) {
  Object.assign(context, { strokeStyle, lineWidth });
  context.setLineDash(dash);
  context.stroke();
  context.setLineDash([]);
}

/** @type {(context: CanvasRenderingContext2D, points: number[][], color: string, width: number, dash?: number[]) => void} */
export function drawLine(context, points, color, width, dash) {
  trace(context, points);
  stroke(context, color, width, dash);
}

/** @type {(x: number, y: number, reach?: number) => number[][][]} The two lines of an ×. */
export const cross = (x, y, reach = 4) =>
  [-reach, reach].map((rise) => [-1, 1].map((side) => [x + side * reach, y + side * rise]));

/** @type {(flat: ArrayLike<number>) => number[][]} The points in a list of x and y in turn. */
export const pairs = (flat) =>
  Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @type {(context: CanvasRenderingContext2D, x: number, y: number, radius: number, fill: string, rim?: string) => void} */
export function disc(context, x, y, radius, fill, rim) {
  circle(context, x, y, radius);
  context.fillStyle = fill;
  context.fill();
  if (!rim) return;
  context.strokeStyle = rim;
  context.stroke();
}

/**
 * Set the page's typeface at a size and weight, such as "600 12px", and how text is aligned.
 * @type {(context: CanvasRenderingContext2D, style: string, align?: CanvasTextAlign, baseline?: CanvasTextBaseline) => void}
 */
export function setFont(context, style, textAlign = "center", textBaseline = "middle") {
  Object.assign(context, { font: `${style} ${inks.value.font}`, textAlign, textBaseline });
}

/**
 * Write the number of a ball or a trial in the middle of its disc.
 * @type {(context: CanvasRenderingContext2D, number: number | string, x: number, y: number, color: string, size?: number) => void}
 */
export function writeNumber(context, number, x, y, color, size = 10) {
  setFont(context, `700 ${size}px`);
  context.fillStyle = color;
  context.fillText(`${number}`, x, y + 0.5);
}

/**
 * Write text with an outline, so that it can be read on any background.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} color
 * @param {string} rim
 */
export function rimmedText(context, text, x, y, color, rim) {
  context.save();
  context.lineWidth = 3;
  context.strokeStyle = rim;
  context.globalAlpha = 0.55;
  context.strokeText(text, x, y);
  context.restore();
  context.fillStyle = color;
  context.fillText(text, x, y);
}

/** @type {(point: number[], from: number[], to: number[]) => number} */
export function distanceToSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const share = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return Math.sqrt((x0 + share * dx - x) ** 2 + (y0 + share * dy - y) ** 2);
}
