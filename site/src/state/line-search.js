/** The line search of the selected ball's step. */

import { computed } from "@preact/signals";
import { step } from "./playback.js";
import { aboutSelectedBall, selectedRunner } from "./runs.js";
import { layer, panelIsOpen, searches } from "./views.js";

/**
 * @typedef {object} Profile Heights are rises above φ(0), and NaN where f is undefined.
 * @property {string} label
 * @property {string} start
 * @property {number} reach The α at which the curve ends.
 * @property {Float64Array} curve At even gaps from 0.
 * @property {number[]} limits
 * @property {number} slope Of the tangent.
 * @property {number | null} demanded The slope of the sufficient-decrease line.
 * @property {number | null} steepest The greatest |φ′| that the curvature condition allows.
 * @property {Float64Array} acceptable The two ends of each stretch in turn.
 * @property {Float64Array} trials
 * @property {Float64Array} rises
 * @property {Float64Array} slopes
 * @property {number | null} taken Which of the trials.
 *
 * @typedef {{ sentence: string, plot: Profile | null }} LineSearch
 */

const inspecting = panelIsOpen("inspector");

/** Whether the Step tab has room for it, which it leaves to the stage when that shows it. */
export const isInset = computed(
  () => searches.value && inspecting.value && layer.value !== "search",
);

const answer = aboutSelectedBall("searching.profile", () => {
  const isWanted = layer.value === "search" || isInset.value;
  return isWanted && { step: Math.min(step.value, selectedRunner.value.run?.steps ?? 0) };
});

export const lineSearch = computed(() => {
  const { value, error } = answer.value;
  return /** @type {LineSearch} */ (value ?? { sentence: error?.message ?? "", plot: null });
});
