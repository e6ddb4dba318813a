/** Turning and zooming the 3-D view by mouse, touch and keys. */

import { computed } from "@preact/signals";
import { isShortcut, onArrows, onZoomWheel } from "../../lib/keyboard.js";
import { clamp } from "../../lib/numbers.js";
import { goOrPause } from "../../state/playback.js";
import { camera, setCamera } from "../../state/views.js";

/** @import { ReadonlySignal } from "@preact/signals" */

const KEY_TURN = Math.PI / 24;
const KEY_ZOOM = 1.2;
const TURN_ACROSS_PICTURE = 4;

/** Slightly to one side of the best bearing, since a view straight down a valley looks flat. */
const ASIDE = 0.09;

/**
 * @param {HTMLElement} canvas
 * @param {ReadonlySignal<number>} bearing The default for this surface, until the visitor moves.
 * @param {(event: PointerEvent) => void} onTap
 */
export function orbit(canvas, bearing, onTap) {
  const pose = computed(
    () => camera.value ?? { bearing: bearing.value + ASIDE, tilt: 0.6, zoom: 1 },
  );

  const reset = () => setCamera(null);

  /**
   * Turn the surface as if it were dragged right and down, and magnify it.
   * @param {number} right
   * @param {number} down
   */
  function move(right, down, factor = 1) {
    const { bearing, tilt, zoom } = pose.value;
    setCamera({ bearing: bearing - right, tilt: tilt + down, zoom: zoom * factor });
  }

  /** @type {Map<number, PointerEvent>} */
  const held = new Map();
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
  };
  canvas.onpointermove = (event) => {
    const last = held.get(event.pointerId);
    if (!last) return;
    const [dx, dy] = [event.x - last.x, event.y - last.y];
    // A finger that sets off up or down is scrolling the page, and the browser will soon take it.
    const undecided = last.type === "pointerdown" && held.size === 1;
    if (undecided && event.pointerType === "touch" && Math.abs(dx) < Math.max(6, Math.abs(dy)))
      return;
    if (undecided && Math.hypot(dx, dy) < 3) return;
    held.set(event.pointerId, event);
    const other = [...held.values()].find((finger) => finger !== event);
    /** @type {(from: PointerEvent) => number} */
    const gap = (from) => (other ? Math.hypot(from.x - other.x, from.y - other.y) || 1 : 1);
    const turn = TURN_ACROSS_PICTURE / canvas.getBoundingClientRect().width / held.size;
    move(dx * turn, dy * turn, gap(event) / gap(last));
  };
  canvas.onpointerup = (event) => {
    if (held.size === 1 && held.get(event.pointerId)?.type === "pointerdown") onTap(event);
    held.delete(event.pointerId);
  };
  canvas.onpointercancel = (event) => held.delete(event.pointerId);
  canvas.ondblclick = reset;

  canvas.addEventListener(
    "touchmove",
    (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(),
    { passive: false },
  );
  onZoomWheel(canvas, ({ deltaY }) => move(0, 0, Math.exp(-clamp(deltaY, -20, 20) / 100)));

  const zoomIn = () => move(0, 0, KEY_ZOOM);
  const zoomOut = () => move(0, 0, 1 / KEY_ZOOM);
  /** @type {Record<string, () => void>} */
  const keys = {
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: reset,
    Home: reset,
    " ": goOrPause,
  };
  onArrows(canvas, ([right, up]) => move(right * KEY_TURN, -up * KEY_TURN));
  canvas.onkeydown = (event) => {
    if (!Object.hasOwn(keys, event.key) || isShortcut(event)) return;
    event.preventDefault();
    if (event.key !== " " || !event.repeat) keys[event.key]();
  };

  return pose;
}
