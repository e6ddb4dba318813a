/** Where a chart's steps and values fall on its canvas. */

import { clamp } from "../../lib/numbers.js";
import { decadeTicks, plotIn, powerTicks, roundTicks, wholeTicks } from "../plot.js";

/**
 * @typedef {object} Line
 * @property {Float64Array | number[]} values One for each step from 0 on.
 * @property {Float64Array} [cost] Where each step lies across the chart, if not at its number.
 * @property {string} color
 * @property {number} [ball] Written at the line's end, so that color is not the only cue.
 * @property {boolean} [recedes]
 * @property {boolean} [dashed] Theory is dashed.
 * @property {boolean} [broad] Wide and pale, to show around a line that it matches exactly.
 * @property {boolean} [dotted] Whether to mark each step.
 * @property {boolean} [thin] One of many, with no disc at its head.
 * @property {string} [name] Written beside the line's end, where there is room.
 * @property {number} [ringAt] A step to mark.
 *
 * @typedef {object} Chart
 * @property {string} label The vertical axis.
 * @property {Line[]} lines From the back to the front.
 * @property {boolean} [log]
 * @property {boolean} [logSteps]
 * @property {string} [unit] What the horizontal axis counts.
 *
 * @typedef {{ step: number, x: number, y: number, least: number, most: number }} Mark
 * A point of a line. Where steps crowd, it is their median, with the heights of their extremes.
 * @typedef {ReturnType<typeof plotOf>} Plot
 */

/** How far from its starting values a log axis follows a line, in decades. */
const [MOST_FALL, MOST_RISE] = [16, 10];
const HUGE = 1e100;
/** Steps crowd when this many share this many pixels. */
const [CROWD, CROWD_PIXELS] = [5, 3];
/** The axes of a run that has not begun, which must not give its ending away. */
const [BLANK_STEPS, BLANK_DECADES] = [100, 6];

/** The room for the lines' names, in pixels. */
export const NAME_WIDTH = 48;

/** @param {number} value */
const decades = (value) => Math.log10(Math.max(value, Number.MIN_VALUE));

/** @param {Chart} chart */
function extremes({ lines, log }) {
  let [low, high] = [Infinity, -Infinity];
  for (const { values } of lines) {
    const last = values.length - 1;
    // A last step straight to the minimum, as Newton's is, should not flatten the other lines.
    const plunges = log && values[last] < values[last - 1] / 1000;
    for (let k = 0; k <= (plunges ? last - 1 : last); k += 1) {
      // A start that breaks a constraint may lie below the minimum, where a log axis has no place.
      if (!(Math.abs(values[k]) < HUGE) || (log && k === 0 && values[k] < 0)) continue;
      if (values[k] < low) low = values[k];
      if (values[k] > high) high = values[k];
    }
  }
  return low <= high ? [low, high] : [1, 1];
}

/**
 * Return the ends of the vertical axis: exponents of ten, if it is logarithmic.
 * @param {Chart} chart
 * @param {number} fewestDecades
 */
function valueRange(chart, fewestDecades) {
  const [least, most] = extremes(chart);
  if (!chart.log) {
    const isFlat = most - least <= 1e-3 * Math.abs(most);
    const margin = isFlat ? Math.abs(most) / 2 || 1 : (most - least) / 12;
    return [least - margin, most + margin];
  }
  const first = Math.max(...chart.lines.map(({ values }) => values[0] || 0));
  const start = decades(first > 0 && first < HUGE ? first : most || 1);
  const high = Math.ceil(clamp(decades(most), start, start + MOST_RISE) + 1e-9);
  const low = Math.min(
    high - fewestDecades,
    Math.floor(Math.max(decades(least), start - MOST_FALL)),
  );
  return [low, high];
}

/**
 * @param {Float64Array | number[]} values
 * @param {{ x: (step: number) => number, y: (value: number) => number, stepAt: (x: number) => number }} scales
 */
function marksOf(values, { x, y, stepAt }) {
  /** @type {Mark[]} */
  const marks = [];
  for (let from = 0; from < values.length; ) {
    // The first and the last step always stand alone.
    const to = from && Math.min(Math.ceil(stepAt(x(from) + CROWD_PIXELS)), values.length - 1);
    if (to - from < CROWD) {
      const height = y(values[from]);
      marks.push({ step: from, x: x(from), y: height, least: height, most: height });
      from += 1;
      continue;
    }
    const sorted = new Float64Array(values.slice(from, to)).sort();
    const known = sorted.findLastIndex((value) => !Number.isNaN(value)) + 1;
    const [least, median, most] = [0, known >> 1, known - 1].map((i) => y(sorted[i]));
    marks.push({ step: to - 1, x: x((from + to) >> 1), y: median, least, most });
    from = to;
  }
  return marks.filter((mark) => !Number.isNaN(mark.y + mark.least + mark.most));
}

/**
 * Return the fractional step at which a line's cost reaches `spent`.
 * @param {Line} line
 * @param {number} spent
 */
function stepReaching({ cost }, spent) {
  if (!cost) return spent;
  let [low, high] = [0, cost.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (cost[middle] < spent) low = middle;
    else high = middle;
  }
  return low + clamp((spent - cost[low]) / (cost[high] - cost[low] || 1), 0, high - low);
}

/** @param {Line} line */
const endOf = ({ values, cost }) => cost?.[values.length - 1] ?? values.length - 1;

/**
 * @param {Chart} chart
 * @param {{ width: number, height: number }} size
 * @param {boolean} [hasBegun] If not, only where the lines start is plotted.
 */
export function plotOf(chart, { width, height }, hasBegun = true) {
  const lines = hasBegun
    ? chart.lines
    : chart.lines.map((line) => ({ ...line, values: [line.values[0]] }));
  const steps = hasBegun ? Math.max(1, ...lines.map(endOf)) : BLANK_STEPS;
  const extent = [0, steps, ...valueRange({ ...chart, lines }, hasBegun ? 2 : BLANK_DECADES)];
  const margin = lines.some(({ name }) => name) ? NAME_WIDTH + 6 : 16;
  const frame = plotIn({ top: 8, right: width - margin, bottom: height - 22 }, extent, {
    x: { ticks: chart.logSteps ? decadeTicks : wholeTicks, asinh: chart.logSteps },
    y: { label: chart.label, ticks: chart.log ? powerTicks : roundTicks, spacing: 30 },
  });
  const countAt = (/** @type {number} */ x) => clamp(frame.x.invert(x), 0, steps);
  const scalesOf = (/** @type {Line} */ line) => ({
    x: (/** @type {number} */ step) => frame.x(line.cost?.[step] ?? step),
    y: (/** @type {number} */ value) => frame.y(chart.log ? decades(value) : value),
    stepAt: (/** @type {number} */ x) => stepReaching(line, countAt(x)),
  });
  return {
    /** @param {number} x The timeline follows the frontmost line that reaches so far. */
    stepAt: (x) => {
      const line = lines.findLast((one) => !one.dashed && endOf(one) >= countAt(x));
      return line ? stepReaching(line, countAt(x)) : countAt(x);
    },
    unit: chart.unit ?? "step",
    frame,
    lines: lines.map((line) => {
      const [scales, at] = [scalesOf(line), line.ringAt];
      const ring = at ? { step: at, x: scales.x(at), y: scales.y(line.values[at]) } : null;
      return { ...line, marks: marksOf(line.values, scales), ring };
    }),
  };
}
