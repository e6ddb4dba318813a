/** Critical points, balls and the caption, drawn over the surface so that a hill only dims them. */

import { ballColor } from "../../lib/appearance.js";
import {
  circle,
  cross,
  rimmedText,
  setFont,
  stroke,
  trace,
  writeNumber,
} from "../../lib/drawing.js";
import { drawCaption } from "../map/background.js";
import { drawName } from "../map/balls.js";
import { ballAt } from "../map/picking.js";
import { RECEDED } from "../map/strokes.js";
import { DOTTED_STEPS } from "../map/trails.js";
import { isHidden } from "./hiding.js";
import { OPACITY_WHEN_HIDDEN, TRAIL_WIDTH } from "./trails.js";

/** @import { FrameData } from "./surface.jsx" */

/**
 * @param {number} sign −1 where f is maximized, and the surface is that of −f.
 * @param {boolean} logarithmic
 */
export function captionFor(sign, logarithmic) {
  if (!logarithmic) return sign > 0 ? "height: f, true scale" : "height: f, upside down";
  return `height: f ${sign > 0 ? "above the lowest" : "below the highest"} point, log scale`;
}

/** @type {(points: Float32Array, index: number) => Float32Array} */
const pointOf = (points, index) => points.subarray(3 * index, 3 * index + 3);

/** @type {(point: ArrayLike<number>) => boolean} */
const isInside = (point) => Math.abs(point[0]) <= 1 && Math.abs(point[1]) <= 1;

/** @type {(frameData: Pick<FrameData, "ground" | "view">, point: ArrayLike<number>) => number} */
const opacityAt = ({ ground, view }, point) =>
  isHidden(ground, view, point) ? OPACITY_WHEN_HIDDEN : 1;

/**
 * Find a ball at a fractional step, on the straight line from one iterate to the next.
 * @param {Float32Array} points
 * @param {number} cursor
 */
function whereAt(points, cursor) {
  const k = Math.min(Math.floor(cursor), points.length / 3 - 1);
  const [last, next] = [pointOf(points, k), pointOf(points, k + 1)];
  const moving = Number.isFinite(next[0]);
  const at = moving ? last.map((value, axis) => value + (cursor - k) * (next[axis] - value)) : last;
  return { k, last, at };
}

/**
 * The number of the ball whose trail is under a pointer.
 * @param {FrameData} frameData
 * @param {PointerEvent} event
 */
export function ballUnder({ trails, step, view }, { offsetX, offsetY, pointerType }) {
  const drawn = trails.map((trail) => ({
    ...trail,
    upTo: Math.min(step, trail.points.length / 3 - 1),
  }));
  return ballAt(drawn, [offsetX, offsetY], pointerType, ({ points }, k) =>
    view.pixel(pointOf(points, k)),
  );
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {FrameData} frameData
 */
function drawCriticalPoints(context, { view, ground, sign, inks }) {
  /**
   * The surface behind a mark may be any color, so each stroke has a rim.
   * @param {ArrayLike<number>} at
   */
  function strokeRimmed(at) {
    const opacity = opacityAt({ ground, view }, at);
    context.globalAlpha = 0.6 * opacity;
    stroke(context, inks.card, 3.5);
    context.globalAlpha = opacity;
    stroke(context, inks.ink, 1.3);
    context.globalAlpha = 1;
  }

  const onlyOne = ground.lowest.filter(Boolean).length === 1;
  for (const [index, lowest] of ground.lowest.entries()) {
    const at = pointOf(ground.minima, index);
    if (!isInside(at)) continue;
    const [x, y] = view.pixel(at);
    context.beginPath();
    context.ellipse(x, y, lowest ? 13 : 3.5, lowest ? 7 : 2, 0, 0, 2 * Math.PI);
    strokeRimmed(at);
    if (!lowest) continue;
    circle(context, x, y, 0.9);
    strokeRimmed(at);
    const name = sign > 0 ? "minimum" : "maximum";
    if (onlyOne) rimmedText(context, name, x + 16, y + 9, inks.ink, inks.card);
  }
  for (let index = 0; index < ground.saddles.length / 3; index += 1) {
    const at = pointOf(ground.saddles, index);
    if (!isInside(at)) continue;
    trace(context, ...cross(...view.pixel(at)));
    strokeRimmed(at);
  }
}

/**
 * The start, a dot on each early step, and the part of a step that is under way.
 * @param {CanvasRenderingContext2D} context
 * @param {FrameData} frameData
 */
function drawSteps(context, { view, ground, trails, cursor, inks }) {
  context.lineWidth = TRAIL_WIDTH;
  for (const { number, points, selected } of trails) {
    const strength = selected ? 1 : RECEDED;
    context.globalAlpha = strength;
    const { k, last, at } = whereAt(points, cursor);
    context.fillStyle = context.strokeStyle = ballColor(number);
    trace(context, [last, at].filter(isInside).map(view.pixel));
    context.stroke();
    for (let dot = Math.min(k, DOTTED_STEPS); dot >= 0; dot -= 1) {
      if (!isInside(pointOf(points, dot))) continue;
      context.globalAlpha = strength * opacityAt({ ground, view }, pointOf(points, dot));
      circle(context, ...view.pixel(pointOf(points, dot)), dot ? 1 + view.size / 700 : 4.5);
      if (!dot) [context.fillStyle, context.strokeStyle] = [inks.card, inks.ink];
      context.fill();
      if (!dot) context.stroke();
    }
    context.globalAlpha = 1;
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {FrameData} frameData
 * @returns {number[]} The numbers of the balls that are not in the picture.
 */
function drawBalls(context, { view, trails, cursor, badges, inks }) {
  const balls = trails.map(({ number, points }) => ({
    number,
    ...whereAt(points, cursor),
    ...badges[number],
  }));
  const inside = balls.filter(({ at }) => isInside(at));
  const [front, pixels] = [inside.at(-1), inside.map(({ at }) => view.pixel(at))];
  if (front?.name) drawName(context, pixels, front, view.size, inks);

  for (const { number, at, label = "" } of inside) {
    const [x, y] = view.pixel(at);
    const gloss = context.createRadialGradient(x - 3, y - 3.5, 0, x - 1, y - 1, 10);
    gloss.addColorStop(0, "rgb(255 255 255 / 50%)");
    gloss.addColorStop(0.45, "rgb(128 128 128 / 0%)");
    gloss.addColorStop(1, "rgb(0 0 0 / 30%)");
    circle(context, x, y, 8);
    for (const paint of [ballColor(number), gloss]) {
      context.fillStyle = paint;
      context.fill();
    }
    stroke(context, inks.card, 1.5);
    writeNumber(context, label, x, y, inks.card);
  }
  return balls.filter(({ at }) => !isInside(at)).map(({ number }) => number);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {FrameData} frameData
 */
export function drawMarks(context, frameData) {
  const { inks, trails, sign, ground, view } = frameData;
  drawCaption(context, view.size, captionFor(sign, ground.logarithmic), inks);
  setFont(context, "12px", "left");
  drawCriticalPoints(context, frameData);
  drawSteps(context, frameData);
  const absent = drawBalls(context, frameData);

  if (!absent.length) return;
  setFont(context, "12px", "left");
  const who = trails.length > 1 ? `ball ${absent.join(", ")}` : "the ball";
  rimmedText(
    context,
    `out of the picture: ${who}`,
    12,
    frameData.view.size - 14,
    inks.ink,
    inks.card,
  );
}
