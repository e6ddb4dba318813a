/**
 * Gestures with one pointer. A tap places the ball, or selects the ball whose trail it hits.
 * A drag moves the start, or pans if the map is zoomed and the drag did not begin on the start.
 */

import { onArrows } from "../../lib/keyboard.js";
import { clamp } from "../../lib/numbers.js";
import { apply, moveStart } from "../../state/edits.js";
import { canPlace, startMovedTo, startOnMap } from "../../state/plane.js";
import { selectedBall, selectedNumber } from "../../state/scene.js";
import { hasPlaced, isZoomed } from "../../state/views.js";
import { followStart, listenForZooms, pan, pixelOf } from "./zoom.js";

/**
 * @import { ReadonlySignal } from "@preact/signals"
 * @import { Point } from "../../types.js"
 * @import { Frame } from "./frame.js"
 */

/** A finger that has moved less than this many pixels is still tapping. */
const SLOP = 10;

/**
 * @param {ReadonlySignal<Frame>} frame
 * @param {HTMLElement} map
 * @param {HTMLElement} handle The start's grip.
 * @param {(pixel: number[], pointerType: string) => number | null} ballAt Whose trail is there.
 */
export function listenForGestures(frame, map, handle, ballAt) {
  listenForZooms(frame, map);

  /**
   * Round to the digits that a pixel can tell apart, so that the start reads well.
   * @param {number[]} pixel
   * @param {number} [beyond] How far outside the picture it may lie.
   */
  function placeAt(pixel, beyond = 0) {
    if (!canPlace.value) return;
    const { size, scale, pointAt } = frame.value;
    const decimals = clamp(Math.ceil(Math.log10(scale)), 0, 100);
    const point = pointAt(
      clamp(pixel[0], -beyond, size + beyond),
      clamp(pixel[1], -beyond, size + beyond),
    );
    apply(moveStart(startMovedTo(point.map((value) => Number(value.toFixed(decimals))))));
    hasPlaced.value = true;
  }

  /** @type {{ id: number, from: Point, last: Point, pans: boolean, dragging: boolean, ball: number | null, onHandle: boolean } | null} */
  let press = null;

  map.onpointerdown = (event) => {
    press = null;
    if (event.button !== 0 || !event.isPrimary) return;
    const [from, onHandle] = [pixelOf(event), event.target === handle];
    const onlyPans = !canPlace.value && event.pointerType !== "touch";
    const pans = !onHandle && (isZoomed.value || event.shiftKey || onlyPans);
    const ball = ballAt(from, event.pointerType);
    // A finger on an empty spot may be about to scroll the page, so it places nothing yet.
    const dragging = !ball && (onHandle || (!pans && event.pointerType !== "touch"));
    press = { id: event.pointerId, from, last: from, pans, dragging, ball, onHandle };
    map.setPointerCapture(event.pointerId);
    if (dragging && !onHandle) placeAt(from);
  };
  map.onpointermove = (event) => {
    if (!press && event.pointerType === "mouse") {
      map.classList.toggle("on-trail", ballAt(pixelOf(event), "mouse") !== null);
    }
    if (press?.id !== event.pointerId) return;
    const to = pixelOf(event);
    const [dx, dy] = to.map((value, axis) => Math.abs(value - (press?.from[axis] ?? 0)));
    // A press that slips off a trail must not move the start.
    if (press.pans || press.onHandle) press.dragging ||= dx + dy > SLOP / 2;
    else press.dragging ||= !press.ball && dx > SLOP && dx > 2 * dy;
    if (!press.dragging) {
      if (dy > SLOP) press = null;
      return;
    }
    if (press.pans) pan(frame.value, press.last, to);
    else placeAt(to);
    press.last = to;
  };
  map.onpointerup = (event) => {
    if (press?.id === event.pointerId && !press.dragging) {
      if (press.ball) selectedNumber.value = press.ball;
      else placeAt(pixelOf(event));
    }
    press = null;
  };
  map.onpointercancel = () => {
    press = null;
  };

  onArrows(handle, ([right, up], further) => {
    const [x, y] = frame.value.pixelOf(startOnMap(selectedBall.value));
    const stride = frame.value.size / (further ? 10 : 100);
    placeAt([x + stride * right, y - stride * up], isZoomed.value ? stride : 0);
    followStart(frame.value);
  });
}
