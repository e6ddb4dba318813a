/** Draws φ(α) with a search's conditions and trials. */

import { disc, drawLine, pairs, rimmedText, setFont, writeNumber } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { clipTo, drawAxes, drawGrid, plotIn, powerTicks } from "../plot.js";

/**
 * @import { SearchPlot } from "../../types.js"
 * @import { Inks } from "../../lib/appearance.js"
 * @import { Plot } from "../plot.js"
 *
 * @typedef {object} Sheet
 * @property {CanvasRenderingContext2D} context
 * @property {SearchPlot} profile
 * @property {Inks} inks
 * @property {string} color The ball's.
 * @property {Plot} frame From α and the rise of f to pixels.
 *
 * @typedef {{ x: number, y: number, index: number }} Spot Where a trial is marked.
 */

const TAG = 8.5;
const RULER_HEIGHT = 66;
const KEY_ROW = 15;
const [FAN, FAN_RADIUS] = ["rgba(47, 158, 110, 0.45)", 32];
/** @type {Record<string, string>} */
const SHADE = { light: "#2f9e6e", dark: "#5fd3a0" };

/** @type {(frame: Plot, y: number) => number[][]} */
const level = ({ left, right }, y) => pairs([left, y, right, y]);

/**
 * @param {Sheet} sheet
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {CanvasTextAlign} textAlign
 */
function write({ context, inks }, text, x, y, textAlign, color = inks.muted) {
  setFont(context, "12px", textAlign);
  rimmedText(context, text, x, y, color, inks.card);
}

/**
 * Shade the acceptable α between two heights, with a bar along the lower.
 * @param {Sheet} sheet
 * @param {(alpha: number) => number} x
 * @param {number} top
 * @param {number} bottom
 */
function shade({ context, profile: { acceptable }, inks, frame }, x, top, bottom) {
  context.fillStyle = SHADE[inks.theme];
  for (let i = 0; i < acceptable.length; i += 2) {
    const [from, to] = [i, i + 1].map((end) => clamp(x(acceptable[end]), frame.left, frame.right));
    if (from === frame.right) continue;
    context.globalAlpha = 0.14;
    context.fillRect(from, top, Math.max(to - from, 1.5), bottom - top);
    context.globalAlpha = 1;
    context.fillRect(from, bottom - 2, Math.max(to - from, 1.5), 4);
  }
}

/** @param {Sheet} sheet */
function drawBackground(sheet) {
  const { context, profile, inks, frame } = sheet;
  const { left, right, top, bottom, x, y } = frame;
  const upright = (/** @type {number} */ at) => [top, bottom].map((end) => [at, end]);
  drawGrid(context, frame, inks);
  drawAxes(context, frame, inks);
  write(sheet, "α", right - 3, bottom - 10, "right", inks.ink);
  drawLine(context, level(frame, bottom), inks.muted, 1);
  drawLine(context, level(frame, y(0)), inks.line, 1);
  shade(sheet, x, top, bottom);

  const gap = (right - left) / (profile.curve.length - 1);
  const undefinedAt = [...profile.curve.keys()].filter((i) => Number.isNaN(profile.curve[i]));
  for (const i of undefinedAt.filter((i) => i % 3 === 0)) {
    drawLine(context, upright(left + i * gap), inks.line, 1.5);
  }
  if (undefinedAt.length * gap > 70) {
    const middle = left + undefinedAt[undefinedAt.length >> 1] * gap;
    write(sheet, "f undefined", middle, bottom - 14, "center");
  }
}

/** @param {Sheet} sheet */
function drawLines({ context, profile, inks, color, frame }) {
  const { x, y } = frame;
  const { curve, slope, demanded, reach, limits } = profile;
  clipTo(context, { ...frame, left: frame.left - 2 });
  /** @param {number} rate */
  const ray = (rate) => {
    const end = Math.min(reach, Math.abs(limits[rate < 0 ? 0 : 1] / rate));
    return [0, end].map((alpha) => [x(alpha), y(rate * alpha)]);
  };
  drawLine(context, ray(slope), inks.muted, 1.2, [1, 4]);
  if (demanded !== null) drawLine(context, ray(demanded), inks.ink, 1.3, [6, 5]);
  const points = [...curve].map((rise, i) => [x((reach * i) / (curve.length - 1)), y(rise)]);
  drawLine(context, points, color, 2.5);
  context.restore();
}

/**
 * Name the lines under the title, in as many rows as they need.
 * @param {Sheet} sheet
 * @returns {number} The height that they took.
 */
function drawKey(sheet) {
  const { context, profile, inks, frame } = sheet;
  /** @type {[string, string, number, number[]][]} */
  const entries = [["tangent", inks.muted, 1.2, [1, 4]]];
  if (profile.demanded !== null) {
    entries.push(
      ["sufficient decrease", inks.ink, 1.3, [6, 4]],
      ["acceptable", SHADE[inks.theme], 4, []],
    );
  }
  if (profile.steepest !== null) entries.push(["slopes allowed", FAN, 9, []]);
  setFont(context, "12px");
  let [x, y] = [frame.left, frame.top];
  for (const [text, color, width, dash] of entries) {
    const taken = context.measureText(text).width + 21;
    if (x + taken > frame.right + 8) [x, y] = [frame.left, y + KEY_ROW];
    drawLine(context, pairs([x + width / 2, y, x + 16 - width / 2, y]), color, width, dash);
    write(sheet, text, x + 21, y, "left");
    x += taken + 10;
  }
  return y - frame.top + KEY_ROW;
}

/**
 * Draw φ's slope at a trial, over the fan of slopes that the curvature condition allows.
 * @param {Sheet} sheet
 * @param {Spot} spot
 */
function drawSlope({ context, profile, inks, frame }, { x, y, index }) {
  if (profile.steepest === null) return;
  const { reach, limits, slopes, steepest } = profile;
  const aspect =
    ((frame.bottom - frame.top) / (limits[1] - limits[0])) * (reach / (frame.right - frame.left));
  const [most, own] = [steepest, -slopes[index]].map((slope) => Math.atan(slope * aspect));
  context.beginPath();
  for (const side of [0, Math.PI]) {
    context.moveTo(x, y);
    context.arc(x, y, FAN_RADIUS, side - most, side + most);
  }
  context.fillStyle = FAN;
  context.fill();
  const [dx, dy] = [Math.cos(own), Math.sin(own)].map((part) => part * FAN_RADIUS);
  drawLine(context, pairs([x - dx, y - dy, x + dx, y + dy]), inks.ink, 1.3);
}

/**
 * Thin spots out until they are a gap apart. The accepted trial and the earlier ones stay.
 * @param {Spot[]} spots
 * @param {number | null} taken
 * @param {number} gap
 */
function apart(spots, taken, gap) {
  /** @type {Spot[]} */
  const kept = [];
  for (const spot of spots.toSorted((a, b) => +(b.index === taken) - +(a.index === taken))) {
    if (kept.every(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) > gap)) kept.push(spot);
  }
  return kept;
}

/**
 * Mark trials, and number those that have room.
 * @param {Sheet} sheet
 * @param {Spot[]} spots
 */
function drawTrials({ context, profile: { taken, rises }, inks, color }, spots) {
  for (const { x, y } of spots) disc(context, x, y, 2, inks.ink);
  context.lineWidth = 1.3;
  for (const { x, y, index } of apart(spots, taken, 1.8 * TAG).toReversed()) {
    const [fill, ink] = index === taken ? [color, inks.card] : [inks.card, inks.ink];
    context.setLineDash(Number.isNaN(rises[index]) ? [1, 3] : []);
    disc(context, x, y, index === taken ? TAG + 1.5 : TAG, fill, ink);
    writeNumber(context, index + 1, x, y, ink);
  }
  context.setLineDash([]);
}

/**
 * Mark the trials on the curve. One that is out of the picture stands at its edge, with a pointer.
 * @param {Sheet} sheet
 * @param {boolean} hasRuler Then those far to the right are left to it.
 */
function markCurve(sheet, hasRuler) {
  const { context, profile, inks, color, frame } = sheet;
  const { x, y } = frame;
  const spots = [...profile.trials].flatMap((alpha, index) => {
    const isFar = alpha > profile.reach;
    if (isFar && hasRuler) return [];
    const height = y(profile.rises[index]);
    const at = {
      x: isFar ? frame.right - TAG - 6 : x(alpha),
      y: clamp(Number.isNaN(height) ? y(0) : height, frame.top + TAG + 7, frame.bottom - 2),
    };
    const [dx, dy] = isFar ? [1, 0] : [0, -1];
    if (isFar || height < frame.top) {
      const chevron = [-3, 0, 3].map((side) => {
        const out = TAG + 6 - Math.abs(side);
        return [at.x + dx * out + dy * side, at.y + dy * out + dx * side];
      });
      drawLine(context, chevron, inks.ink, 1.3);
    }
    if (index === profile.taken)
      drawLine(context, pairs([at.x, at.y, at.x, frame.bottom]), color, 1.3);
    return { ...at, index };
  });
  const onCurve = spots.filter((spot) => spot.y === y(profile.rises[spot.index]));
  for (const spot of apart(onCurve, profile.taken, 1.8 * FAN_RADIUS)) {
    if (profile.trials[spot.index] <= profile.reach) drawSlope(sheet, spot);
  }
  disc(context, x(0), y(0), 3.5, color);
  drawTrials(sheet, spots);
}

/**
 * Every trial on a logarithmic scale, for those that differ by orders of magnitude.
 * @param {Sheet} sheet
 */
function drawRuler(sheet) {
  const { context, profile, inks, frame } = sheet;
  const [left, right, base] = [frame.left, frame.right, frame.bottom + RULER_HEIGHT + 6];
  const powers = [...profile.trials].map(Math.log10);
  const [low, high] = [Math.min(...powers) - 0.5, Math.max(...powers) + 0.5];
  const box = { left: left + TAG, right: right - TAG, top: base - 5, bottom: base };
  const ruler = plotIn(box, [low, high, 0, 1], { x: { ticks: powerTicks }, y: { ticks: [] } });
  drawGrid(context, ruler, inks);
  drawAxes(context, ruler, inks);
  drawLine(context, level(frame, base), inks.muted, 1);
  shade(sheet, (alpha) => ruler.x(Math.log10(alpha)), base - 24, base);
  write(sheet, "every trial, on a log scale", left, base - 35, "left");
  drawTrials(
    sheet,
    powers.map((power, index) => ({ x: ruler.x(power), y: base - 13, index })),
  );
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {SearchPlot} profile
 * @param {{ width: number, height: number }} size
 * @param {Inks} inks
 * @param {string} color
 */
export function drawProfile(context, profile, { width, height }, inks, color) {
  const { trials, reach, limits } = profile;
  const isSpread = trials.length > 1 && trials.some((alpha) => alpha > reach || alpha < reach / 40);
  const hasRuler = isSpread && height >= 230;
  const margin = clamp(width / 24, 10, 24);
  const [left, right] = [margin, width - margin];
  const bottom = height - margin - 16 - (hasRuler ? RULER_HEIGHT + 6 : 0);
  const sheetFrom = (/** @type {number} */ top) => {
    const frame = plotIn({ left, right, top, bottom }, [0, reach, ...limits], { y: { ticks: [] } });
    return { context, profile, inks, color, frame };
  };
  const sheet = sheetFrom(margin + 25 + drawKey(sheetFrom(margin + 27)));
  drawBackground(sheet);
  drawLines(sheet);
  write(sheet, profile.label, left, margin + 7, "left", inks.ink);
  const hasRoom = context.measureText(`${profile.label}   ${profile.start}`).width < right - left;
  if (hasRoom) write(sheet, profile.start, right, margin + 7, "right");
  markCurve(sheet, hasRuler);
  if (hasRuler) drawRuler(sheet);
}
