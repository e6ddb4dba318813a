/** The background of a curve: its graph and the fill under it, its minima and its axes. */

import { circle, disc, rimmedText, setFont, stroke, trace } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { landscapeInfo } from "../../state/scene.js";
import { basins } from "../map/basins.js";
import { drawCurveRegion } from "../map/region.js";
import { drawGrid, drawInnerAxes, plotIn } from "../plot.js";

/**
 * @import { CurvePicture, MapWindow } from "../../types.js"
 * @import { Frame } from "../map/frame.js"
 * @import { Inks } from "../../lib/appearance.js"
 */

const STRIP_PIXELS = 28;

/**
 * The unbroken pieces of the curve, in pixels.
 * @param {Frame} frame
 * @param {CurvePicture} graph
 */
function piecesOf(frame, { x, y }) {
  /** @type {number[][][]} */
  const pieces = [[]];
  const near = (/** @type {number} */ pixel) => clamp(pixel, -1e5, 1e5);
  y.forEach((height, i) => {
    if (Number.isNaN(height)) pieces.push([]);
    else pieces[pieces.length - 1].push([near(frame.x(x[i])), near(frame.y(height))]);
  });
  return pieces.filter(({ length }) => length > 1);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {CurvePicture} graph
 * @param {Inks} inks
 */
function hatchUndefined(context, frame, { undefined: ends }, inks) {
  const { size } = frame;
  setFont(context, "12px");
  for (let i = 0; i < ends.length; i += 2) {
    const [left, right] = [ends[i], ends[i + 1]].map((x) => clamp(frame.x(x), 0, size));
    const stripes = Array.from({ length: (size + right - left) / 12 }, (_, k) => [
      [left, 12 * k],
      [right, 12 * k - (right - left)],
    ]);
    trace(context, ...stripes);
    stroke(context, inks.line, 2);
    if (right - left < 110) continue;
    rimmedText(context, "f is undefined", (left + right) / 2, size / 3, inks.muted, inks.card);
  }
}

/**
 * Draw the graph, and fill the area under it with the map's colors by height, or with the colors of the basins.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {CurvePicture} graph
 *
 * @param {Inks} inks
 */
function drawCurve(context, frame, graph, inks) {
  const { size } = frame;
  const strip = basins.value?.picture;
  const pieces = piecesOf(frame, graph);
  const closed = pieces.map((line) => [
    [line[0][0], size + 1],
    ...line,
    [line[line.length - 1][0], size + 1],
  ]);
  /** @type {(strip: { image: HTMLCanvasElement, window: MapWindow }, top: number) => void} */
  const drawStrip = ({ image, window: { center, halfWidth } }, top) => {
    const left = frame.x(center[0] - halfWidth);
    context.drawImage(image, left, top, 2 * halfWidth * frame.scale, size - top);
  };
  context.save();
  trace(context, ...closed);
  context.globalAlpha = strip ? 0.4 : 0.62;
  if (strip) {
    context.clip();
    drawStrip(strip, 0);
  } else {
    const fill = context.createLinearGradient(0, size, 0, 0.3 * size);
    for (const [i, color] of graph.colors.entries()) {
      fill.addColorStop(i / (graph.colors.length - 1), color);
    }
    context.fillStyle = fill;
    context.fill();
  }
  context.restore();
  if (strip) drawStrip(strip, size - STRIP_PIXELS);
  trace(context, ...pieces);
  stroke(context, inks.ink, 2);
}

/**
 * A target on each lowest minimum, and a small ring on the others.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {CurvePicture} graph
 * @param {number} sign
 * @param {Inks} inks
 */
function drawMinima(context, frame, { minima }, sign, inks) {
  const isOnly = minima.filter(({ lowest }) => lowest).length === 1;
  setFont(context, "12px", "center", "top");
  for (const { at, lowest } of minima) {
    const [x, y] = [frame.x(at[0]), frame.y(at[1])];
    if (!frame.shows(x, y)) continue;
    context.lineWidth = 1.5;
    disc(context, x, y, 3.5, inks.card, inks.ink);
    if (!lowest) continue;
    circle(context, x, y, 11);
    context.stroke();
    const word = sign > 0 ? "minimum" : "maximum";
    if (isOnly) rimmedText(context, word, x, sign > 0 ? y + 16 : y - 28, inks.ink, inks.card);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {CurvePicture} graph
 * @param {Inks} inks
 */
export function drawBackground(context, frame, graph, inks) {
  const { axes, sign } = landscapeInfo.value;
  const { size } = frame;
  const { center, halfWidth } = frame.window;
  const extent = [center[0] - halfWidth, center[0] + halfWidth, graph.bottom, graph.top];
  const [x, y] = [axes[0], `f(${axes[0]})`].map((label) => ({
    label,
    spacing: size / 8,
  }));
  const plot = plotIn({ left: 0, right: size, top: 0, bottom: size }, extent, { x, y });
  context.fillStyle = inks.card;
  context.fillRect(0, 0, size, size);
  drawGrid(context, plot, inks);
  hatchUndefined(context, frame, graph, inks);
  drawCurve(context, frame, graph, inks);
  drawCurveRegion(context, frame, graph.region, inks);
  drawMinima(context, frame, graph, sign, inks);
  drawInnerAxes(context, plot, inks);
}
