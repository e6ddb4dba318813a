/** The paths: real iterates joined by straight lines. */

import { blank } from "../../lib/canvas.js";
import { disc, pairs, trace } from "../../lib/drawing.js";
import { clipped } from "./frame.js";

/**
 * @import { Size } from "../../lib/canvas.js"
 * @import { Frame } from "./frame.js"
 *
 * @typedef {object} Stroke Some steps of a path, in one style.
 * @property {Float64Array} path
 * @property {Uint8Array} shifted
 * @property {number} from
 * @property {number} upTo
 * @property {string} color
 * @property {number} width
 * @property {number} opacity
 * @property {boolean} [behind] Whether it goes under what its canvas already holds.
 * @property {boolean} [plain] Whether it leaves out the marks on the iterates.
 */

export const DOTTED_STEPS = 60;
const MOST_MARKED_STEPS = 500;
export const TRAIL_WIDTH = 1.6;

/** So many pixels of line fit in a frame with time to spare, even without a graphics card. */
const PIXELS_PER_FRAME = 100_000;
/** A line of at most one device pixel's width is painted without an outline, and far sooner. */
const HAIRLINE_COST = 0.25;
const SEGMENTS_PER_STROKE = 64;
const STYLE_KEYS = /** @type {const} */ (["path", "from", "color", "width", "opacity"]);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {number} x
 * @param {number} y
 */
export function diamond(context, frame, x, y) {
  if (!frame.shows(x, y)) return;
  trace(context, pairs([x - 9, y, x, y - 9, x + 9, y, x, y + 9]));
  context.closePath();
  context.stroke();
}

/**
 * Draw the steps after `from`, up to the trail's end or until the budget of pixels is spent.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Stroke} stroke
 * @returns {{ reached: number, spent: number }} The last step drawn, and the pixels that took.
 */
export function drawTrail(context, frame, stroke, from = stroke.from, budget = Infinity) {
  const { path, shifted, color, width, upTo, plain } = stroke;
  context.strokeStyle = color;
  context.fillStyle = color;
  context.lineWidth = width;
  // Round joins cost far more, and at this width look the same.
  Object.assign(context, { lineJoin: "bevel", lineCap: "butt" });
  const weight = width * context.getTransform().a <= 1 ? HAIRLINE_COST : 1;
  let [k, spent, segments] = [from, 0, 0];
  /** @type {number[] | null} The last segment of the open path. */
  let last = null;
  let [x0, y0] = [frame.x(path[2 * k]), frame.y(path[2 * k + 1])];
  context.beginPath();
  while (k < upTo && spent < budget) {
    k += 1;
    const [x, y] = [frame.x(path[2 * k]), frame.y(path[2 * k + 1])];
    // An iterate within a fraction of a pixel of the last one drawn would add nothing.
    if (Math.abs(x - x0) + Math.abs(y - y0) < 0.3 && k < upTo) continue;
    const ends = clipped(x0, y0, x, y, frame.size);
    [x0, y0] = [x, y];
    if (!ends) continue;
    if (last?.[2] !== ends[0] || last[3] !== ends[1]) context.moveTo(ends[0], ends[1]);
    last = ends;
    context.lineTo(ends[2], ends[3]);
    spent += weight * (10 + Math.abs(ends[2] - ends[0]) + Math.abs(ends[3] - ends[1]));
    segments += 1;
    // One path that crosses itself thousands of times is far slower than many short ones.
    if (segments % SEGMENTS_PER_STROKE === 0) {
      context.stroke();
      context.beginPath();
      last = null;
    }
  }
  context.stroke();
  Object.assign(context, { lineJoin: "round", lineCap: "round" });
  if (plain) return { reached: k, spent };

  for (let dot = from + 1; dot <= Math.min(k, DOTTED_STEPS); dot += 1) {
    const [x, y] = [frame.x(path[2 * dot]), frame.y(path[2 * dot + 1])];
    if (frame.shows(x, y)) disc(context, x, y, frame.size > 450 ? 2.4 : 1.9, color);
  }
  const marked = shifted.subarray(0, Math.min(k, MOST_MARKED_STEPS) + 1);
  for (let to = marked.indexOf(1, from + 1); to > 0; to = marked.indexOf(1, to + 1)) {
    diamond(context, frame, frame.x(path[2 * to - 2]), frame.y(path[2 * to - 1]));
  }
  return { reached: k, spent };
}

/**
 * Make a painter that adds to what it has drawn while a run plays, and spreads a very long redraw
 * over several frames.
 * @param {HTMLCanvasElement} canvas
 */
export function trailPainter(canvas, draw = drawTrail) {
  /** @typedef {{ size: Size, frame: Frame, trails: Stroke[] }} Picture */
  /** @type {Picture} */
  let wanted;
  /** @type {Picture & { context: CanvasRenderingContext2D } | undefined} */
  let shown;
  /** @type {number[]} */
  let drawn = [];
  let nextFrame = 0;

  function paint() {
    cancelAnimationFrame(nextFrame);
    const { size, frame, trails } = wanted;
    const old = shown;
    const continues =
      old?.frame === frame &&
      old.size === size &&
      old.trails.length === trails.length &&
      old.trails.every(
        (stroke, i) =>
          STYLE_KEYS.every((key) => stroke[key] === trails[i][key]) &&
          drawn[i] <= Math.max(stroke.from, trails[i].upTo),
      );
    if (!continues) drawn = trails.map(({ from }) => from);
    const context = continues ? old.context : blank(canvas, size);
    shown = { ...wanted, context };

    // Every trail gets a share of the frame. What some do not need goes round to the others again.
    const unfinished = () => [...trails.keys()].filter((i) => drawn[i] < trails[i].upTo);
    let budget = PIXELS_PER_FRAME;
    for (let due = unfinished(); due.length > 0 && budget > 0; due = unfinished()) {
      const share = budget / due.length;
      for (const i of due) {
        context.globalAlpha = trails[i].opacity;
        context.globalCompositeOperation = trails[i].behind ? "destination-over" : "source-over";
        const { reached, spent } = draw(context, frame, trails[i], drawn[i], share);
        drawn[i] = reached;
        budget -= spent;
      }
    }
    const behind = unfinished().length > 0;
    nextFrame = behind ? requestAnimationFrame(paint) : 0;
    canvas.toggleAttribute("data-painting", nextFrame > 0);
  }

  /**
   * @param {Size} size
   * @param {Frame} frame
   * @param {Stroke[]} trails
   */
  return (size, frame, trails) => {
    wanted = { size, frame, trails };
    // A pan cannot wait, or the trails would lag behind the background.
    if (shown?.frame !== frame) paint();
    else nextFrame ||= requestAnimationFrame(paint);
  };
}
