/** The selected ball's next step, taken apart. */

import { computed } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { place } from "./deck-place.js";
import { slice } from "./plane.js";
import { cursor, ended, filming, playing, step } from "./playback.js";
import { aboutSelectedBall } from "./runs.js";
import { scene } from "./scene.js";
import { layer, panelIsOpen } from "./views.js";

/**
 * @typedef {import("../types.js").StepShape} Shape
 *
 * @typedef {import("../types.js").Closeup} Closeup
 */

const isOpen = panelIsOpen("inspector");
const isFlat = computed(() => ["map", "basins", "slice", "curve", "strip"].includes(layer.value));

const isGame = computed(() => {
  const [{ landscape, balls }, opening] = [scene.value, catalog.scene];
  const isAlone = balls.length === 1 && balls[0].method === opening.balls[0].method;
  return isAlone && landscape.kind === opening.landscape.kind;
});

const isLesson = computed(() => place.value?.kind === "lesson");

/** Whoever stops in mid-run is looking at one step. The game and the lessons stay plain. */
const isStudying = computed(
  () => cursor.value > 0 && !(playing.value || ended.value || isGame.value || isLesson.value),
);

/** At the end, constraints show how they hold the ball. */
const isHeld = computed(() => ended.value && scene.value.landscape.subject_to);

const answer = aboutSelectedBall(
  "closeup.inspect",
  () =>
    !filming.value &&
    (isOpen.value || ((isStudying.value || isHeld.value) && isFlat.value)) && {
      step: step.value,
      plane: slice.value?.plane,
    },
);

export const closeup = computed(() => /** @type {Closeup | null} */ (answer.value.value));

/** What the stage draws. A lone arrow says no more than the path does, so it must be asked for. */
export const geometry = computed(() => {
  const isOnPlane = Boolean(answer.value.args?.plane) === Boolean(slice.value);
  const shown = closeup.value;
  const least = shown?.headline ? 0 : isOpen.value || isHeld.value ? 1 : 2;
  return isFlat.value && isOnPlane && shown && shown.shapes.length >= least ? shown : null;
});
