/** Converts x and f to pixels. Unlike on the map, the two axes have different scales. */

import { clamp } from "../../lib/numbers.js";
import { frameOf } from "../map/frame.js";

/**
 * @import { CurvePicture, MapWindow } from "../../types.js"
 * @import { Frame } from "../map/frame.js"
 */

/**
 * @param {MapWindow} window
 * @param {number} size
 * @param {CurvePicture | null} graph
 * @returns {Frame}
 */
export function curveFrame(window, size, graph) {
  const flat = frameOf({ ...window, center: [window.center[0], 0] }, size);
  const { bottom = -1, top = 1 } = graph ?? {};
  const y = (/** @type {number} */ height) => (size * (top - height)) / (top - bottom);
  return {
    ...flat,
    window,
    y,
    pointAt: (px) => flat.pointAt(px, 0).slice(0, 1),
    // f grows much faster than x, so an arrow aimed from the center would always point up.
    towards: (px, py, inset) => {
      const [right, down] = [px, py].map((at) => Math.sign(at - clamp(at, 0, size)));
      // In a corner it keeps clear of the axes' names.
      const margin = right ? 2.5 * inset : inset;
      const at = [clamp(px, inset, size - inset), clamp(py, margin, size - margin)];
      return [...at, Math.atan2(down, right)];
    },
    pixelOf: ([x]) => {
      const height = graph?.y[graph.x.findIndex((sample) => sample >= x)] ?? Number.NaN;
      return [flat.x(x), Number.isNaN(height) ? size / 2 : clamp(y(height), 0, size)];
    },
  };
}
