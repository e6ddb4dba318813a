/** Draws the constraints: shades the infeasible region, and outlines the feasible one. */

import { drawLine, pairs, rimmedText, setFont, trace } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";

/**
 * @import { MapWindow, RegionOutline } from "../../types.js"
 * @import { Frame } from "./frame.js"
 * @import { Inks } from "../../lib/appearance.js"
 */

const EDGE_WIDTH = 2;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {RegionOutline | null | undefined} outline
 * @param {MapWindow} window
 * @param {Inks} inks
 */
export function drawRegion(context, frame, outline, window, inks) {
  if (!outline) return;
  const [x0, y0] = frame.pixelOf(window.center);
  const half = window.halfWidth * frame.scale;
  const pixels = (/** @type {ArrayLike<number>} */ lines) =>
    pairs(lines).map(([right, up]) => [x0 + right * half, y0 - up * half]);
  context.save();
  [context.fillStyle, context.globalAlpha] = outline.veil;
  trace(context, pixels(outline.ruledOut));
  context.fill();
  context.lineCap = "round";
  for (const [lines, color, width, opacity] of /** @type {const} */ ([
    [outline.borders, inks.ink, 1, 0.4],
    [outline.touching, "#000", 3.6, 0.4],
    [outline.touching, outline.gold, 1.8, 1],
    [outline.edge, inks.ink, EDGE_WIDTH, 0.85],
  ])) {
    context.globalAlpha = opacity;
    drawLine(context, pixels(lines), color, width);
  }
  context.globalAlpha = 1;
  setFont(context, "600 13px");
  for (const { text, at } of outline.names) {
    const [[x, y], reach] = [pixels(at)[0], context.measureText(text).width / 2 + 6];
    rimmedText(context, text, clamp(x, reach, frame.size - reach), y, inks.ink, inks.card);
  }
  context.restore();
}

/** @param {RegionOutline | null | undefined} outline */
export function regionLegend(outline) {
  if (outline?.names.length) return "No point that meets every constraint was found in view.";
  return outline?.touching.some(Number.isFinite)
    ? "The gold line is the contour of f through a solution."
    : "";
}

/**
 * Shade the infeasible intervals of one variable, and mark their ends.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {import("../../types.js").CurveRegion} region
 * @param {Inks} inks
 */
export function drawCurveRegion(context, { size, x }, { ruledOut, edges, veil }, inks) {
  context.save();
  setFont(context, "12px");
  for (const [left, right] of pairs(ruledOut.map((end) => clamp(x(end), 0, size)))) {
    [context.fillStyle, context.globalAlpha] = veil;
    context.fillRect(left, 0, right - left, size);
    context.globalAlpha = 1;
    if (right - left < 90) continue;
    rimmedText(context, "ruled out", (left + right) / 2, size / 5, inks.muted, inks.card);
  }
  Object.assign(context, { fillStyle: inks.ink, globalAlpha: 0.85 });
  for (const edge of edges) context.fillRect(x(edge) - EDGE_WIDTH / 2, 0, EDGE_WIDTH, size);
  context.restore();
}
