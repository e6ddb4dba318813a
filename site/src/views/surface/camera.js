/** The 3-D camera, and the projection of a point of the surface onto the screen. */

import { PerspectiveCamera, Vector3 } from "three";

/**
 * @import { Pose } from "../../types.js"
 * @typedef {ReturnType<typeof viewFrom>} View
 */

/** How tall a height of 1 stands, on a floor 2 wide. */
export const STRETCH = 1.2;
const DISTANCE = 11;

/**
 * @param {Pose} pose
 * @param {number} size The picture's side in CSS pixels.
 */
export function viewFrom({ bearing, tilt, zoom }, size) {
  const camera = new PerspectiveCamera(17.2, 1, DISTANCE - 3, DISTANCE + 3);
  const middle = new Vector3(0, 0, 0.47 * STRETCH);
  const level = Math.cos(tilt);
  camera.position
    .set(level * Math.cos(bearing), level * Math.sin(bearing), Math.sin(tilt))
    .multiplyScalar(DISTANCE)
    .add(middle);
  camera.up.set(0, 0, 1);
  camera.lookAt(middle);
  // Labels keep their size, so they need a greater share of a small picture.
  camera.zoom = zoom * (1.1 - 55 / Math.max(size, 200));
  // Room for the height's labels on the left, and for the axes' names below.
  camera.setViewOffset(size, size, -10, 6, size, size);
  camera.updateMatrixWorld();

  return {
    camera,
    size,
    /** @type {(point: ArrayLike<number>) => [number, number]} */
    pixel(point) {
      const { x, y } = new Vector3(point[0], point[1], point[2] * STRETCH).project(camera);
      return [((1 + x) * size) / 2, ((1 - y) * size) / 2];
    },
  };
}
