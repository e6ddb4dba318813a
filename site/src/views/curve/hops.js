/**
 * The paths on a curve. A straight chord would be hidden by the graph, so each step is drawn as
 * an arc, called a hop.
 */

import { cross, disc, trace } from "../../lib/drawing.js";
import { clipped } from "../map/frame.js";
import { DOTTED_STEPS, diamond } from "../map/trails.js";

/**
 * @import { Frame } from "../map/frame.js"
 * @import { Stroke } from "../map/trails.js"
 */

/** An arc bulges by this share of its length, up to this share of the picture. */
const [BULGE, MOST_BULGE] = [0.22, 0.07];
/** Canvases mishandle huge numbers, and a hop this many pixels long looks straight anyway. */
const LONGEST_ARC = 20_000;
const SHORTEST_WITH_ARROW = 44;

/**
 * An iterate in pixels. Its height is not finite where f has no value.
 * @param {Frame} frame
 * @param {Float64Array} path x and f of each iterate in turn.
 * @param {number} k
 */
export function iterateOf(frame, path, k) {
  return [frame.x(path[2 * k]), frame.y(path[2 * k + 1])];
}

/**
 * The first share of a hop, as the start, control point and end of a quadratic Bézier curve.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} size
 */
export function hop([x0, y0], [x1, y1], size, share = 1) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const lift = 2 * Math.min(BULGE, (MOST_BULGE * size) / Math.hypot(dx, dy)) * Math.sign(dx);
  const [cx, cy] = [dx / 2 + lift * dy, dy / 2 - lift * dx];
  const [bent, straight] = [2 * share * (1 - share), share * share];
  return [
    [x0, y0],
    [x0 + share * cx, y0 + share * cy],
    [x0 + bent * cx + straight * dx, y0 + bent * cy + straight * dy],
  ];
}

/**
 * The pixel of a ball at a fractional step.
 * @param {Frame} frame
 * @param {Float64Array} path
 * @param {number} at
 */
export function inFlight(frame, path, at) {
  const k = Math.floor(at);
  const from = iterateOf(frame, path, k);
  return at === k ? from : hop(from, iterateOf(frame, path, k + 1), frame.size, at - k)[2];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} arc
 * @param {number} size
 * @returns {number} About how many pixels that took.
 */
export function strokeHop(context, [[x0, y0], [cx, cy], [x1, y1]], size) {
  const length = Math.hypot(x1 - x0, y1 - y0);
  context.beginPath();
  if (Math.max(length, Math.abs(x0), Math.abs(y0)) < LONGEST_ARC) {
    context.moveTo(x0, y0);
    context.quadraticCurveTo(cx, cy, x1, y1);
  } else {
    const ends = clipped(x0, y0, x1, y1, size);
    if (!ends) return 0;
    context.moveTo(ends[0], ends[1]);
    context.lineTo(ends[2], ends[3]);
  }
  context.stroke();
  return 60 + Math.min(length, 2 * size);
}

/**
 * Draw an arrowhead halfway along a hop.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {number[]} from
 * @param {number[]} to
 */
function arrowhead(context, frame, from, to) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const [x, y] = hop(from, to, frame.size, 0.5)[2];
  if (Math.hypot(dx, dy) < SHORTEST_WITH_ARROW || !frame.shows(x, y)) return;
  context.beginPath();
  for (const turn of [0, 2.3, -2.3]) {
    const angle = Math.atan2(dy, dx) + turn;
    context.lineTo(x + 5 * Math.cos(angle), y + 5 * Math.sin(angle));
  }
  context.fill();
}

/**
 * Draw a step to where f is undefined: a level, dashed arc that ends in a cross.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {number[]} from
 * @param {number} x
 */
function drawUndefinedStep(context, frame, from, x) {
  const y = from[1];
  context.save();
  context.setLineDash([3, 4]);
  strokeHop(context, hop(from, [x, y], frame.size), frame.size);
  context.restore();
  if (!frame.shows(x, y)) return;
  trace(context, ...cross(x, y, 5));
  context.stroke();
}

/**
 * Draw the steps after `from`, up to the trail's end or until the budget of pixels is spent.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Stroke} stroke
 */
export function drawHops(context, frame, stroke, from = stroke.from, budget = Infinity) {
  const { path, shifted, color, width, upTo, plain } = stroke;
  Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: width });
  let [k, spent, last] = [from, 0, iterateOf(frame, path, from)];
  while (k < upTo && spent < budget) {
    k += 1;
    const next = iterateOf(frame, path, k);
    // An iterate within a fraction of a pixel of the last one drawn would add nothing.
    if (Math.hypot(next[0] - last[0], next[1] - last[1]) < 0.3 && k < upTo) continue;
    if (!Number.isFinite(next[1])) drawUndefinedStep(context, frame, last, next[0]);
    else spent += strokeHop(context, hop(last, next, frame.size), frame.size);
    const isMarked = !plain && k <= DOTTED_STEPS;
    if (isMarked) arrowhead(context, frame, last, next);
    if (isMarked && frame.shows(next[0], next[1])) {
      disc(context, next[0], next[1], frame.size > 450 ? 3 : 2.5, color);
    }
    if (shifted[k] && !plain) diamond(context, frame, last[0], last[1]);
    last = next;
  }
  return { reached: k, spent };
}
