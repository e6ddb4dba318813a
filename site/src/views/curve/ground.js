/** What changes only with the landscape: the ground under the curve, its minima and the axes. */

import { circle, disc, rimmedText, stroke, trace } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { drawStretch } from "../map/region.js";
import { drawGrid, drawInnerAxes, plotIn } from "../plot.js";

/**
 * @import { LandscapeInfo, MapWindow } from "../../types.js"
 * @import { Frame } from "../map/frame.js"
 * @import { Inks } from "../../lib/appearance.js"
 * @import { Graph } from "./frame.js"
 * @typedef {{ image: HTMLCanvasElement, window: MapWindow }} Strip
 */

const STRIP_PIXELS = 28;

/**
 * The unbroken pieces of the curve, in pixels.
 * @param {Frame} frame
 * @param {Graph} graph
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
 * @param {Graph} graph
 * @param {Inks} inks
 */
function drawGaps(context, frame, { undefined: ends }, inks) {
  const { size } = frame;
  Object.assign(context, { font: `12px ${inks.font}`, textAlign: "center" });
  Object.assign(context, { strokeStyle: inks.line, lineWidth: 2, textBaseline: "middle" });
  for (let i = 0; i < ends.length; i += 2) {
    const [left, right] = [ends[i], ends[i + 1]].map((x) => clamp(frame.x(x), 0, size));
    const stripes = Array.from({ length: (size + right - left) / 12 }, (_, k) => [
      [left, 12 * k],
      [right, 12 * k - (right - left)],
    ]);
    trace(context, ...stripes);
    context.stroke();
    if (right - left < 110) continue;
    rimmedText(context, "f is undefined", (left + right) / 2, size / 3, inks.muted, inks.card);
  }
}

/**
 * Fill the ground with the map's colors by height, or with the colors of the basins.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Graph} graph
 * @param {Strip | undefined} strip
 * @param {Inks} inks
 */
function drawCurve(context, frame, graph, strip, inks) {
  const { size } = frame;
  const pieces = piecesOf(frame, graph);
  const closed = pieces.map((line) => [
    [line[0][0], size + 1],
    ...line,
    [line[line.length - 1][0], size + 1],
  ]);
  /** @type {(strip: Strip, top: number) => void} */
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
 * @param {Graph} graph
 * @param {number} sign
 * @param {Inks} inks
 */
function drawMinima(context, frame, { minima }, sign, inks) {
  const isOnly = minima.filter(({ lowest }) => lowest).length === 1;
  Object.assign(context, { font: `12px ${inks.font}`, textAlign: "center", textBaseline: "top" });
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
 * @param {{ graph: Graph, strip?: Strip, land: LandscapeInfo }} shown
 * @param {Inks} inks
 */
export function drawGround(context, frame, { graph, strip, land }, inks) {
  const { size } = frame;
  const { center, halfWidth } = frame.window;
  const extent = [center[0] - halfWidth, center[0] + halfWidth, graph.bottom, graph.top];
  const [x, y] = [land.axes[0], `f(${land.axes[0]})`].map((label) => ({
    label,
    spacing: size / 8,
  }));
  const plot = plotIn({ left: 0, right: size, top: 0, bottom: size }, extent, { x, y });
  context.fillStyle = inks.card;
  context.fillRect(0, 0, size, size);
  drawGrid(context, plot, inks);
  drawGaps(context, frame, graph, inks);
  drawCurve(context, frame, graph, strip, inks);
  drawStretch(context, frame, graph.region, inks);
  drawMinima(context, frame, graph, land.sign, inks);
  drawInnerAxes(context, plot, inks);
}
