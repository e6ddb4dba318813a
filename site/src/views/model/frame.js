/** The axes of a model's picture, and the words around them. */

import { setFont } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { drawAxes, drawGrid, plotIn } from "../plot.js";

/**
 * @import { ModelPicture } from "../../types.js"
 * @import { Inks } from "../../lib/appearance.js"
 *
 * @typedef {ReturnType<typeof frameOf>} Frame
 */

const LONGEST_TICK = 9;
/** Narrower than this, the scores take two lines. */
const WIDTH_OF_SCORES = 380;
const LINE = 13;
const KEY = { line: 16, letter: 6.4, marker: 26, longest: 16 };

/** @type {(name: string, most: number) => string} */
const shortened = (name, most) => (name.length > most ? `${name.slice(0, most - 1)}…` : name);

/**
 * Lay out the legend of the classes, below `top`. Two classes need none: the caption names them.
 * @type {(names: string[], width: number, top: number) => { text: string, x: number, y: number, end: number }[]}
 */
function keyOf(names, width, top) {
  let [x, y] = [0, top];
  return (names.length > 2 ? names : []).map((name) => {
    const text = shortened(name, KEY.longest);
    const room = KEY.marker + KEY.letter * text.length;
    if (x && x + room > width) [x, y] = [0, y + KEY.line];
    x += room;
    return { text, x: x - room, y, end: x };
  });
}

/**
 * @param {ModelPicture} model
 * @param {{ width: number, height: number }} size
 */
export function frameOf({ axes, extent, classes, heldOut, scores }, { width, height }) {
  const named = classes?.names.map((name, value) => ({
    value,
    text: shortened(name, LONGEST_TICK),
  }));
  const stacked = width < WIDTH_OF_SCORES && (heldOut.includes(1) || scores.length > 1);
  const below = stacked ? 22 + LINE : 28;
  const key = keyOf(classes?.names ?? [], width - 12, below + 4);
  const top = key.length ? key[key.length - 1].y + 12 : below;
  const plot = plotIn({ right: width - 12, top, bottom: height - 40 }, extent, {
    x: { label: axes[0], ticks: classes?.axis === 0 ? named : undefined },
    y: { label: axes[1], ticks: classes?.axis === 1 ? named : undefined },
  });
  const start = clamp(width - Math.max(...key.map(({ end }) => end)), 12, plot.left);
  return { ...plot, stacked, key: key.map((entry) => ({ ...entry, x: start + entry.x })) };
}

/**
 * @param {ModelPicture} model
 * @param {{ width: number, height: number }} size The plot fills it, with no room for axes.
 */
export function bareFrame({ extent }, { width, height }) {
  return plotIn({ left: 0, right: width, top: 0, bottom: height }, extent);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {ModelPicture} model
 * @param {Inks} inks
 */
export function drawFrame(context, frame, { scores }, inks) {
  const { left, top, right, bottom } = frame;
  drawGrid(context, frame, inks);
  context.strokeRect(left, top, right - left, bottom - top);
  drawAxes(context, frame, inks);

  context.fillStyle = inks.ink;
  const lines = frame.stacked
    ? [scores[0] ?? "", scores.slice(1).join(" · ")]
    : [scores.join(" · ")];
  setFont(context, "600 12px", "left");
  const widest = Math.max(...lines.map((line) => context.measureText(line).width));
  const start = clamp(right - widest, 12, left);
  for (const [i, line] of lines.entries()) {
    context.fillText(line, start, (frame.stacked ? 12 : 15) + i * LINE, right - start);
  }
}
