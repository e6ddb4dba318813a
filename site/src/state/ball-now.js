/** The selected ball at the timeline's step, and its stability limit. */

import { computed } from "@preact/signals";
import { stable } from "../lib/reactive.js";
import { PRIORITY, query } from "../python/ask.js";
import { step } from "./playback.js";
import { frozenAt, OWN, sceneIsKnown, selectedBall, solo } from "./scene.js";

/** @import { Control, Settings } from "../types.js" */

/** The selected ball as its sliders stand at the timeline's step. */
export const ballNow = stable(() => frozenAt(selectedBall.value, step.value));

/**
 * Whether one of its settings has any effect, as the others stand.
 * @param {Control} control
 * @param {Settings} [instead] Values to go by in place of its own.
 */
export function matters(control, instead) {
  const settings = { ...ballNow.value.settings, ...instead };
  const [name, ...values] = (control.widget === "slider" && control.onlyWith) || [];
  // A visitor's method may take such a setting from the kit without the other.
  return !name || !(name in settings) || values.includes(settings[name]);
}

const answer = query(
  "rolling.limit",
  // Theory knows nothing of a visitor's own method.
  () => {
    if (!sceneIsKnown.value || ballNow.value.method === OWN) return null;
    const { landscape, balls, start } = solo(ballNow.value);
    return { scene: { landscape, balls, start } };
  },
  {
    priority: PRIORITY.edit,
    subject: ({ scene }) => [scene.landscape.kind, scene.balls[0].method],
  },
);

/** Its stability limit and its best settings, where theory gives them. */
export const limit = computed(() => {
  const { value, recorded, current } = answer.value;
  return recorded && !current ? null : value;
});
