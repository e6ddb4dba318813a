/**
 * The toolbar's zoom and height buttons. Which of them fit depends on the stage's size and picture.
 */

import { batch, computed, effect } from "@preact/signals";
import { sizeOf } from "../lib/canvas.js";
import { byId } from "../lib/dom.js";
import { pathsWindow } from "../state/plane.js";
import { length } from "../state/runs.js";
import {
  camera,
  chooseHeights,
  isSliced,
  isZoomed,
  layer,
  layers,
  lookAt,
  magnify,
  setCamera,
} from "../state/views.js";
import { PICTURES } from "./layers.jsx";

/** The pixels that a button takes in the rail beside the picture, and on average in a row. */
const PITCH = { rail: 44, row: 58 };

export function mountTools() {
  const [fit, home, closer, further] = ["paths", "home", "in", "out"].map((name) =>
    byId(`zoom-${name}`, HTMLButtonElement),
  );
  const size = sizeOf(byId("toolbar"));
  const hasMoved = computed(
    () => isZoomed.value || (layer.value === "surface" && camera.value !== null),
  );

  // It can be pressed before the 3-D view, which marks it, has loaded.
  const trueHeights = byId("heights");
  trueHeights.onclick = () => chooseHeights(trueHeights.ariaPressed === "true" ? "log" : "true");
  closer.onclick = () => magnify(2);
  further.onclick = () => magnify(0.5);
  fit.onclick = () => {
    lookAt(pathsWindow());
    if (fit.hidden) home.focus();
  };
  home.onclick = () => {
    batch(() => {
      lookAt(null);
      if (layer.value === "surface") setCamera(null);
    });
    fit.focus();
  };

  effect(() => {
    const { width, height } = size.value;
    const slots = Math.floor(height > width ? height / PITCH.rail : width / PITCH.row);
    const { zooms, tools = 0 } = PICTURES[layer.value];
    // Beside a very small picture the buttons wrap into a line of their own, if the menus of a
    // slice do not need its width.
    const hasTwoLines = Math.min(width, height) >= 2 * PITCH.rail;
    const wraps = hasTwoLines && slots < 6 && !(isSliced.value && height > width);
    const free = slots - tools - (wraps ? 0 : layers.value.length);
    // Short of room, `fit` and `home` share a place, on every picture so that they do not jump about.
    const shared = slots < 8;
    byId("zoom").hidden = !zooms;
    trueHeights.hidden = layer.value !== "surface";
    fit.hidden = shared && hasMoved.value;
    home.hidden = shared && !hasMoved.value;
    closer.hidden = free < 2;
    further.hidden = free < 3;
    home.disabled = !hasMoved.value;
  });
  effect(() => {
    fit.disabled = length.value === 0;
  });
}
