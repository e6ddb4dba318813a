/** Finds which points the surface hides, so that their marks can be drawn faintly. */

import { STRETCH } from "./camera.js";

/**
 * @import { Ground } from "../../types.js"
 * @import { View } from "./camera.js"
 */

const CELLS = 48;
const CLEARANCE = 0.01;

/** @param {number} coordinate From −1 to 1. */
const cellOf = (coordinate) => Math.min(Math.floor(((coordinate + 1) / 2) * CELLS), CELLS - 1);

/** @type {WeakMap<Ground, Float32Array>} */
const floors = new WeakMap();

/**
 * The lowest height in each cell, so that a point lying on a slope is not hidden by that slope.
 * @param {Ground} ground
 */
function floorOf(ground) {
  const known = floors.get(ground);
  if (known) return known;
  const { points } = ground;
  const floor = new Float32Array(CELLS * CELLS).fill(Number.NaN);
  for (let i = 0; i < points.length; i += 3) {
    const cell = cellOf(points[i]) + CELLS * cellOf(points[i + 1]);
    if (!(floor[cell] < points[i + 2])) floor[cell] = points[i + 2];
  }
  floors.set(ground, floor);
  return floor;
}

/**
 * @param {Ground} ground
 * @param {View} view
 * @param {ArrayLike<number>} point
 */
export function isHidden(ground, { camera: { position: eye } }, point) {
  const floor = floorOf(ground);
  const [dx, dy, dz] = [eye.x - point[0], eye.y - point[1], eye.z / STRETCH - point[2]];
  const stride = 2 / CELLS / Math.hypot(dx, dy);
  for (let share = 2 * stride; share < 1; share += stride) {
    const [x, y] = [point[0] + share * dx, point[1] + share * dy];
    if (Math.max(Math.abs(x), Math.abs(y)) > 1) break;
    if (floor[cellOf(x) + CELLS * cellOf(y)] > point[2] + share * dz + CLEARANCE) return true;
  }
  return false;
}
