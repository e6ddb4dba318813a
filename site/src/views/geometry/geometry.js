/** Draws the geometry of the selected ball's next step, on the map, a slice or the curve. */

import { ballColor } from "../../lib/appearance.js";
import { pairs } from "../../lib/drawing.js";
import { whole } from "../../lib/numbers.js";
import { around } from "../../lib/windows.js";
import { geometry } from "../../state/closeup.js";
import { mapped, slice } from "../../state/plane.js";
import { nameOf, scene, selectedBall } from "../../state/scene.js";
import { sideOfName } from "../map/background.js";
import { extentOf, legibleFactor } from "./extent.js";
import { boxAround, drawLabels, drawPlate } from "./labels.js";
import { drawLens, drawShape, segmentsOf } from "./shapes.js";

/**
 * @import { Closeup, Point } from "../../types.js"
 * @import { Frame } from "../map/frame.js"
 * @import { Inks } from "../../lib/appearance.js"
 * @import { Placed } from "./shapes.js"
 */

/**
 * @param {Closeup} closeup
 * @param {Frame} frame
 * @param {number} times The magnification, about the ball.
 * @returns {(point: Point) => Point}
 */
function magnifier({ at }, frame, times) {
  const [x0, y0, scale] = [frame.x(at[0]), frame.y(at[1]), frame.scale * times];
  return ([x, y]) => [x0 + scale * (x - at[0]), y0 - scale * (y - at[1])];
}

/** @type {typeof onCurve} */
const onMap = (closeup, frame, times) =>
  closeup.shapes.map(({ points, ...shape }) => ({
    ...shape,
    pixels: pairs(points).map(magnifier(closeup, frame, times)),
  }));

/**
 * Place the shapes on a curve. Arrows and regions would overlap in one dimension, so each is drawn
 * at a height of its own. Only those are magnified.
 * @param {Closeup} closeup
 * @param {Frame} frame
 * @param {number} times
 * @returns {Placed[]}
 */
function onCurve({ at, shapes }, frame, times) {
  const [x0, y0] = [frame.x(at[0]), frame.y(at[1])];
  const down = y0 < frame.size / 2 ? 1 : -1;
  let level = y0 + 10 * down;
  return shapes.flatMap(({ points, ...shape }) => {
    if (shape.kind === "arrow" || shape.role === "region") {
      level += 22 * down;
      const pixels = pairs(points).map(([x]) => [x0 + frame.scale * times * (x - at[0]), level]);
      return [{ ...shape, pixels }];
    }
    const isHidden = shape.kind === "points" ? times > 1 : shape.role === "guide";
    const pixels = pairs(points).map(([x, y]) => [frame.x(x), frame.y(y)]);
    return isHidden ? [] : [{ ...shape, pixels }];
  });
}

/** @type {(segment: number[], share: number) => Point} */
const along = ([x0, y0, x1, y1], share) => [x0 + share * (x1 - x0), y0 + share * (y1 - y0)];

/**
 * Where a shape's name may go.
 * @param {Placed} shape
 * @param {Placed[]} shapes
 * @param {Frame} frame
 */
function anchorsOf(shape, shapes, { size, shows }) {
  // A course crowds towards its end, where there is no room for its name.
  const segments = segmentsOf(shape, size).filter(
    ([x0, y0, x1, y1]) => shape.role !== "course" || Math.hypot(x1 - x0, y1 - y0) > 6,
  );
  const spread = [0.5, 0.7, 0.3, 0.9, 0.1].map((share) => share * segments.length);
  const places = segments.length ? spread.map((t) => along(segments[Math.floor(t)], t % 1)) : [];
  // Arrows that fan out from one point, as multipliers do from a corner, are told apart at their tips.
  const last = shape.pixels[shape.pixels.length - 1];
  const arrowsMeet = shapes.some(
    (other) =>
      other !== shape &&
      other.kind === "arrow" &&
      other.pixels.some(([x, y]) => Math.hypot(x - last[0], y - last[1]) < 2),
  );
  const tip = shape.role === "refused" || (shape.kind === "arrow" && !arrowsMeet) ? [last] : [];
  return (shape.kind === "points" ? shape.pixels : [...tip, ...places]).filter(([x, y]) =>
    shows(x, y),
  );
}

/**
 * Dots along a line, a few pixels apart.
 * @param {number[]} segment
 */
function dotsOn(segment) {
  const count = Math.ceil(Math.hypot(segment[2] - segment[0], segment[3] - segment[1]) / 7);
  return Array.from({ length: count }, (_, i) => boxAround(along(segment, (i + 1) / count), 2));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {{ at: Point }[]} balls Their pixels, which the labels keep clear of.
 * @param {Inks} inks
 */
export function drawGeometry(context, frame, balls, inks) {
  const closeup = geometry.value;
  if (!closeup) return;
  const { size, window, shows } = frame;
  const axes = window.center.length;
  const isInView = shows(frame.x(closeup.at[0]), frame.y(closeup.at[1]));
  const { reach, points } = extentOf(closeup, axes);
  // A course is drawn to the map's scale: magnified, it would seem to leave the feasible region.
  const isToScale = !isInView || closeup.shapes.some(({ role }) => role === "course");
  const times = isToScale ? 1 : legibleFactor(reach, window);
  const shapes = (axes === 1 ? onCurve : onMap)(closeup, frame, times);
  context.save();
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  const tint = ballColor(selectedBall.value.number);
  if (times > 1 && axes === 2) {
    const pixels = points.map(magnifier(closeup, frame, times));
    const { center } = around(pixels);
    const radius = Math.max(...pixels.map(([x, y]) => Math.hypot(x - center[0], y - center[1])));
    drawLens(context, center, radius + 26, inks);
  }
  const inFront = (/** @type {Placed} */ { kind }) => Number(kind === "points");
  for (const shape of shapes.toSorted((a, b) => inFront(a) - inFront(b))) {
    drawShape(context, shape, size, tint, inks);
  }

  const marks = shapes.flatMap(({ kind, pixels }) => (kind === "points" ? pixels : []));
  const taken = [
    ...balls.map(({ at }) => boxAround(at, 9)),
    ...marks.map((at) => boxAround(at, 4)),
  ];
  for (const { at, lowest } of mapped.value?.minima ?? []) {
    const [x, y] = frame.pixelOf(at);
    // Keep clear of the word "minimum" in the background.
    if (lowest)
      taken.push(boxAround([x, y], 9), {
        x: x + 38 * sideOfName(frame, at[0]),
        y: y + 17,
        halfWidth: 28,
        halfHeight: 7,
      });
  }
  const words = [
    scene.value.balls.length > 1 && nameOf(selectedBall.value, closeup.step),
    closeup.headline,
    times > 1 && `step magnified ×${whole(times)}`,
  ].filter(Boolean);
  // A slice says what it is in the top corner.
  if (words.length)
    taken.push(drawPlate(context, words.join(" · "), size, slice.value ? 58 : 22, inks));
  const inked = shapes.flatMap((shape) => segmentsOf(shape, size).flatMap(dotsOn));
  const labels = shapes
    .filter(({ label }) => label)
    .map((shape) => ({ text: shape.label, anchors: anchorsOf(shape, shapes, frame) }))
    .sort((a, b) => a.anchors.length - b.anchors.length);
  drawLabels(context, labels, { size, taken, inked }, inks);
  context.restore();
}

/** The words that go with the geometry in a saved figure. */
export function geometryNote() {
  return geometry.value ? `Next step: ${geometry.value.sentence}` : "";
}
