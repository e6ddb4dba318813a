/** The basins of attraction: each start is colored by where the selected ball would end from it. */

import { computed } from "@preact/signals";
import { theme } from "../../lib/appearance.js";
import { bitmap } from "../../lib/canvas.js";
import { PRIORITY, query } from "../../python/ask.js";
import { landscapeInfo, sceneIsKnown, selectedBall, solo } from "../../state/scene.js";
import { layer, viewport } from "../../state/views.js";
import { windowArguments, windowOf } from "./frame.js";

/** On a curve they are a strip, one pixel high. */
const isStrip = computed(() => layer.value === "strip");
const isShown = computed(() => layer.value === "basins" || isStrip.value);

function basinsArgs() {
  if (!isShown.value || !sceneIsKnown.value) return null;
  // Every start is tried, so moving the ball's own changes nothing.
  const scene = { ...solo(selectedBall.value), start: landscapeInfo.value.start };
  return { scene, ...windowArguments(viewport.value), theme: theme.value };
}

const answer = query("ensembles.basins", basinsArgs, {
  priority: PRIORITY.survey,
  subject: ({ scene, theme }) => [scene, theme],
});

/** Where the selected ball ends from each start, while that layer is chosen. */
export const basins = computed(() => {
  const { value, args, done, error } = answer.value;
  if (!isShown.value) return null;
  if (!value || !args) return { legend: error?.message ?? "Rolling a ball from every point…" };
  const legend = done ? value.legend : `${value.legend} Sharpening…`;
  const image = bitmap(value.pixels, isStrip.value ? value.pixels.length / 4 : undefined);
  return { picture: { image, window: windowOf(args) }, legend };
});
