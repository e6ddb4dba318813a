/** From the landscape's coordinates to pixels, and back. */

/**
 * @import { MapWindow, Point } from "../../types.js"
 * @typedef {ReturnType<typeof frameOf>} Frame
 */

/**
 * @param {MapWindow} window
 * @param {number} size The square's side in pixels.
 */
export function frameOf(window, size) {
  const [cx, cy] = window.center;
  const scale = size / (2 * window.halfWidth);
  return {
    window,
    size,
    scale,
    x: (/** @type {number} */ x) => size / 2 + (x - cx) * scale,
    y: (/** @type {number} */ y) => size / 2 - (y - cy) * scale,
    /** @type {(point: Point) => number[]} */
    pixelOf: ([x, y]) => [size / 2 + (x - cx) * scale, size / 2 - (y - cy) * scale],
    /** @type {(px: number, py: number) => Point} */
    pointAt: (px, py) => [cx + (px - size / 2) / scale, cy - (py - size / 2) / scale],
    /** @type {(px: number, py: number) => boolean} */
    shows: (px, py) => px >= 0 && px <= size && py >= 0 && py <= size,
    /** @type {(px: number, py: number, inset: number) => number[]} The place and angle of an arrow at the edge that points to a pixel beyond it. */
    towards: (px, py, inset) => {
      const angle = Math.atan2(py - size / 2, px - size / 2);
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const reach = (size / 2 - inset) / Math.max(Math.abs(cos), Math.abs(sin));
      return [size / 2 + reach * cos, size / 2 + reach * sin, angle];
    },
  };
}

/** @param {MapWindow} window As Python's requests take it. */
export function windowArguments({ center, halfWidth }) {
  return { center, half_width: halfWidth };
}

/** @param {ReturnType<typeof windowArguments>} args */
export function windowOf({ center, half_width }) {
  return { center, halfWidth: half_width };
}

const MARGIN = 20;

/**
 * Cut a segment to a square of `size` pixels and a margin, since canvases mishandle huge numbers.
 * @param {number} x0
 * @param {number} y0
 * @param {number} x1
 * @param {number} y1
 * @param {number} size
 * @returns {number[] | null} Both ends of what is left, if anything is.
 */
export function clipped(x0, y0, x1, y1, size) {
  const [low, high] = [-MARGIN, size + MARGIN];
  if (Math.min(x0, y0, x1, y1) >= low && Math.max(x0, y0, x1, y1) <= high) return [x0, y0, x1, y1];
  const [dx, dy] = [x1 - x0, y1 - y0];
  const [ax, bx, ay, by] = [(low - x0) / dx, (high - x0) / dx, (low - y0) / dy, (high - y0) / dy];
  const enter = Math.max(0, Math.min(ax, bx), Math.min(ay, by));
  const leave = Math.min(1, Math.max(ax, bx), Math.max(ay, by));
  if (!(enter < leave)) return null;
  return [x0 + enter * dx, y0 + enter * dy, x0 + leave * dx, y0 + leave * dy];
}
