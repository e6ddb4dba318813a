/** The scales, ticks and axes that every picture shares. */

import { rimmedText, setFont, stroke, trace } from "../lib/drawing.js";
import { clamp, figure, powerOfTen, whole } from "../lib/numbers.js";

/**
 * @import { Inks } from "../lib/appearance.js"
 * @typedef {{ left: number, right: number, top: number, bottom: number }} Box
 * @typedef {{ value: number, text: string }} Tick
 * @typedef {(low: number, high: number, about: number) => Tick[]} Ticker Chooses about so many ticks.
 *
 * @typedef {object} Axis
 * @property {string} [label]
 * @property {Tick[] | Ticker} [ticks] By default, round numbers.
 * @property {number} [spacing] About how many pixels lie between ticks.
 * @property {boolean} [asinh] A logarithmic scale that has a place for 0.
 *
 * @typedef {ReturnType<typeof scale>} Scale
 * @typedef {ReturnType<typeof plotIn>} Plot
 */

/** Canvases mishandle coordinates much beyond this. */
const FAR = 1e5;

/** @type {Ticker} Multiples of 1, 2 or 5 times a power of ten. Four digits have no comma, as years don't. */
export function roundTicks(low, high, about) {
  const rough = (high - low) / about;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const gap = ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10) * decade;
  const first = Math.ceil(low / gap);
  const count = clamp(Math.floor(high / gap) - first + 1, 0, 4 * about);
  const largest = Math.max(Math.abs(low), Math.abs(high));
  const digits = clamp(Math.ceil(Math.log10(largest / gap)) + 1, 1, 16);
  return Array.from({ length: count }, (_, i) => {
    const value = (first + i) * gap;
    const text = figure(value, digits);
    return { value, text: largest < 1e4 ? text.replace(",", "") : text };
  });
}

/** @type {Ticker} For an axis that counts. */
export const wholeTicks = (low, high, about) =>
  roundTicks(low, high, about).filter(({ value }) => Number.isInteger(value));

/** @type {Ticker} For an axis that counts on a logarithmic scale: 0, 1, 10, 100 and so on. */
export const decadeTicks = (_, high) =>
  [0, ...Array.from({ length: Math.log10(high) + 1 }, (_, power) => 10 ** power)].map((value) => ({
    value,
    text: whole(value),
  }));

/** @type {Ticker} For an axis whose values are exponents of ten. */
export function powerTicks(low, high, about) {
  const stride = Math.ceil((high - low) / about);
  const first = Math.ceil(low / stride);
  return Array.from({ length: Math.floor(high / stride) - first + 1 }, (_, i) => {
    const value = (first + i) * stride;
    return { value, text: powerOfTen(value) };
  });
}

/**
 * A function from values to pixels, with its inverse, ticks and label.
 * @param {number[]} domain
 * @param {number[]} range
 * @param {Axis} [axis]
 */
export function scale([low, high], [from, to], axis = {}) {
  const { label = "", ticks = roundTicks, spacing = 75, asinh } = axis;
  const [warp, unwarp] = asinh ? [Math.asinh, Math.sinh] : [Number, Number];
  const [origin, rate] = [warp(low), (to - from) / (warp(high) - warp(low))];
  const pixel = (/** @type {number} */ value) =>
    clamp(from + (warp(value) - origin) * rate, -FAR, FAR);
  return Object.assign(pixel, {
    label,
    invert: (/** @type {number} */ at) => unwarp(origin + (at - from) / rate),
    ticks: Array.isArray(ticks)
      ? ticks
      : ticks(low, high, Math.max(3, Math.abs(to - from) / spacing)),
  });
}

/**
 * A box with a scale along each side.
 * @param {Omit<Box, "left"> & { left?: number }} box With no `left`, the vertical axis takes what it needs.
 * @param {ArrayLike<number>} extent The values at its left, right, bottom and top.
 * @param {{ x?: Axis, y?: Axis }} [axes]
 */
export function plotIn({ left, right, top, bottom }, extent, axes = {}) {
  const y = scale([extent[2], extent[3]], [bottom, top], { spacing: 55, ...axes.y });
  left ??= (y.label ? 26 : 10) + 6.5 * Math.max(4, ...y.ticks.map(({ text }) => text.length));
  return { left, right, top, bottom, y, x: scale([extent[0], extent[1]], [left, right], axes.x) };
}

/** @type {(context: CanvasRenderingContext2D, box: Box) => void} Until the context is restored. */
export function clipTo(context, { left, right, top, bottom }) {
  context.save();
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
}

/** @type {(context: CanvasRenderingContext2D, text: string, x: number, box: Box) => void} */
export function writeUpright(context, text, x, { top, bottom }) {
  context.save();
  context.rotate(-Math.PI / 2);
  context.textAlign = "center";
  context.fillText(text, -(top + bottom) / 2, x, bottom + top);
  context.restore();
}

/**
 * Return the ticks of a horizontal axis whose numbers fit between two pixels without touching.
 * @param {CanvasRenderingContext2D} context
 * @param {Scale} x
 * @param {number} from
 * @param {number} to
 */
function legibleTicks(context, x, from, to) {
  let taken = from;
  return x.ticks.filter(({ value, text }) => {
    const half = context.measureText(text).width / 2;
    const fits = x(value) - half >= taken && x(value) + half <= to;
    if (fits) taken = x(value) + half + 6;
    return fits;
  });
}

/** @type {(context: CanvasRenderingContext2D, plot: Plot, inks: Inks) => void} A line at each tick. */
export function drawGrid(context, { left, right, top, bottom, x, y }, inks) {
  const levels = y.ticks.map(({ value }) => [left, right].map((end) => [end, y(value)]));
  const uprights = x.ticks.map(({ value }) => [top, bottom].map((end) => [x(value), end]));
  trace(context, ...levels, ...uprights);
  stroke(context, inks.line, 1);
}

/**
 * Write the numbers and labels outside the box. They take 22 pixels under it, or 40 with a label.
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} plot
 * @param {Inks} inks
 */
export function drawAxes(context, plot, inks) {
  const { left, right, bottom, x, y } = plot;
  setFont(context, "12px", "right");
  context.fillStyle = inks.muted;
  let lastWritten = Infinity;
  for (const { value, text } of y.ticks) {
    if (Math.abs(y(value) - lastWritten) < 12) continue;
    lastWritten = y(value);
    context.fillText(text, left - 6, lastWritten);
  }
  context.textAlign = "center";
  for (const { value, text } of legibleTicks(context, x, 0, right + 16)) {
    context.fillText(text, x(value), bottom + 14);
  }
  if (x.label) context.fillText(x.label, (left + right) / 2, bottom + 31, right - left);
  if (y.label) writeUpright(context, y.label, 9, plot);
}

/**
 * Write the numbers and labels inside the box, for a picture that fills its canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {Plot} plot
 * @param {Inks} inks
 */
export function drawInnerAxes(context, { right, bottom, x, y }, inks) {
  /** @type {(text: string, x: number, y: number) => void} */
  const write = (text, x, y) => rimmedText(context, text, x, y, inks.ink, inks.card);
  setFont(context, "italic 600 13px", "right");
  write(x.label, right - 10, bottom - 14);
  const labelBegins = right - 10 - context.measureText(x.label).width;
  context.textAlign = "left";
  write(y.label, 10, 16);

  setFont(context, "11px", "left");
  for (const { value, text } of y.ticks) {
    if (y(value) < 34 || y(value) > bottom - 34) continue;
    write(text, 9, y(value));
    context.fillRect(0, y(value) - 0.5, 5, 1);
  }
  context.textAlign = "center";
  for (const { value, text } of legibleTicks(context, x, 4, labelBegins - 8)) {
    write(text, x(value), bottom - 14);
    context.fillRect(x(value) - 0.5, bottom - 5, 1, 5);
  }
}
