/** The map: stacks its canvases, and redraws each when what it shows changes. */

import { computed, effect } from "@preact/signals";
import { h, render } from "preact";
import { inks, theme } from "../../lib/appearance.js";
import { bitmap, blank, sizeOf } from "../../lib/canvas.js";
import { catalog } from "../../lib/catalog.js";
import { byId } from "../../lib/dom.js";
import { clamp, figure } from "../../lib/numbers.js";
import { same } from "../../lib/reactive.js";
import { PRIORITY, python, query } from "../../python/ask.js";
import { canPlace, mapped, slice, sliceLegend, startOnMap } from "../../state/plane.js";
import { landscapeInfo, sceneIsKnown, selectedBall } from "../../state/scene.js";
import { layer, sliceVariables, viewport } from "../../state/views.js";
import { FollowButton } from "../geometry/follow.jsx";
import { drawBackground, drawCaption } from "./background.js";
import { basins } from "./basins.js";
import { cloudIsOn, cloudLegend, drawCloud } from "./cloud.js";
import { frameOf, windowArguments, windowOf } from "./frame.js";
import { listenForGestures } from "./gestures.js";
import { drawMoment, trails } from "./moment.js";
import { ballAt } from "./picking.js";
import { regionLegend } from "./region.js";
import { SliceChoice } from "./slice-choice.jsx";
import { drawRecent, mountTrails } from "./strokes.js";

/** Relief is smooth, so beyond this only the lines drawn over it gain from more pixels. */
const MOST_RELIEF_PIXELS = 1280;

const size = sizeOf(byId("picture"));
const frame = computed(() => frameOf(viewport.value, size.value.width));

/** It never shrinks, so that a panel which narrows the map does not have it rendered again. */
let mostPixelsWanted = 256;
const reliefPixels = computed(() => {
  const pixels = Math.ceil((size.value.width * size.value.density) / 128) * 128;
  mostPixelsWanted = clamp(pixels, mostPixelsWanted, MOST_RELIEF_PIXELS);
  return mostPixelsWanted;
});

const opening = catalog.landscapes[0];
const posterFits = computed(() =>
  same([landscapeInfo.value.spec, viewport.value], [opening.spec, opening.window]),
);

const picture = query(
  "landscape.picture",
  () => {
    // A picture that only sharpens the poster can wait for the first run and the checks.
    // A model's map is costly, and waits until it is looked at.
    if (layer.value === "model" && landscapeInfo.value.pictures[0] === "model") return null;
    if (!mapped.value || (posterFits.value && !python.hasBeenIdle.value)) return null;
    return {
      landscape: landscapeInfo.value.spec,
      plane: slice.value?.plane,
      ...windowArguments(viewport.value),
      size: reliefPixels.value,
      theme: theme.value,
    };
  },
  {
    priority: PRIORITY.picture,
    subject: ({ landscape, theme }) => [
      landscape.kind,
      theme,
      landscapeInfo.value.names.length > 2,
      sliceVariables.value,
    ],
  },
);

const posterLines = {
  ...catalog.opening,
  window: opening.window,
  contours: catalog.opening.contours.map((value) => value ?? Number.NaN),
};

/** The poster, a picture of the opening scene made by the build, shows until Python has rendered a better one. */
const posterShows = computed(() => sceneIsKnown.value && !picture.value.done && posterFits.value);

const rendered = computed(() => picture.value.value);
const relief = computed(() => rendered.value && bitmap(rendered.value.pixels));

/** @param {import("../../types.js").LandscapeInfo} landscape */
function description({ title, axes, minima, sign }) {
  const lowest = minima.filter((minimum) => minimum.lowest);
  const places = lowest.map(({ at }) => `(${figure(at[0])}, ${figure(at[1])})`).join(" and ");
  const best = places && `, ${sign > 0 ? "lowest" : "highest"} at ${places}`;
  const sliced = slice.value ? ` (${slice.value.label})` : "";
  return `Relief map of ${title}${sliced} over ${axes.join(" and ")}${best}`;
}

function paintBackground() {
  const canvas = byId("ground", HTMLCanvasElement);
  const context = blank(canvas, size.value);
  byId("poster").hidden = !posterShows.value;
  if (!mapped.value) return;
  const { args } = picture.peek();
  const window = args ? windowOf(args) : opening.window;
  const layers = posterShows.value
    ? posterLines
    : { ...rendered.value, relief: relief.value, window };
  drawBackground(context, frame.value, mapped.value, layers, inks.value);
  if (slice.value) drawCaption(context, size.value.width, slice.value.label, inks.value);

  canvas.ariaLabel = description(mapped.value);
}

function moveHandle() {
  byId("start-handle").hidden = !canPlace.value;
  if (!mapped.value) return;
  const start = startOnMap(selectedBall.value);
  const { x, y, size: side } = frame.value;
  const { style } = byId("start-handle");
  style.left = `${clamp(x(start[0]), 22, side - 22)}px`;
  style.top = `${clamp(y(start[1]), 22, side - 22)}px`;
}

export function mapLegend() {
  const region = sliceLegend() || regionLegend(rendered.value?.region);
  return [basins.value?.legend, cloudLegend(), region].filter(Boolean).join(" ");
}

export function mountMap() {
  effect(paintBackground);
  const [receded, front] = ["receded", "trails"].map((id) => byId(id, HTMLCanvasElement));
  mountTrails({ receded, front }, size, frame, trails);
  effect(() => {
    const context = blank(byId("markers", HTMLCanvasElement), size.value);
    if (!mapped.value) return;
    if (!cloudIsOn.value) drawRecent(context, frame.value, trails());
    drawCloud(context, frame.value, inks.value);
    drawMoment(context, frame.value, inks.value);
  });
  effect(() => {
    byId("map").classList.toggle("clouded", cloudIsOn.value);
  });
  effect(moveHandle);
  render(h(SliceChoice, null), byId("slice-choice"));
  render(h(FollowButton, null), byId("following"));
  listenForGestures(frame, byId("map"), byId("start-handle"), (pixel, pointerType) => {
    const { x, y } = frame.value;
    return ballAt(trails(), pixel, pointerType, ({ path }, k) => [
      x(path[2 * k]),
      y(path[2 * k + 1]),
    ]);
  });
}
