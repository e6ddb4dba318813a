/** The plane that the map shows: the landscape's own two variables, or a slice through more. */

import { computed, effect } from "@preact/signals";
import { stable } from "../lib/reactive.js";
import { around, holds } from "../lib/windows.js";
import { PRIORITY, query } from "../python/ask.js";
import { allows } from "./locks.js";
import { selectedRunner } from "./runs.js";
import { landscapeInfo, sceneIsKnown, selectedBall, solo, startOf } from "./scene.js";
import {
  closestAt,
  isSliced,
  layer,
  shownRunners,
  sliceVariables,
  sliceWindow,
  wholeView,
} from "./views.js";

/**
 * @import { LandscapeInfo, MapWindow, Point } from "../types.js"
 *
 * @typedef {{ origin: Point, directions: Point[] }} Plane
 * @typedef {Pick<LandscapeInfo, "axes" | "minima" | "saddles">} Landmarks
 * @typedef {Landmarks & { plane: Plane, window: MapWindow, label: string, caption: string }} Slice
 */

const wanted = stable(() => {
  if (layer.value !== "slice" || !sceneIsKnown.value) return null;
  const { spec, names } = landscapeInfo.value;
  return {
    landscape: spec,
    start: startOf(selectedBall.value),
    variables: sliceVariables.value?.map((index) => names[index]) ?? null,
    scene: selectedRunner.value.error ? null : solo(selectedBall.value),
  };
});

/** @type {(args: NonNullable<typeof wanted.value>) => string} */
const subject = ({ landscape, start, variables }) =>
  `${landscape.kind} ${start.length} ${variables}`;

/** The next slice takes after this one, so that the picture does not flip while a slider moves. */
let shown = { about: "", last: {} };

const answer = query(
  "slice.plane",
  () =>
    wanted.value && {
      ...wanted.value,
      last: shown.about === subject(wanted.value) ? shown.last : null,
    },
  { priority: PRIORITY.picture, afterDraft: PRIORITY.longRun, subject },
);

export const slice = stable(() => /** @type {Slice | null} */ (answer.value.value));
export const sliceLegend = () => answer.value.error?.message ?? slice.value?.caption ?? "";

effect(() => {
  if (!slice.value || !wanted.value) return;
  const { plane, window } = slice.value;
  shown = { about: subject(wanted.value), last: { plane, window } };
  sliceWindow.value = window;
});

/** The landscape as the map shows it, or null while there is no map to draw. */
export const mapped = computed(() => {
  if (!sceneIsKnown.value) return null;
  const info = landscapeInfo.value;
  if (info.pictures.includes("map")) return info;
  if (!slice.value) return null;
  const { axes, minima, saddles } = slice.value;
  return { ...info, axes, minima, saddles, floors: [] };
});

/**
 * Look straight down on the plane.
 * @param {ArrayLike<number>} points The variables of each point in turn.
 * @param {Plane} plane
 */
function seenOn(points, { origin, directions: [across, up] }) {
  const n = origin.length;
  const flat = new Float64Array(2 * Math.floor(points.length / n));
  for (let k = 0; 2 * k < flat.length; k += 1) {
    for (let i = 0; i < n; i += 1) {
      const offset = points[k * n + i] - origin[i];
      flat[2 * k] += offset * across[i];
      flat[2 * k + 1] += offset * up[i];
    }
  }
  return flat;
}

/** @param {Point} point */
export function pointOnMap(point) {
  return slice.value ? [...seenOn(point, slice.value.plane)] : point;
}

/** @type {WeakMap<Float64Array, { plane: Plane, flat: Float64Array }>} */
const projections = new WeakMap();

/** @param {Float64Array} path */
export function pathOnMap(path) {
  const plane = slice.value?.plane;
  if (!plane) return path;
  let known = projections.get(path);
  if (known?.plane !== plane) {
    known = { plane, flat: seenOn(path, plane) };
    projections.set(path, known);
  }
  return known.flat;
}

/** The window that just holds the paths on show. A ball that is lost counts while it is on the map. */
export function pathsWindow() {
  const whole = wholeView.value;
  const n = whole.center.length;
  const [low, high] = [Infinity, -Infinity].map((far) => whole.center.map(() => far));
  for (const { run } of shownRunners.value) {
    const path = run ? pathOnMap(run.path) : new Float64Array();
    for (let i = 0; i < path.length; i += n) {
      const at = Array.from(path.subarray(i, i + n));
      if (!run?.corners && !holds(whole, [at])) continue;
      at.forEach((value, axis) => {
        [low[axis], high[axis]] = [Math.min(low[axis], value), Math.max(high[axis], value)];
      });
    }
  }
  if (!high.some((value, axis) => value > low[axis])) return null;
  const window = around([low, high], 0.25);
  return { ...window, halfWidth: Math.max(window.halfWidth, closestAt(window.center)) };
}

/** The plane of the path moves with the start, so no start can be placed on it. */
export const canPlace = computed(
  () => allows("start") && (!isSliced.value || Boolean(slice.value && sliceVariables.value)),
);

/**
 * The selected ball's start, moved to a point of the picture.
 * @param {Point} point
 */
export function startMovedTo(point) {
  if (!sliceVariables.value) return point;
  const [across, up] = sliceVariables.value;
  return startOf(selectedBall.value).with(across, point[0]).with(up, point[1]);
}
