/** Draws a line chart over steps, as far as a given step. */

import { disc, distanceToSegment, setFont, writeNumber } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { clipTo, drawAxes, drawGrid } from "../plot.js";
import { NAME_WIDTH } from "./chart-scales.js";

/**
 * @import { Inks } from "../../lib/appearance.js"
 * @import { Line, Mark, Plot } from "./chart-scales.js"
 */

const TAG_RADIUS = 7;
/** @type {Record<string, string>} */
const UNIT_LABELS = { evaluation: "evals", row: "rows" };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Line} line
 * @param {Mark[]} marks
 */
function drawSeries(context, { color, recedes, dashed, broad, dotted, thin }, marks) {
  context.fillStyle = context.strokeStyle = color;
  context.beginPath();
  for (const { x, most } of marks) context.lineTo(x, most);
  for (const { x, least } of marks.toReversed()) context.lineTo(x, least);
  context.globalAlpha = 0.2;
  if (!dashed && !recedes) context.fill();

  context.beginPath();
  for (const { x, y } of marks) context.lineTo(x, y);
  context.globalAlpha = broad ? 0.3 : recedes ? 0.6 : 1;
  context.lineWidth = broad ? 6 : dashed || recedes || dotted || thin ? 1.2 : 2;
  context.lineCap = "butt";
  context.setLineDash(dashed ? [broad ? 7 : 4] : []);
  context.stroke();
  for (const [i, { x, y }] of dotted ? marks.entries() : []) {
    if (x - marks[i - 1]?.x < 4) break;
    disc(context, x, y, 2, color);
  }
}

/**
 * The lines as far as a step, each with the place of its head, which stays inside the frame.
 * @param {Plot} plot
 * @param {number} step
 */
function linesUpTo({ lines, frame }, step) {
  return lines.flatMap((line) => {
    const marks = line.marks.filter((mark) => mark.step <= step);
    const last = marks.at(-1);
    return last ? [{ line, marks, x: last.x, y: clamp(last.y, frame.top, frame.bottom) }] : [];
  });
}

/**
 * Name the lines at their heads. Where two names would overlap, only the line of larger size is named.
 * @param {CanvasRenderingContext2D} context
 * @param {ReturnType<typeof linesUpTo>} shown
 * @param {Inks} inks
 */
function drawNames(context, shown, inks) {
  const sizeOf = (/** @type {Line} */ { values }) => Math.abs(values[values.length - 1]);
  const taken = /** @type {number[]} */ ([]);
  setFont(context, "10px", "left");
  context.fillStyle = inks.ink;
  for (const { line, x, y } of shown.toSorted((a, b) => sizeOf(b.line) - sizeOf(a.line))) {
    if (!line.name || taken.some((other) => Math.abs(other - y) < 10)) continue;
    taken.push(y);
    const name =
      line.name.length > 10 ? `${line.name.slice(0, 4)}…${line.name.slice(-5)}` : line.name;
    context.fillText(name, x + 4, y, NAME_WIDTH);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} plot
 * @param {number} step
 * @param {Inks} inks
 */
export function drawChart(context, plot, step, inks) {
  const { left, top, right, bottom } = plot.frame;
  const shown = linesUpTo(plot, step);
  drawGrid(context, plot.frame, inks);
  drawAxes(context, plot.frame, inks);
  context.textAlign = "right";
  context.fillText(UNIT_LABELS[plot.unit] ?? plot.unit, left - 14, bottom + 14);
  clipTo(context, { left: left - 3, right: right + 3, top: top - 1, bottom: bottom + 1 });
  context.lineJoin = "round";
  for (const { line, marks } of shown) drawSeries(context, line, marks);
  context.restore();

  const hasBand = shown.some(
    ({ line, marks }) =>
      !line.dashed && marks.filter(({ least, most }) => least - most > 8).length > 20,
  );
  if (hasBand) context.fillText("median and range", right - 10, top + 1);
  drawNames(context, shown, inks);
  context.lineWidth = 1.2;
  for (const { ring } of plot.lines) {
    if (ring && ring.step <= step) disc(context, ring.x, ring.y, 3, inks.card, inks.ink);
  }
  context.lineWidth = 1;

  for (const { line, x, y } of shown.filter(({ line }) => !line.dashed && !line.thin)) {
    const [fill, ink] = line.recedes ? [inks.card, line.color] : [line.color, inks.card];
    disc(context, x, y, line.ball ? TAG_RADIUS : 3.5, fill, ink);
    if (line.ball) writeNumber(context, line.ball, x, y, ink);
  }
}

/**
 * The ball whose line, as drawn, is nearest to a point and within reach of it.
 * @param {Plot} plot
 * @param {number} step
 * @param {{ x: number, y: number }} point
 * @param {number} reach
 */
export function ballNear(plot, step, { x, y }, reach) {
  let [nearest, found] = [reach, 0];
  for (const { line, marks, ...head } of linesUpTo(plot, step)) {
    if (!line.ball) continue;
    const points = marks.map((mark) => [mark.x, mark.y]);
    const gaps = points.map((from, i) => distanceToSegment([x, y], from, points[i + 1] ?? from));
    const gap = Math.min(...gaps, Math.hypot(head.x - x, head.y - y) - TAG_RADIUS);
    if (gap <= nearest) [nearest, found] = [gap, line.ball];
  }
  return found;
}
