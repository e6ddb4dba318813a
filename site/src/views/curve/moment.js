/**
 * What the curve shows at the timeline's step: the balls, and f's Taylor models at the selected one.
 */

import { ballColor, reducedMotion } from "../../lib/appearance.js";
import { drawLine, pairs } from "../../lib/drawing.js";
import { geometry } from "../../state/closeup.js";
import { cursor, step } from "../../state/playback.js";
import { selectedRunner } from "../../state/runs.js";
import { landscapeInfo, startOf } from "../../state/scene.js";
import { shownRunners, viewport } from "../../state/views.js";
import { drawGeometry } from "../geometry/geometry.js";
import { drawBalls } from "../map/balls.js";
import { clipped, windowArguments } from "../map/frame.js";
import { badgeOf } from "../map/moment.js";
import { drawRecent, RECEDED, shownTrails } from "../map/strokes.js";
import { TRAIL_WIDTH } from "../map/trails.js";
import { drawHops, hop, iterateOf, strokeHop } from "./hops.js";

/**
 * @import { TaylorModels } from "../../types.js"
 * @import { Runner } from "../../state/runs.js"
 * @import { Frame } from "../map/frame.js"
 * @import { Inks } from "../../lib/appearance.js"
 */

export function trails() {
  return shownTrails(({ run }) => run?.curve?.points);
}

/**
 * The last iterate up to the timeline's step at which f has a value, or −1.
 * @param {Runner} runner
 */
function lastStep({ run }) {
  if (!run?.curve) return -1;
  const k = Math.min(step.value, run.steps);
  return Number.isFinite(run.curve.points[2 * k + 1]) ? k : k - 1;
}

/**
 * @param {Frame} frame
 * @param {Runner} runner
 */
export function startPixel(frame, runner) {
  const start = startOf(runner.ball);
  const points = runner.run?.curve?.points;
  const isKnown = points?.[0] === start[0] && Number.isFinite(points[1]);
  return isKnown ? iterateOf(frame, points, 0) : frame.pixelOf(start);
}

/**
 * The part of its present hop that a ball has flown.
 * @param {Frame} frame
 * @param {Runner} runner
 */
function flight(frame, runner) {
  const [k, points] = [lastStep(runner), runner.run?.curve?.points];
  const isOff = points && k >= 0 && cursor.value > 0;
  const from = isOff ? iterateOf(frame, points, k) : startPixel(frame, runner);
  const to = isOff && !reducedMotion.value ? iterateOf(frame, points, k + 1) : from;
  const flies = to !== from && to.every(Number.isFinite);
  return flies ? hop(from, to, frame.size, cursor.value - k) : [from, from, from];
}

/** Whether the step's geometry has the parabola that the method really used. */
export function showsOwnModel() {
  return Boolean(geometry.value?.shapes.some(({ role }) => role === "model"));
}

/** The arguments that ask for f's Taylor models at the selected ball, or null. */
export function modelsArgs() {
  const [k, curve] = [lastStep(selectedRunner.value), selectedRunner.value.run?.curve];
  if (!curve || k < 0) return null;
  return {
    landscape: landscapeInfo.value.spec,
    ...windowArguments(viewport.value),
    at: curve.points[2 * k],
    to: curve.points[2 * k + 2] ?? null,
    curved: curve.usesCurvature && !showsOwnModel(),
  };
}

/**
 * Draw the tangent, the parabola, and the vertical line from the parabola to the next iterate.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {TaylorModels} models
 * @param {Inks} inks
 */
function drawModels(context, frame, { tangent, parabola, plumb }, inks) {
  const pixelsOf = (/** @type {Float64Array} */ line) =>
    pairs(line).map(([x, height]) => [frame.x(x), frame.y(height)]);
  const [[x, y], [x1, y1]] = pixelsOf(tangent);
  if (!frame.shows(x, y)) return;
  const angle = Math.atan2(y1 - y, x1 - x);
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)].map((part) => 0.2 * frame.size * part);
  drawLine(context, pairs([x - dx, y - dy, x + dx, y + dy]), inks.muted, 1.4);

  /** @type {(line: Float64Array, dash: number[]) => void} */
  const strokeInSight = (line, dash) => {
    const pixels = pixelsOf(line);
    const pieces = pixels.slice(1).flatMap(([x1, y1], i) => {
      return clipped(pixels[i][0], pixels[i][1], x1, y1, frame.size) ?? [Number.NaN, Number.NaN];
    });
    drawLine(context, pairs(pieces), ballColor(selectedRunner.value.ball.number), 1.4, dash);
  };
  strokeInSight(parabola, [6, 5]);
  strokeInSight(plumb, [1, 4]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {TaylorModels | null} models
 * @param {Inks} inks
 */
export function drawMoment(context, frame, models, inks) {
  if (models) drawModels(context, frame, models, inks);
  drawRecent(context, frame, trails(), drawHops);
  const markers = shownRunners.value.map((runner) => {
    const [arc, badge] = [flight(frame, runner), badgeOf(runner.ball)];
    Object.assign(context, { strokeStyle: badge.color, lineWidth: TRAIL_WIDTH });
    context.globalAlpha = badge.selected ? 1 : RECEDED;
    strokeHop(context, arc, frame.size);
    context.globalAlpha = 1;
    return { start: startPixel(frame, runner), last: arc[2], at: arc[2], ...badge };
  });
  drawGeometry(context, frame, markers, inks);
  drawBalls(context, frame, markers, inks);
}
