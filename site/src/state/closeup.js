/** The details of the selected ball's next step: its parts, its trial points and their geometry. */

import { computed } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { place } from "./deck-place.js";
import { slice } from "./plane.js";
import { cursor, ended, filming, playing, step } from "./playback.js";
import { aboutSelectedBall } from "./runs.js";
import { scene } from "./scene.js";
import { layer, panelIsOpen } from "./views.js";

const isOpen = panelIsOpen("inspector");
const isFlat = computed(() => ["map", "basins", "slice", "curve", "strip"].includes(layer.value));

const isGame = computed(() => {
  const [{ landscape, balls }, opening] = [scene.value, catalog.scene];
  const isAlone = balls.length === 1 && balls[0].method === opening.balls[0].method;
  return isAlone && landscape.kind === opening.landscape.kind;
});

const isLesson = computed(() => place.value?.kind === "lesson");

/** Whether the visitor has paused in mid-run, other than in the opening game or a lesson. */
const isStudying = computed(
  () => cursor.value > 0 && !(playing.value || ended.value || isGame.value || isLesson.value),
);

/** Whether a constrained run has ended, when the forces of its constraints are drawn. */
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

export const closeup = computed(() => answer.value.value);

/** What the stage draws. A single arrow adds nothing to the path, so it shows only when asked for. */
export const geometry = computed(() => {
  const isOnPlane = Boolean(answer.value.args?.plane) === Boolean(slice.value);
  const shown = closeup.value;
  const least = shown?.headline ? 0 : isOpen.value || isHeld.value ? 1 : 2;
  return isFlat.value && isOnPlane && shown && shown.shapes.length >= least ? shown : null;
});
