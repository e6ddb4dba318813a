/** The upper chart: the error along each direction, against the step. */

import { disc } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { drawAxes, drawGrid } from "../plot.js";
import { strokeTheory, write } from "./layout.js";

/** @import { Layout } from "./layout.js" */

/**
 * Trace one direction's column of a table, as far as it lies within the chart.
 * @param {CanvasRenderingContext2D} context
 * @param {Layout} layout
 * @param {Float64Array} table
 * @param {number} direction
 * @param {number} lastRow
 */
function traceColumn(context, layout, table, direction, lastRow) {
  const { curvatures, steps, limits } = layout.modes;
  context.beginPath();
  let isJoined = false;
  for (let row = 1; row <= Math.min(lastRow, steps.length - 1); row += 1) {
    const [from, to] = [row - 1, row].map((at) => table[at * curvatures.length + direction]);
    if (Math.max(from, to) < limits[0] || Math.min(from, to) > limits[1]) {
      isJoined = false;
      continue;
    }
    /** @type {(power: number, end: number) => [number, number]} */
    const inside = (power, end) => {
      const kept = clamp(power, ...limits);
      const share = kept === power ? end : (kept - from) / (to - from);
      const step = steps[row - 1] + share * (steps[row] - steps[row - 1]);
      return [layout.errorChart.x(step), layout.errorChart.y(kept)];
    };
    if (!isJoined) context.moveTo(...inside(from, 0));
    context.lineTo(...inside(to, 1));
    isJoined = to >= limits[0] && to <= limits[1];
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Layout} layout
 * @param {number} lastRow
 */
export function drawErrors(context, layout, lastRow) {
  const { modes, colors, bold } = layout;
  /** @type {(directions: number[], lineWidth: number, globalAlpha: number) => void} */
  const stroke = (directions, lineWidth, globalAlpha) => {
    Object.assign(context, { lineWidth, globalAlpha, lineJoin: "bevel" });
    for (const direction of directions.toReversed()) {
      traceColumn(context, layout, modes.peaks ?? modes.errors, direction, lastRow);
      context.strokeStyle = colors[direction];
      context.stroke();
    }
  };
  stroke([...colors.keys()], 0.9, Math.min(0.6, 3.8 / Math.sqrt(colors.length)));
  stroke(bold, 2, 1);
}

/**
 * The axes, theory's lines, and a dot for each direction at the timeline's step.
 * @param {CanvasRenderingContext2D} context
 * @param {Layout} layout
 * @param {number} row
 */
export function drawErrorsFrame(context, layout, row) {
  const { modes, colors, bold, inks, left, errorChart } = layout;
  const [low, high] = modes.limits;
  write(context, layout, "Error in each direction", [14, 25], "left", true);
  context.globalAlpha = 0.6;
  drawGrid(context, errorChart, inks);
  context.globalAlpha = 1;
  drawAxes(context, errorChart, inks);
  write(context, layout, "step", [left - 14, errorChart.bottom + 14], "right");

  if (modes.envelopes) {
    for (const direction of bold) {
      traceColumn(context, layout, modes.envelopes, direction, Infinity);
      strokeTheory(context, layout);
    }
  }

  context.lineWidth = 1.2;
  for (const direction of bold.toReversed()) {
    const power = (modes.peaks ?? modes.errors)[row * colors.length + direction];
    if (!(power >= low && power <= high)) continue;
    const [x, y] = [errorChart.x(modes.steps[row]), errorChart.y(power)];
    disc(context, x, y, 4.5, colors[direction], inks.card);
  }
}
