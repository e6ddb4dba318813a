/** Chooses the square window, a center and a half-width, in which a picture shows some points. */

/** @import { MapWindow, Point } from "../types.js" */

/** The margin around the points, as a fraction of their half-range. It keeps them clear of the axes' numbers. */
const ROOM = 0.4;
/** A start that is dragged to the edge may be rounded to just beyond it. */
const SLACK = 1.01;
/** No picture could show both a window and a point this many of its widths away. */
const TOO_FAR = 1e15;

/**
 * @param {MapWindow} window
 * @param {Point[]} points
 */
export function holds({ center, halfWidth }, points) {
  return points.every((at) =>
    at.every((value, i) => Math.abs(value - center[i]) <= SLACK * halfWidth),
  );
}

/**
 * Return the smallest window that contains some points, with a margin.
 * @param {Point[]} points
 * @returns {MapWindow}
 */
export function around(points, room = ROOM) {
  const spans = points[0].map((_, i) => {
    const values = points.map((at) => at[i]);
    return [Math.min(...values), Math.max(...values)];
  });
  const reach = Math.max(...spans.map(([low, high]) => (high - low) / 2));
  const halfWidth = Number(((1 + room) * reach).toPrecision(2));
  // Round numbers keep a link short.
  const decimals = Math.min(Math.max(2 - Math.floor(Math.log10(halfWidth)), 0), 100);
  const center = spans.map(([low, high]) => Number(((low + high) / 2).toFixed(decimals)));
  return { center, halfWidth };
}

/**
 * Return the window if it contains the points, or else one that contains both it and them.
 * @param {MapWindow} window
 * @param {Point[]} points
 */
export function widened(window, points) {
  const { center, halfWidth } = window;
  const near = points.filter((at) => holds({ center, halfWidth: TOO_FAR * halfWidth }, [at]));
  if (holds(window, near)) return window;
  const corners = [-1, 1].map((side) => center.map((c) => c + (side * halfWidth) / (1 + ROOM)));
  return around([...corners, ...near]);
}
