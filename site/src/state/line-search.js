/** The line search of the selected ball's step. */

import { computed } from "@preact/signals";
import { step } from "./playback.js";
import { aboutSelectedBall, selectedRunner } from "./runs.js";
import { layer, panelIsOpen, searches } from "./views.js";

const inspecting = panelIsOpen("inspector");

/** Whether the Step tab shows it, which it does unless the stage is showing it. */
export const isInset = computed(
  () => searches.value && inspecting.value && layer.value !== "search",
);

const answer = aboutSelectedBall("searching.profile", () => {
  const isWanted = layer.value === "search" || isInset.value;
  return isWanted && { step: Math.min(step.value, selectedRunner.value.run?.steps ?? 0) };
});

export const lineSearch = computed(() => {
  const { value, error } = answer.value;
  return value ?? { sentence: error?.message ?? "", plot: null };
});
