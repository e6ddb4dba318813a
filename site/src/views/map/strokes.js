/**
 * Styles the trails so that a race can be read. The selected one is in front. A trail that is long
 * enough to be a scribble goes on as a faint haze, with only its latest steps drawn in full.
 */

import { effect } from "@preact/signals";
import { ballColor, inks } from "../../lib/appearance.js";
import { step } from "../../state/playback.js";
import { shownRunners } from "../../state/views.js";
import { drawTrail, TRAIL_WIDTH, trailPainter } from "./trails.js";

/**
 * @import { ReadonlySignal } from "@preact/signals"
 * @import { Size } from "../../lib/canvas.js"
 * @import { Runner } from "../../state/runs.js"
 * @import { Frame } from "./frame.js"
 * @import { Stroke } from "./trails.js"
 *
 * @typedef {object} Trail A ball's path in the picture's coordinates, up to the timeline's step.
 * @property {number} number
 * @property {Float64Array} path
 * @property {Uint8Array} shifted
 * @property {number} upTo
 * @property {boolean} selected
 */

/** The opacity of all that is not in front. */
export const RECEDED = 0.85;
/** A trail becomes a scribble once it is this many times as long as the picture is wide. */
export const CLEAR_LENGTH = 5;
/** A scribble's latest steps are drawn in full, to show where the ball is now. */
export const RECENT_STEPS = 12;

/**
 * The trails to draw, the selected one last.
 * @param {(runner: Runner) => Float64Array | undefined} pathOf
 * @returns {Trail[]}
 */
export function shownTrails(pathOf) {
  return shownRunners.value.flatMap((runner, index, all) => {
    const [{ number }, run, path] = [runner.ball, runner.run, pathOf(runner)];
    if (!run || !path) return [];
    const upTo = Math.min(step.value, run.steps, path.length / 2 - 1);
    const selected = index === all.length - 1;
    return [{ number, path, shifted: run.shifted, upTo, selected }];
  });
}

/** @type {WeakMap<Float64Array, { frame: Frame, steps: number }>} */
const clearParts = new WeakMap();

/**
 * The step at which a path turns into a scribble, or Infinity.
 * @param {Float64Array} path
 * @param {Frame} frame
 */
function clearSteps(path, frame) {
  const known = clearParts.get(path);
  if (known?.frame === frame) return known.steps;
  let [k, left] = [0, CLEAR_LENGTH * frame.size];
  let [x0, y0] = [frame.x(path[0]), frame.y(path[1])];
  while (left > 0 && 2 * k + 2 < path.length) {
    k += 1;
    const [x, y] = [frame.x(path[2 * k]), frame.y(path[2 * k + 1])];
    // A few long leaps are no scribble.
    if (frame.shows(x, y)) left -= Math.min(Math.hypot(x - x0, y - y0), frame.size / 12) || 0;
    [x0, y0] = [x, y];
  }
  const steps = left > 0 ? Infinity : k;
  clearParts.set(path, { frame, steps });
  return steps;
}

/**
 * Sort trails into three layers, each from the back to the front.
 * @param {Trail[]} trails
 * @param {Frame} frame
 */
function strokesOf(trails, frame) {
  /** @type {Record<"receded" | "front" | "recent", Stroke[]>} */
  const { receded, front, recent } = { receded: [], front: [], recent: [] };
  const rim = { color: inks.value.card, width: TRAIL_WIDTH + 1.8, behind: true, plain: true };
  // The selected ball's haze shares a canvas with the others, and stays on top of them.
  const frontIsHazy = trails.some(
    ({ path, selected }) => selected && clearSteps(path, frame) < Infinity,
  );
  for (const { number, path, shifted, upTo, selected } of trails) {
    const clear = Math.min(clearSteps(path, frame), upTo);
    const color = ballColor(number);
    const line = { path, shifted, color, from: 0, upTo: clear, width: TRAIL_WIDTH, opacity: 1 };
    const behind = !selected && frontIsHazy;
    const haze = { ...line, from: clearSteps(path, frame), upTo, behind, width: 0.8 };
    if (!selected) receded.push({ ...line, behind, width: 1.5 });
    else if (trails.length > 1 && haze.from === Infinity)
      front.push({ ...line, ...rim }, { ...line, width: 2 });
    else front.push(line);
    if (haze.from === Infinity) continue;
    receded.push({ ...haze, opacity: selected ? 0.32 : 0.12 });
    if (upTo === clear) continue;
    const tail = { ...line, from: Math.max(clear, upTo - RECENT_STEPS), upTo, plain: true };
    recent.push(...(selected ? [{ ...tail, ...rim }, tail] : [{ ...tail, width: 1 }]));
  }
  return { receded, front, recent };
}

/**
 * Keep the two canvases of the trails painted.
 * @param {Record<"receded" | "front", HTMLCanvasElement>} canvases
 * @param {ReadonlySignal<Size>} size
 * @param {ReadonlySignal<Frame>} frame
 * @param {() => Trail[]} trails
 */
export function mountTrails(canvases, size, frame, trails, draw = drawTrail) {
  // The opacity of a whole canvas does not build up where lines cross.
  canvases.receded.style.opacity = `${RECEDED}`;
  const paintFront = trailPainter(canvases.front, draw);
  const paintReceded = trailPainter(canvases.receded, draw);
  effect(() => {
    const { receded, front } = strokesOf(trails(), frame.value);
    paintFront(size.value, frame.value, front);
    paintReceded(size.value, frame.value, receded);
  });
}

/**
 * Draw the latest steps of the trails that have become scribbles.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Trail[]} trails
 */
export function drawRecent(context, frame, trails, draw = drawTrail) {
  for (const stroke of strokesOf(trails, frame).recent) draw(context, frame, stroke);
}

/**
 * Draw what `mountTrails` does, at once and onto one canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Trail[]} trails
 */
export function drawTrails(context, frame, trails, draw = drawTrail, opacity = 1) {
  const { receded, front } = strokesOf(trails, frame);
  for (const stroke of [...receded, ...front]) {
    context.globalAlpha = opacity * stroke.opacity * (receded.includes(stroke) ? RECEDED : 1);
    draw(context, frame, stroke);
  }
  context.globalAlpha = 1;
}
