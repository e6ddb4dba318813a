/** What the 3-D view asks of Python. While it is hidden it asks nothing. */

import { computed } from "@preact/signals";
import { theme } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { PRIORITY, query } from "../../python/ask.js";
import { runners } from "../../state/runs.js";
import { landscapeInfo, sceneIsKnown } from "../../state/scene.js";
import { heights, layer, shownRunners, viewport } from "../../state/views.js";
import { windowArguments } from "../map/frame.js";

/**
 * @import { ReadonlySignal } from "@preact/signals"
 * @import { Answer } from "../../python/ask.js"
 * @import { LandscapeSpec, Point } from "../../types.js"
 *
 * @typedef {{ landscape: LandscapeSpec, center: Point, half_width: number, heights?: string | null }} Place
 * @typedef {{ pixels: Uint8Array, shades: number }} Colors
 * @typedef {{ number: number, points: Float32Array, selected: boolean }} Trail
 *
 * @typedef {object} Ground Each list of points holds x and y from −1 to 1, then a height near 0 to 1.
 * @property {Float32Array} points
 * @property {Float32Array} normals
 * @property {Uint8Array} triangles The bytes of 32-bit indices.
 * @property {Float32Array} minima
 * @property {boolean[]} lowest
 * @property {Float32Array} saddles
 * @property {{ text: string, height: number }[]} ticks
 * @property {boolean} logarithmic
 * @property {number} bearing The direction from which the ground is best seen.
 */

const BYTES_PER_CALL = 8192;

/** @param {Float64Array} numbers */
function base64(numbers) {
  const bytes = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
  let text = "";
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + BYTES_PER_CALL));
  }
  return btoa(text);
}

/** @param {ReadonlySignal<boolean>} canDraw */
export function askAboutSurface(canDraw) {
  const place = computed(() => {
    if (layer.value !== "surface" || !sceneIsKnown.value || !canDraw.value) return null;
    return {
      landscape: landscapeInfo.value.spec,
      ...windowArguments(viewport.value),
      heights: heights.value,
    };
  });
  /** @param {Place} asked */
  const subject = ({ landscape, center, half_width, heights }) => [
    landscape.kind,
    center,
    half_width,
    heights,
  ];

  /** @type {ReadonlySignal<Answer<Ground, Place>>} */
  const ground = query("surface.ground", () => place.value, {
    priority: PRIORITY.picture,
    subject,
  });

  /** @type {ReadonlySignal<Answer<Colors, unknown>>} */
  const colors = query("surface.colors", () => place.value && { theme: theme.value }, {
    priority: PRIORITY.ball,
  });

  /** @type {ReadonlySignal<Answer<{ outline: import("../map/region.js").Outline | null }, unknown>>} */
  const region = query(
    "surface.region",
    () => {
      if (!place.value?.landscape.subject_to) return null;
      const { landscape, center, half_width } = place.value;
      return { landscape, center, half_width, theme: theme.value };
    },
    { priority: PRIORITY.picture },
  );

  const lifted = Array.from({ length: catalog.mostBalls }, (_, index) => {
    const path = computed(
      () => runners.value.find(({ ball }) => ball.number === index + 1)?.run?.path,
    );
    return query(
      "surface.trail",
      () => (place.value && path.value ? { ...place.value, path: base64(path.value) } : null),
      { priority: PRIORITY.ball, subject },
    );
  });

  const trails = computed(() =>
    shownRunners.value.flatMap(({ ball: { number } }, index, all) => {
      const points = lifted[number - 1].value.value?.points;
      return points ? [{ number, points, selected: index === all.length - 1 }] : [];
    }),
  );
  return { ground, colors, region, trails };
}
