/** How each kind of shape looks in each role. Everything here is in pixels. */

import { circle, cross, disc, trace } from "../../lib/drawing.js";
import { clipped } from "../map/frame.js";

/**
 * @import { Point, StepShape } from "../../types.js"
 * @import { Inks } from "../../lib/appearance.js"
 *
 * @typedef {Omit<StepShape, "points"> & { pixels: Point[] }} Placed
 */

/** @type {Record<StepShape["role"], { width: number, dash?: number[], tinted?: boolean, fillOpacity?: number }>} */
const STYLES = {
  step: { width: 3, tinted: true },
  part: { width: 2 },
  trial: { width: 1.5 },
  refused: { width: 2, dash: [4, 5] },
  model: { width: 1.4, dash: [6, 5], fillOpacity: 0.2 },
  region: { width: 1.6, tinted: true, fillOpacity: 0.16 },
  course: { width: 1.8, dash: [8, 5] },
  guide: { width: 1.3, dash: [0.5, 4.5] },
};

/** Canvases mishandle huge numbers. */
const FARTHEST_FILLED = 1e6;

/**
 * The parts of a shape's lines that are in the picture.
 * @param {Placed} shape
 * @param {number} size
 */
export function segmentsOf({ kind, pixels }, size) {
  if (kind === "points") return [];
  const ends = kind === "polygon" ? [...pixels, pixels[0]] : pixels;
  return ends
    .slice(1)
    .map(([x, y], i) => clipped(ends[i][0], ends[i][1], x, y, size))
    .filter((segment) => segment !== null);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} segments
 */
function traceSegments(context, segments) {
  context.beginPath();
  for (const [i, [x0, y0, x1, y1]] of segments.entries()) {
    if (x0 !== segments[i - 1]?.[2] || y0 !== segments[i - 1]?.[3]) context.moveTo(x0, y0);
    context.lineTo(x1, y1);
  }
}

/**
 * Stroke a path with an outline, so that it can be seen on any background.
 * @param {CanvasRenderingContext2D} context
 * @param {() => void} path
 * @param {{ color: string, rim: string, width: number, dash?: number[], fill?: string }} pen
 */
function rimmed(context, path, { color, rim, width, dash = [], fill }) {
  // An SVG keeps one stroke for each path, so the path is traced twice.
  context.setLineDash(dash);
  path();
  Object.assign(context, { strokeStyle: rim, lineWidth: width + 2, globalAlpha: 0.55 });
  context.stroke();
  path();
  Object.assign(context, { strokeStyle: color, lineWidth: width, globalAlpha: 1 });
  if (fill) {
    context.fillStyle = fill;
    context.fill();
  }
  context.stroke();
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {StepShape["role"]} role
 * @param {Point} at
 * @param {Inks} inks
 */
function drawMark(context, role, [x, y], { ink, card }) {
  const pen = { color: ink, rim: card, width: 1.5 };
  if (role === "refused") {
    rimmed(context, () => trace(context, ...cross(x, y)), { ...pen, width: 2 });
  } else {
    const isOpen = role === "trial";
    const dot = () => circle(context, x, y, isOpen ? 4 : 2.6);
    rimmed(context, dot, { ...pen, fill: isOpen ? card : ink });
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} shaft
 * @param {number} width
 */
function traceHead(context, [x0, y0, x1, y1], width) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const length = Math.min(5 + 2 * width, Math.hypot(x1 - x0, y1 - y0) / 2);
  context.beginPath();
  context.moveTo(x1, y1);
  for (const side of [-0.38, 0.38]) {
    context.lineTo(x1 - length * Math.cos(angle + side), y1 - length * Math.sin(angle + side));
  }
  context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Placed} shape
 * @param {number} size
 * @param {string} tint The ball's color.
 * @param {Inks} inks
 */
export function drawShape(context, shape, size, tint, inks) {
  const { kind, role, pixels } = shape;
  const { width, dash, tinted, fillOpacity } = STYLES[role];
  const pen = { color: tinted ? tint : inks.ink, rim: inks.card, width };
  const shows = (/** @type {Point} */ at) => at.every((pixel) => pixel >= 0 && pixel <= size);
  if (kind === "points") {
    for (const at of pixels.filter(shows)) drawMark(context, role, at, inks);
    return;
  }
  if (
    kind === "polygon" &&
    fillOpacity &&
    pixels.flat().every((x) => Math.abs(x) < FARTHEST_FILLED)
  ) {
    trace(context, pixels);
    Object.assign(context, { fillStyle: tinted ? tint : inks.card, globalAlpha: fillOpacity });
    context.fill();
    context.globalAlpha = 1;
  }
  const segments = segmentsOf(shape, size);
  if (!segments.length) return;
  rimmed(context, () => traceSegments(context, segments), { ...pen, dash });
  if (kind !== "arrow" || !shows(pixels[1])) return;
  if (role === "refused") return drawMark(context, role, pixels[1], inks);
  const head = () => traceHead(context, segments[0], width);
  rimmed(context, head, { ...pen, width: 1, fill: pen.color });
}

/**
 * Fade the map under a magnified step, since the two are not at the same scale.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} center
 * @param {number} radius
 * @param {Inks} inks
 */
export function drawLens(context, [x, y], radius, inks) {
  Object.assign(context, { lineWidth: 1.5, globalAlpha: 0.62 });
  disc(context, x, y, radius, inks.card, inks.card);
  context.globalAlpha = 1;
}
