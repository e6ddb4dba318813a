/** How large a step's geometry is, and how much it must be magnified to be read. */

import { pairs } from "../../lib/drawing.js";

/** @import { Closeup, Point } from "../../types.js" */

/** A step smaller than SMALLEST is enlarged to MAGNIFIED. Both are fractions of the picture's width. */
const SMALLEST = 0.085;
const MAGNIFIED = 0.14;
/** Beyond this a step is rounding error. */
const MOST_MAGNIFIED = 1e12;

/**
 * Return how far the step reaches from the ball, the shapes' points within three times that
 * distance, and the ends of the arrows.
 * @param {Closeup} closeup
 * @param {number} axes 1 on a curve, where heights do not count.
 */
export function extentOf({ at, shapes }, axes) {
  const distance = (/** @type {Point} */ point) => Math.hypot(...point.map((x, i) => x - at[i]));
  const pointsOf = (/** @type {Closeup["shapes"]} */ some) =>
    some
      .flatMap(({ points }) => pairs(points).map((point) => point.slice(0, axes)))
      .filter((point) => point.every(Number.isFinite));
  const arrows = shapes.filter(({ kind }) => kind === "arrow");
  const reach = Math.max(0, ...pointsOf(arrows.length ? arrows : shapes).map(distance));
  const near = pointsOf(shapes).filter((point) => distance(point) <= 3 * reach);
  const ball = [...at.slice(0, axes)];
  return { reach, points: [ball, ...near], tips: [ball, ...pointsOf(arrows)] };
}

/**
 * A round factor that makes a length legible, or 1 if it is so already.
 * @param {number} length
 * @param {import("../../types.js").MapWindow} window
 */
export function legibleFactor(length, { halfWidth }) {
  const share = length / (2 * halfWidth);
  const wanted = MAGNIFIED / share;
  if (share >= SMALLEST || !(wanted < MOST_MAGNIFIED)) return 1;
  const power = 10 ** Math.floor(Math.log10(wanted));
  return power * ([1, 2, 3, 4, 5, 7].find((lead) => lead * power >= wanted) ?? 10);
}
