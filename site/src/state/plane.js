/** The plane that the map shows: the landscape's own two variables, or a slice through more. */

import { computed, effect } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { same, stable } from "../lib/reactive.js";
import { around, holds } from "../lib/windows.js";
import { PRIORITY, query } from "../python/ask.js";
import { allows } from "./locks.js";
import { runners, selectedRunner } from "./runs.js";
import { landscapeInfo, sceneIsKnown, selectedBall, solo, startOf } from "./scene.js";
import {
  closestAt,
  isSliced,
  layer,
  pathCorners,
  shownRunners,
  sliceVariables,
  sliceWindow,
  wholeView,
} from "./views.js";

/**
 * @import { Ball, Point } from "../types.js"
 * @import { Runner } from "./runs.js"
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

/** The next slice is oriented like this one, so that the picture does not flip while a slider moves. */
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

export const slice = stable(() => answer.value.value);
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

/** The answer for each ball number: its path as far as it is known, seen on the slice. */
const projections = Array.from({ length: catalog.mostBalls }, (_, index) =>
  query(
    "slice.path",
    () => {
      const runner = runners.value.find(({ ball }) => ball.number === index + 1);
      if (!slice.value || !runner) return null;
      const { ball, run } = runner;
      const scene = run && solo(ball);
      return { plane: slice.value.plane, start: startOf(ball), steps: run?.steps ?? 0, scene };
    },
    { priority: PRIORITY.picture, subject: () => wanted.value && subject(wanted.value) },
  ),
);

/**
 * A ball's path in the map's coordinates, once that is known.
 * @param {Runner} runner
 * @returns {Float64Array | undefined}
 */
export function pathOnMap({ ball, run }) {
  return run && slice.value ? projections[ball.number - 1].value.value?.path : run?.path;
}

/**
 * @param {Ball} ball
 * @returns {Point}
 */
export function startOnMap(ball) {
  const start = startOf(ball);
  if (!slice.value) return start;
  if (sliceVariables.value) return sliceVariables.value.map((index) => start[index]);
  const path = projections[ball.number - 1].value.value?.path;
  return path ? [path[0], path[1]] : [Number.NaN, Number.NaN];
}

effect(() => {
  const isFunction = landscapeInfo.value.box === "code" && !isSliced.value;
  const corners = isFunction
    ? shownRunners.value.flatMap(({ run, current }) => (current && run?.corners) || [])
    : [];
  if (!same(corners, pathCorners.peek())) pathCorners.value = corners;
});

/** The window that just holds the paths on show. Of a diverging path, only the part on the map counts. */
export function pathsWindow() {
  const whole = wholeView.value;
  const n = whole.center.length;
  const [low, high] = [Infinity, -Infinity].map((far) => whole.center.map(() => far));
  for (const runner of shownRunners.value) {
    const path = pathOnMap(runner) ?? new Float64Array();
    for (let i = 0; i < path.length; i += n) {
      const at = Array.from(path.subarray(i, i + n));
      if (!runner.run?.corners && !holds(whole, [at])) continue;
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
