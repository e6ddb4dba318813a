/** The places in a race. Python ranks the balls, and each place shows once playback has decided it. */

import { computed } from "@preact/signals";
import { PRIORITY, query } from "../python/ask.js";
import { expiring } from "./expiring.js";
import { step } from "./playback.js";
import { length, runners } from "./runs.js";
import { landscapeInfo, nameOf, startOf } from "./scene.js";
import { unit } from "./views.js";

function raceArgs() {
  const balls = runners.value
    .filter(({ error }) => !error)
    .map(({ ball, run }) => ({
      number: ball.number,
      name: nameOf(ball, Infinity),
      start: startOf(ball),
      finish: run?.ending?.finish,
    }));
  const isOver = balls.length > 1 && balls.every(({ finish }) => finish);
  return isOver
    ? {
        balls: /** @type {import("../types.js").Entrant[]} */ (balls),
        sign: landscapeInfo.value.sign,
        unit: unit.value,
      }
    : null;
}

const answer = expiring(
  query("race.judge", raceArgs, {
    priority: PRIORITY.edit,
    subject: ({ balls, unit }) => [unit, balls.map(({ number }) => number)],
  }),
);

const isOver = computed(() => step.value >= length.value);

/**
 * A ball's standing, once the race as played so far has decided it.
 * @param {number} number
 */
export function standingShown(number) {
  const standing = answer.value.value?.standings.find((one) => one.number === number);
  return standing && (isOver.value || step.value >= (standing.decided ?? Infinity))
    ? standing
    : null;
}

/** Python's remark on the race as a whole. */
export const raceNote = computed(() => (isOver.value && answer.value.value?.note) || "");
