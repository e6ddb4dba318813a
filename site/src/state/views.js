/** What the visitor is looking at. None of it changes a run. */

import { batch, computed, signal } from "@preact/signals";
import { clamp } from "../lib/numbers.js";
import { same, stable } from "../lib/reactive.js";
import { holds, widened } from "../lib/windows.js";
import { withheld } from "./locks.js";
import { runners, selectedRunner } from "./runs.js";
import { landscapeInfo, scene, selectedBall, selectedControls, startOf } from "./scene.js";

/** @import { MapWindow, Point, Pose } from "../types.js" */

export const PANEL_NAMES = [
  "function",
  "result",
  "data",
  "checks",
  "theory",
  "tuning",
  "contest",
  "inspector",
  "table",
  "code",
];

/** In an embedded lab, the parts that it shows. */
export const embedded = signal(/** @type {string[] | null} */ (null));

/** The picture that the visitor last chose, which this landscape may not have. */
export const chosenLayer = signal("");

/** Whether the selected ball has a line search at any step. */
export const searches = computed(() => {
  const { settings, changes } = selectedBall.value;
  const first = { search: selectedControls.value.search?.suggested, ...settings };
  return [first, ...changes.map((change) => change.settings)].some(({ search }) => search);
});

/** The pictures on offer: the landscape's, and the selected ball's own. */
export const layers = stable(() =>
  [...landscapeInfo.value.pictures, ...(searches.value ? ["search"] : [])].filter(
    (name) => !withheld.value.includes(name),
  ),
);

/** What the big picture shows. */
export const layer = computed(() =>
  layers.value.includes(chosenLayer.value) ? chosenLayer.value : layers.value[0],
);

/** Whether a corner of the map shows the model. */
export const hasInset = computed(
  () => landscapeInfo.value.pictures.includes("model") && ["map", "basins"].includes(layer.value),
);

/** The panels that were asked for. The first is open, and the tabs of the rest are marked. */
export const namedPanels = signal(/** @type {string[]} */ ([]));

/** What is enlarged on the stage: a panel's name, "chart", or "" for nothing. */
export const enlargedPanel = signal("");

/** @param {string} name A panel that does not open by itself. */
export function panelIsOpen(name) {
  return computed(() => namedPanels.value[0] === name || enlargedPanel.value === name);
}

/** @param {string} name */
export function showPanel(name) {
  const marked = namedPanels.value.slice(1).filter((other) => other !== name);
  namedPanels.value = [name, ...marked];
}

/** Which quantity the chart plots. */
export const chartMeasure = signal("height");

/** What charts and rankings count. */
export const UNITS = /** @type {const} */ (["step", "evaluation", "row", "epoch"]);
export const chosenUnit = signal(/** @type {(typeof UNITS)[number]} */ ("step"));
/** Rows and epochs are counted only where there are data. */
export const offeredUnits = computed(() => UNITS.slice(0, landscapeInfo.value.rows ? 4 : 2));
export const unit = computed(() =>
  offeredUnits.value.includes(chosenUnit.value) ? chosenUnit.value : "step",
);

/** Whether the charts' step axis is logarithmic. Null leaves it to the balls' counts. */
export const logSteps = signal(/** @type {boolean | null} */ (null));

/** How many times faster than usual a run plays. */
export const speed = signal(1);

/** Whether the selected ball is shown alone. */
export const soloed = signal(false);

/** The runners to draw, from the back to the front: the selected one is last. */
export const shownRunners = computed(() => {
  const front = selectedRunner.value;
  const others = runners.value.filter(({ ball }) => ball.number !== front.ball.number);
  return soloed.value ? [front] : [...others, front];
});

/** The tuning map's axes, coloring and steps, where the visitor has chosen them. */
export const tuningChoices = signal(/** @type {Record<string, string>} */ ({}));

/** Whether the visitor has found out how to place the ball. */
export const hasPlaced = signal(false);

/** Whether the map shows a cloud of copies of a noisy ball. */
export const showsCloud = signal(false);

/** Beyond two variables, the map shows a slice. */
export const isSliced = computed(() => landscapeInfo.value.pictures.includes("slice"));

/** The indices of the variables that the visitor last chose to slice along. */
export const chosenVariables = signal(/** @type {number[]} */ ([]));

/** Those two, if this landscape has them. Null is the plane of the path. */
export const sliceVariables = stable(() => {
  const chosen = [...new Set(chosenVariables.value)];
  const exist = chosen.length === 2 && chosen.every((index) => index in landscapeInfo.value.names);
  return isSliced.value && exist ? chosen : null;
});

/** The window that Python chose for the slice. Only plane.js writes it. */
export const sliceWindow = signal(/** @type {MapWindow} */ ({ center: [0, 0], halfWidth: 1 }));

const home = stable(() => ({
  variables: sliceVariables.value,
  kind: landscapeInfo.value.spec.kind,
  window: landscapeInfo.value.window,
}));

/** A zoom belongs to the map it was made on, so another landscape opens whole. */
const zoom = signal(/** @type {{ home: unknown, window: MapWindow } | null} */ (null));

const starts = stable(() => scene.value.balls.map(startOf));
/** The corners of the paths on a function, which has no map of its own. Only plane.js writes it. */
export const pathCorners = signal(/** @type {number[][]} */ ([]));
const framings = signal(0);
/** @type {{ key: unknown, window: MapWindow } | undefined} */
let framed;

/** The landscape's window, widened to hold the starts and `pathCorners`. It does not shrink under a drag. */
export const wholeView = computed(() => {
  if (isSliced.value) return sliceWindow.value;
  const reached = pathCorners.value.filter((at) => at.length === starts.value[0].length);
  const [key, points] = [
    [home.value, framings.value],
    [...starts.value, ...reached],
  ];
  if (!framed || !same(framed.key, key) || !holds(framed.window, points)) {
    framed = { key, window: widened(home.value.window, points) };
  }
  return framed.window;
});

/** Fit the whole view to the starts as they now stand. */
export function frameStarts() {
  framings.value += 1;
}

/** The range of each variable that the picture shows. */
export const viewport = stable(() =>
  zoom.value && same(zoom.value.home, home.value) ? zoom.value.window : wholeView.value,
);

export const isZoomed = computed(() => !same(viewport.value, wholeView.value));

/** @param {MapWindow | null} window Null brings the whole map back. */
export function lookAt(window) {
  batch(() => {
    zoom.value = window && { home: home.value, window };
    if (!window) frameStarts();
  });
}

/**
 * The least half-width. Any closer and neighboring pixels would have the same coordinates.
 * @param {Point} center
 */
export function closestAt(center) {
  const whole = home.value.window.halfWidth;
  return Math.max(whole * 1e-6, ...center.map((value) => Math.abs(value) * 1e-10));
}

/**
 * Magnify about a point, which keeps its place on the screen.
 * @param {number} factor
 * @param {Point} [about]
 */
export function magnify(factor, about = viewport.value.center) {
  const { center, halfWidth: old } = viewport.value;
  const halfWidth = clamp(
    old / factor,
    closestAt(center),
    Math.max(old, wholeView.value.halfWidth * 1e4),
  );
  const moved = about.map((value, axis) => value + ((center[axis] - value) * halfWidth) / old);
  lookAt({ center: moved, halfWidth });
}

/** The 3-D view's scale, like its pose, belongs to the landscape on which it was chosen. */
const scale = signal(/** @type {{ kind: string, heights: string } | null} */ (null));

/** "true" or "log", or null for the scale that suits the landscape. */
export const heights = computed(() =>
  scale.value?.kind === home.value.kind ? scale.value.heights : null,
);

/** @param {string | null} wanted */
export function chooseHeights(wanted) {
  scale.value =
    wanted === "true" || wanted === "log" ? { kind: home.value.kind, heights: wanted } : null;
}

/** Like a zoom, a pose belongs to the landscape on which it was taken. */
const pose = signal(/** @type {{ kind: string, pose: Pose } | null} */ (null));

/** The 3-D camera's pose, once the visitor has moved it. */
export const camera = computed(() =>
  pose.value?.kind === home.value.kind ? pose.value.pose : null,
);

/** @param {Pose | null} wanted Null goes back to the landscape's default pose. */
export function setCamera(wanted) {
  pose.value = wanted && {
    kind: home.value.kind,
    pose: { ...wanted, tilt: clamp(wanted.tilt, 0.03, 1.55), zoom: clamp(wanted.zoom, 0.6, 5) },
  };
}
