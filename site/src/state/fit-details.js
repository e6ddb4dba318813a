/** What Python says of the scene's fit, and of the selected ball's place in it. */

import { computed } from "@preact/signals";
import { PRIORITY, query } from "../python/ask.js";
import { tableKey } from "./datasets.js";
import { step } from "./playback.js";
import { selectedRunner } from "./runs.js";
import { landscapeInfo } from "./scene.js";
import { fitSpec } from "./tables.js";

/**
 * @typedef {object} Details
 * @property {{ name: string, about: string }[]} columns
 * @property {string[]} parameters
 * @property {string} rows How many are fitted, and what became of the others.
 * @property {{ value: string, label: string }[]} losses
 * @property {import("../widgets/mathml.js").MathTree[]} loss
 * @property {string} legend
 * @property {string[][] | null} best Each parameter's value and standard error.
 * @property {string[][]} scores The name and the best fit's value of the loss, χ² and the like.
 * @property {boolean} isLocal Whether a better fit may lie elsewhere.
 * @property {string[]} remarks
 * @property {string} solver The method that is made for fits.
 * @property {string} [conditioning]
 *
 * @typedef {{ step: number, cells: string[][], scores: string[] }} BallInFit
 */

const described = query("fitting.details", () => fitSpec.value && { landscape: fitSpec.value }, {
  priority: PRIORITY.ball,
  afterDraft: PRIORITY.panel,
  subject: ({ landscape }) => [tableKey(landscape), landscape.model],
});

export const details = computed(() => /** @type {Details | null} */ (described.value.value));

/** Whether they are of the present loss, too. */
export const detailsAreCurrent = computed(() => described.value.current);

function position() {
  const { run, current, ball } = selectedRunner.value;
  if (!(fitSpec.value && run && current)) return null;
  const [at, n] = [Math.min(step.value, run.steps), landscapeInfo.value.names.length];
  const point = [...run.path.subarray(at * n, (at + 1) * n)];
  return { landscape: fitSpec.value, position: point, step: at, ball: ball.number };
}

const placed = query("fitting.standing", position, {
  priority: PRIORITY.ball,
  subject: ({ landscape, ball }) => [landscape, ball],
});

export const ballInFit = computed(() => /** @type {BallInFit | null} */ (placed.value.value));
