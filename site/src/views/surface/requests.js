/** The 3-D view's requests to Python. None is sent while the view is hidden. */

import { computed } from "@preact/signals";
import { strFromU8 } from "fflate";
import { theme } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { PRIORITY, query } from "../../python/ask.js";
import { runners } from "../../state/runs.js";
import { landscapeInfo, sceneIsKnown } from "../../state/scene.js";
import { heights, layer, shownRunners, viewport } from "../../state/views.js";
import { windowArguments } from "../map/frame.js";

/**
 * @import { ReadonlySignal } from "@preact/signals"
 * @import { ArgsOf } from "../../types.js"
 * @typedef {{ number: number, points: Float32Array, selected: boolean }} Trail
 *   Points are triples: x and y from −1 to 1, then a height from about 0 to 1.
 */

/** @param {Float64Array} numbers */
const base64 = ({ buffer, byteOffset, byteLength }) =>
  btoa(strFromU8(new Uint8Array(buffer, byteOffset, byteLength), true));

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
  /** @param {ArgsOf<"surface.ground">} args */
  const subject = ({ landscape, center, half_width, heights }) => [
    landscape.kind,
    center,
    half_width,
    heights,
  ];

  const ground = query("surface.ground", () => place.value, {
    priority: PRIORITY.picture,
    subject,
  });

  const colors = query("surface.colors", () => place.value && { theme: theme.value }, {
    priority: PRIORITY.ball,
  });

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
