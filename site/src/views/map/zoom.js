/** Zooming by wheel and two fingers. */

import { batch, effect } from "@preact/signals";
import { magnification } from "../../lib/canvas.js";
import { onZoomWheel } from "../../lib/keyboard.js";
import { clamp } from "../../lib/numbers.js";
import { startOnMap } from "../../state/plane.js";
import { selectedBall } from "../../state/scene.js";
import { isZoomed, lookAt, magnify } from "../../state/views.js";

/**
 * @import { ReadonlySignal } from "@preact/signals"
 * @import { Point } from "../../types.js"
 * @import { Frame } from "./frame.js"
 */

/**
 * @param {MouseEvent} event
 * @returns {[number, number]} Where it happened, within the element that listens for it.
 */
export function pixelOf({ clientX, clientY, currentTarget }) {
  const { left, top } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
  return [(clientX - left) / magnification.value, (clientY - top) / magnification.value];
}

/**
 * Slide the map so that what was at one pixel is at another.
 * @param {Frame} frame
 * @param {Point} from
 * @param {Point} to
 */
export function pan({ window, size, pointAt }, from, to) {
  lookAt({ ...window, center: pointAt(size / 2 + from[0] - to[0], size / 2 + from[1] - to[1]) });
}

/**
 * @param {Map<number, Point>} fingers
 * @returns {{ middle: [number, number], spread: number }}
 */
function pinchOf(fingers) {
  const [[x0, y0], [x1, y1]] = fingers.values();
  return { middle: [(x0 + x1) / 2, (y0 + y1) / 2], spread: Math.hypot(x1 - x0, y1 - y0) || 1 };
}

/**
 * @param {ReadonlySignal<Frame>} frame
 * @param {HTMLElement} map
 */
function listenForPinches(frame, map) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  map.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) fingers.clear();
    fingers.set(event.pointerId, pixelOf(event));
  });
  map.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = fingers.size === 2 && pinchOf(fingers);
    fingers.set(event.pointerId, pixelOf(event));
    if (!before) return;
    const after = pinchOf(fingers);
    batch(() => {
      pan(frame.value, before.middle, after.middle);
      magnify(after.spread / before.spread, frame.value.pointAt(...after.middle));
    });
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    map.addEventListener(type, (event) => fingers.delete(event.pointerId));
  }
}

/**
 * Keep a start that is moved by keys in the picture, which is how the keyboard pans.
 * @param {Frame} frame
 */
export function followStart({ pixelOf: pixelAt, shows, window }) {
  const start = startOnMap(selectedBall.value);
  const [x, y] = pixelAt(start);
  if (isZoomed.value && !shows(x, y)) lookAt({ ...window, center: start });
}

/**
 * @param {ReadonlySignal<Frame>} frame
 * @param {HTMLElement} map
 */
export function listenForZooms(frame, map) {
  effect(() => {
    map.classList.toggle("zoomed", isZoomed.value);
  });

  onZoomWheel(map, (event) =>
    magnify(Math.exp(-clamp(event.deltaY, -30, 30) / 100), frame.value.pointAt(...pixelOf(event))),
  );
  listenForPinches(frame, map);
}
