/** Draws the tuning map: a heat map over two settings, or a curve over one. */

import { bitmap } from "../../lib/canvas.js";
import { disc, drawLine, rimmedText, stroke } from "../../lib/drawing.js";
import { drawAxes, plotIn, writeUpright } from "../plot.js";

/**
 * @import { Inks } from "../../lib/appearance.js"
 * @import { Plot } from "../plot.js"
 * @import { Coloring, TuningMap } from "../../types.js"
 *
 * @typedef {object} TuningPicture
 * @property {TuningMap} map
 * @property {Coloring} coloring
 * @property {string[]} labels The axes' names.
 * @property {number[]} marker The ball's settings, as shares of the axes.
 * @property {string} color
 */

/**
 * The plot's place on the canvas. Positions on it are shares of its sides.
 * @param {{ width: number, height: number }} size
 * @param {number} axes
 */
export function plotOf({ width, height }, axes) {
  const box = { left: 56, right: width - (axes > 1 ? 76 : 14), top: 8, bottom: height - 40 };
  return plotIn(box, [0, 1, 0, 1]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} plot
 * @param {TuningPicture} picture
 * @param {Inks} inks
 */
function drawScales(context, plot, { map, coloring, labels }, inks) {
  const { top, right, bottom, y } = plot;
  const axes = [map.axes[0], map.axes[1] ?? coloring].map(({ ticks }, i) => ({
    label: labels[i] ?? coloring.label,
    ticks: ticks.map(([value, text]) => ({ value, text })),
  }));
  drawAxes(context, plotIn(plot, [0, 1, 0, 1], { x: axes[0], y: axes[1] }), inks);
  if (map.axes.length === 1) return;
  context.drawImage(bitmap(map.bar, 1), right + 10, top, 9, bottom - top);
  context.textAlign = "left";
  for (const [share, text] of coloring.ticks) context.fillText(text, right + 23, y(share));
  writeUpright(context, coloring.label, right + 68, plot);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} plot
 * @param {TuningPicture} picture
 */
function drawCells(context, { left, top, right, bottom, x, y }, { map, coloring, color }) {
  const across = map.axes[0].values.length;
  if (map.axes.length > 1) {
    context.save();
    context.imageSmoothingEnabled = false;
    context.translate(left, bottom);
    context.scale(1, -1);
    context.drawImage(bitmap(coloring.pixels, across), 0, 0, right - left, bottom - top);
    context.restore();
    return;
  }
  context.beginPath();
  coloring.tone.forEach((tone, i) => {
    const [from, to] = [Math.floor(x(i / across)), Math.ceil(x((i + 1) / across))];
    context.fillStyle = map.unfinished[map.cells.unfinished[i]].color;
    if (Number.isNaN(tone)) context.fillRect(from, top, to - from, bottom - top);
    else if (Number.isNaN(coloring.tone[i - 1])) context.moveTo(x((i + 0.5) / across), y(tone));
    else context.lineTo(x((i + 0.5) / across), y(tone));
  });
  stroke(context, color, 2);
}

/**
 * Outline a mark whose corners lie at these distances from its center, clockwise from the top.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} center
 * @param {number[]} radii
 */
function polygon(context, [x, y], radii) {
  context.beginPath();
  radii.forEach((radius, corner) => {
    const angle = (2 * Math.PI * corner) / radii.length;
    context.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  });
  context.closePath();
}

const STAR = Array(5).fill([12, 5.5]).flat();
const DIAMOND = Array(4).fill(8);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{ width: number, height: number }} size
 * @param {TuningPicture} picture
 * @param {Inks} inks
 */
export function drawTuningMap(context, size, picture, inks) {
  const { map, coloring, marker, color } = picture;
  const plot = plotOf(size, map.axes.length);
  const { left, top, right, bottom, x, y } = plot;
  drawScales(context, plot, picture, inks);
  drawCells(context, plot, picture);
  context.lineWidth = 1;
  context.strokeStyle = inks.line;
  context.strokeRect(left, top, right - left, bottom - top);

  /** On a curve, a setting sits at the height of its cell. */
  const placed = (/** @type {number[]} */ [across, up]) => {
    const tone =
      coloring.tone[Math.min(Math.floor(across * coloring.tone.length), coloring.tone.length - 1)];
    return [x(across), y(up ?? (Number.isNaN(tone) ? 1 : tone))];
  };
  if (map.theory) {
    const [xs, ys] =
      map.axes.length > 1 ? map.theory.boundary : [[0, 0].fill(map.theory.boundary[0][0]), [0, 1]];
    const points = [...xs]
      .map((share, i) => [share, ys[i]])
      .filter((p) => p.every((s) => s >= 0 && s <= 1));
    const pixels = points.map(([across, up]) => [x(across), y(up)]);
    drawLine(context, pixels, inks.ink, 1.5, [5, 4]);
    const [across, up] = points[Math.floor(points.length / 8)] ?? [1, 0];
    context.textAlign = "left";
    const label = map.theory.exact ? "unstable" : "locally unstable";
    if (x(across) + 12 + context.measureText(label).width < right) {
      rimmedText(context, label, x(across) + 12, y(up) - 10, inks.ink, inks.card);
    }
    if (map.theory.best?.every((share) => share >= 0 && share <= 1)) {
      polygon(context, placed(map.theory.best), STAR);
      context.fillStyle = inks.card;
      context.fill();
      context.stroke();
    }
  }
  if (map.best_at.length) {
    polygon(context, placed(map.best_at), DIAMOND);
    stroke(context, inks.card, 3);
    context.fillStyle = inks.ink;
    context.fill();
  }
  const [ballX, ballY] = placed(marker);
  context.lineWidth = 2;
  disc(context, ballX, ballY, 5, color, inks.card);
}
