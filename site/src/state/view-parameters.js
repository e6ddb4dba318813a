/** The part of a link that says what to look at. A value that makes no sense is ignored. */

import { batch } from "@preact/signals";
import { cursor, ended, moveTo, replay } from "./playback.js";
import { landscapeInfo, scene, selectedBall, selectedNumber } from "./scene.js";
import {
  camera,
  chartMeasure,
  chooseHeights,
  chosenLayer,
  chosenUnit,
  chosenVariables,
  enlargedPanel,
  heights,
  isZoomed,
  layer,
  logSteps,
  lookAt,
  namedPanels,
  PANEL_NAMES,
  setCamera,
  showsCloud,
  sliceVariables,
  soloed,
  tuningChoices,
  UNITS,
  unit,
  viewport,
} from "./views.js";

/**
 * How each parameter is written (false leaves it out) and read (null if it is absent).
 * @type {Record<string, { write: () => string | false, read: (text: string | null) => unknown }>}
 */
const PARAMETERS = {
  ball: {
    write: () => selectedBall.value !== scene.value.balls[0] && `${selectedBall.value.number}`,
    read: (text) => set(selectedNumber, Number(text)),
  },
  layer: {
    write: () => layer.value !== landscapeInfo.value.pictures[0] && layer.value,
    read: (text) => set(chosenLayer, text ?? ""),
  },
  slice: {
    write: () => sliceVariables.value?.map((index) => index + 1).join(".") ?? false,
    read: (text) => set(chosenVariables, text?.split(".", 3).map((part) => Number(part) - 1) ?? []),
  },
  zoom: {
    write: () => isZoomed.value && [...viewport.value.center, viewport.value.halfWidth].join("_"),
    read: (text) => {
      const numbers = (text ?? "").split("_").map(Number);
      const [center, halfWidth] = [numbers.slice(0, -1), numbers[numbers.length - 1]];
      const fits = center.length === Math.min(landscapeInfo.value.names.length, 2);
      const sane = [...numbers, 1 / halfWidth].every((value) => Math.abs(value) < 1e60);
      const visible = halfWidth > 1e-12 * Math.max(...center.map(Math.abs));
      lookAt(fits && sane && visible ? { center, halfWidth } : null);
    },
  },
  camera: {
    write: () => {
      const pose = layer.value === "surface" && camera.value;
      return pose ? [pose.bearing, pose.tilt, pose.zoom].map((n) => n.toFixed(3)).join("_") : false;
    },
    read: (text) => {
      const [bearing, tilt, zoom] = (text ?? "").split("_").map(Number);
      setCamera(
        [bearing, tilt, zoom].every((value) => Math.abs(value) < 1e6)
          ? { bearing, tilt, zoom }
          : null,
      );
    },
  },
  heights: {
    write: () => (layer.value === "surface" && heights.value) || false,
    read: chooseHeights,
  },
  panels: {
    write: () => namedPanels.value.join("."),
    read: (text) =>
      set(
        namedPanels,
        [...new Set(text?.split(".", 20))].filter((name) => PANEL_NAMES.includes(name)),
      ),
  },
  large: {
    write: () => enlargedPanel.value,
    read: (text) =>
      set(enlargedPanel, [...PANEL_NAMES, "chart"].find((name) => name === text) ?? ""),
  },
  chart: {
    write: () => chartMeasure.value !== "height" && chartMeasure.value,
    read: (text) => set(chartMeasure, text || "height"),
  },
  count: {
    write: () => unit.value !== "step" && `${unit.value}s`,
    read: (text) => set(chosenUnit, UNITS.find((one) => `${one}s` === text) ?? "step"),
  },
  tuning: {
    write: () => Object.entries(tuningChoices.value).flat().join("."),
    read: (text) => {
      const pairs = [...(text ?? "").matchAll(/([^.]+)\.([^.]+)/g)];
      set(tuningChoices, Object.fromEntries(pairs.map(([, key, value]) => [key, value])));
    },
  },
  stretch: {
    write: () => logSteps.value !== null && `${Number(logSteps.value)}`,
    read: (text) => set(logSteps, text === null ? null : text !== "0"),
  },
  alone: {
    write: () => soloed.value && "1",
    read: (text) => set(soloed, text !== null),
  },
  cloud: {
    write: () => showsCloud.value && "1",
    read: (text) => set(showsCloud, text !== null),
  },
};

/**
 * @template T
 * @param {{ value: T }} target
 * @param {T} value
 */
function set(target, value) {
  target.value = value;
}

export function writeViews() {
  const entries = Object.entries(PARAMETERS).map(([name, { write }]) => [name, write() || ""]);
  return new URLSearchParams(entries.filter(([, text]) => text)).toString();
}

/** Where the timeline stands. A shared link holds this, but the address does not. */
export function writeMoment() {
  if (ended.value) return "step=end";
  return cursor.value >= 1 ? `step=${Math.floor(cursor.value)}` : "";
}

/** @param {URLSearchParams} given */
export function readViews(given) {
  batch(() => {
    for (const [name, { read }] of Object.entries(PARAMETERS)) read(given.get(name));
    const at = given.get("step") === "end" ? Infinity : Math.floor(Number(given.get("step")));
    if (given.has("play")) replay();
    else moveTo(Math.max(at || 0, 0));
  });
}
