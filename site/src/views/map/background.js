/** The map's background: relief, contours, constraints, critical points and axes. */

import { circle, cross, rimmedText, setFont, stroke, trace } from "../../lib/drawing.js";
import { drawInnerAxes, plotIn } from "../plot.js";
import { basins } from "./basins.js";
import { drawRegion } from "./region.js";

/**
 * @import { ContourLabel, LandscapeInfo, MapWindow, RegionOutline } from "../../types.js"
 * @import { Frame } from "./frame.js"
 * @import { Inks } from "../../lib/appearance.js"
 *
 * @typedef {object} Contours Places run from −1 to 1 across their window.
 * @property {ArrayLike<number>} contours x and y, with NaN between lines.
 * @property {ContourLabel[]} [labels] A draft has none.
 */

/** A map has room for one contour's value for each so many pixels of its side. */
const PIXELS_PER_LABEL = 42;
const CAPTION_HEIGHT = 46;

/**
 * Draw a picture of a window where that window lies in the frame.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {CanvasImageSource} image
 * @param {MapWindow} window
 */
function drawPicture(context, frame, image, { center, halfWidth }) {
  const half = halfWidth * frame.scale;
  const [x, y] = frame.pixelOf(center);
  context.drawImage(image, x - half, y - half, 2 * half, 2 * half);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Contours} drawn
 * @param {MapWindow} window
 * @param {Inks} inks
 */
function drawContours(context, frame, { contours, labels = [] }, window, inks) {
  const [x0, y0] = frame.pixelOf(window.center);
  const half = window.halfWidth * frame.scale;
  const fontSize = frame.size > 700 ? 13 : frame.size > 400 ? 11 : 10;
  context.save();
  setFont(context, `${fontSize}px`);
  Object.assign(context, { fillStyle: inks.ink, globalAlpha: 0.8 });
  // A picture that has been zoomed far out would crowd its labels until the next one comes.
  const most = half > 0.35 * frame.size ? frame.size / PIXELS_PER_LABEL : 0;
  const written = labels.filter(({ up }) => y0 - up * half > CAPTION_HEIGHT).slice(0, most);
  const gaps = written.map(({ text, right, up, angle }) => {
    const [x, y] = [x0 + right * half, y0 - up * half];
    context.save();
    context.translate(x, y);
    context.rotate(-angle);
    context.fillText(text, 0, 0.5);
    context.restore();
    const reach = context.measureText(text).width / 2 + 2;
    return { x, y, cos: Math.cos(angle), sin: -Math.sin(angle), reach };
  });
  /** @type {(px: number, py: number) => boolean} */
  const isInGap = (px, py) =>
    gaps.some(
      ({ x, y, cos, sin, reach }) =>
        Math.abs((px - x) * cos + (py - y) * sin) < reach &&
        Math.abs((py - y) * cos - (px - x) * sin) < fontSize / 2,
    );

  context.beginPath();
  for (let i = 0, isJoined = false; i < contours.length; i += 2) {
    const [x, y] = [x0 + contours[i] * half, y0 - contours[i + 1] * half];
    const shows = !Number.isNaN(x) && !isInGap(x, y);
    if (shows && isJoined) context.lineTo(x, y);
    else if (shows) context.moveTo(x, y);
    isJoined = shows;
  }
  context.globalAlpha = inks.theme === "dark" ? 0.22 : 0.3;
  stroke(context, inks.ink, 0.8);
  context.restore();
}

/**
 * Say in the top corner what kind of picture this is.
 * @param {CanvasRenderingContext2D} context
 * @param {number} size
 * @param {string} text
 * @param {Inks} inks
 */
export function drawCaption(context, size, text, inks) {
  setFont(context, size < 420 ? "11px" : "12px", "right");
  // On two lines, so that it clears the axis's name on a phone.
  for (const [row, line] of text.split(/(?<=,) /).entries()) {
    rimmedText(context, line, size - 12, 16 + 15 * row, inks.ink, inks.card);
  }
}

/**
 * The minimum is named on its right, unless that is the picture's edge.
 * @param {Frame} frame
 * @param {number} x
 */
export function sideOfName(frame, x) {
  return frame.x(x) > frame.size - 70 ? -1 : 1;
}

/**
 * A target on each lowest minimum, a small ring on the others, and a cross on each saddle.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {LandscapeInfo} landscapeInfo
 * @param {Inks} inks
 */
function drawCriticalPoints(context, frame, { minima, saddles, floors, sign }, inks) {
  context.strokeStyle = "#fff";
  context.fillStyle = "#fff";
  context.lineWidth = 1.5;
  for (const { at, lowest } of minima) {
    const [x, y] = [frame.x(at[0]), frame.y(at[1])];
    circle(context, x, y, lowest ? 9 : 3);
    context.stroke();
    circle(context, x, y, lowest ? 2 : 0);
    context.fill();
  }
  for (const at of floors) {
    circle(context, frame.x(at[0]), frame.y(at[1]), 1.4);
    context.fill();
  }
  context.strokeStyle = inks.ink;
  for (const at of saddles) {
    trace(context, ...cross(frame.x(at[0]), frame.y(at[1])));
    context.stroke();
  }

  const only = minima.filter(({ lowest }) => lowest);
  if (only.length !== 1) return;

  const [x, y] = only[0].at;
  const side = sideOfName(frame, x);
  setFont(context, "12px", side > 0 ? "left" : "right", "top");
  const word = sign > 0 ? "minimum" : "maximum";
  rimmedText(context, word, frame.x(x) + 9 * side, frame.y(y) + 11, inks.ink, inks.card);
}

/** @type {(context: CanvasRenderingContext2D, frame: Frame, names: string[], inks: Inks) => void} */
function drawAxes(context, { size, window: { center, halfWidth } }, names, inks) {
  const extent = center.flatMap((at) => [at - halfWidth, at + halfWidth]);
  const [x, y] = names.map((label) => ({ label, spacing: size / (size > 500 ? 6 : 5) }));
  const box = { left: 0, right: size, top: 0, bottom: size };
  drawInnerAxes(context, plotIn(box, extent, { x, y }), inks);
}

/**
 * Draw the whole background, on the page or in a saved figure.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {LandscapeInfo} landscape
 * @param {Partial<Contours> & { relief?: CanvasImageSource | null, region?: RegionOutline | null, window: MapWindow }} rendered
 *   What Python has rendered so far, and of which window.
 * @param {Inks} inks
 */
export function drawBackground(context, frame, landscape, rendered, inks) {
  const { relief, contours = [], labels, region, window } = rendered;
  const basinsPicture = basins.value?.picture;
  if (relief) drawPicture(context, frame, relief, window);
  if (basinsPicture) drawPicture(context, frame, basinsPicture.image, basinsPicture.window);
  drawContours(context, frame, { contours, labels }, window, inks);
  drawRegion(context, frame, region, window, inks);
  drawCriticalPoints(context, frame, landscape, inks);
  drawAxes(context, frame, landscape.axes, inks);
}
