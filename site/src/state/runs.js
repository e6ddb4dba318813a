/** Each ball's run, as Python computes it. */

import { computed } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { PRIORITY, query } from "../python/ask.js";
import { tableKey } from "./datasets.js";
import { expiring } from "./expiring.js";
import { ballNumbered, scene, sceneIsKnown, selectedBall, solo } from "./scene.js";

/**
 * @import { ArgsOf, Ball, ReplyTo, RequestName, Run, Scene } from "../types.js"
 * @import { Answer } from "../python/ask.js"
 * @import { ReadonlySignal } from "@preact/signals"
 *
 * @typedef {object} Runner
 * @property {Ball} ball
 * @property {Run | null} run
 * @property {boolean} current
 * @property {boolean} recorded Whether the run is the build's recording.
 * @property {string} error Why there is no run.
 * @property {number | null} line Where the ball's code went wrong.
 * @property {boolean} codeFailed Whether its own code is at fault, rather than the scene refusing it.
 * @property {import("../python/engine.js").Refusal | null} functionError What went wrong in the scene's function.
 * @property {boolean} waits Whether its code waits for Run.
 */

/** @type {ReadonlySignal<Answer<Run, { scene: Scene }>>[]} One for each ball number. */
const answers = Array.from({ length: catalog.mostBalls }, (_, index) =>
  query(
    "rolling.roll",
    () => {
      const ball = ballNumbered(index + 1);
      return ball && sceneIsKnown.value ? { scene: solo(ball) } : null;
    },
    {
      priority: PRIORITY.ball,
      // Playback has enough to go on with, and the map must not wait for all the rest.
      afterDraft: PRIORITY.longRun,
      subject: ({ scene }) => [
        scene.landscape.kind,
        tableKey(scene.landscape),
        scene.start.length,
        scene.balls[0].method,
      ],
    },
  ),
).map((answer) => expiring(answer, (run) => ({ ...run, ending: null })));

/**
 * Return the part of a recorded run that comes before the ball's first change, and so is still valid.
 * @param {Run} run
 * @param {Ball} ball
 */
function untilFirstChange(run, { changes: [first] }) {
  return first ? { ...run, steps: Math.min(first.step, run.steps), ending: null } : null;
}

/** Every ball with its run, as far as Python has computed it. */
export const runners = computed(() =>
  scene.value.balls.map(
    /** @returns {Runner} */ (ball) => {
      const { value, current, recorded, error } = answers[ball.number - 1].value;
      const { message, waits = false } = error ?? { message: "" };
      const functionError = error?.in_function ? error : null;
      const line = (!functionError && error?.line) || null;
      const run = value && recorded && !current ? untilFirstChange(value, ball) : value;
      const codeFailed =
        ball.code !== undefined && Boolean(error) && !waits && !error?.unsuited && !functionError;
      return {
        ball,
        run,
        current,
        recorded,
        error: message,
        line,
        waits,
        codeFailed,
        functionError,
      };
    },
  ),
);

export const selectedRunner = computed(
  () => runners.value.find(({ ball }) => ball === selectedBall.value) ?? runners.value[0],
);

/** The steps of the longest run. */
export const length = computed(() => Math.max(...runners.value.map(({ run }) => run?.steps ?? 0)));

/** How far playback may go before it must wait for Python; Infinity once every ending is known. */
export const computedUpTo = computed(() =>
  Math.min(
    ...runners.value.map(({ run, current }) => {
      if (!current) return 0;
      return run && !run.ending ? run.steps : Infinity;
    }),
  ),
);

/**
 * Return a query whose scene has only the selected ball. Such a request computes its whole run,
 * so it takes turns with the runs' own requests, whose drafts keep the playback going.
 * @template {RequestName} N
 * @param {N} name
 * @param {() => Omit<ArgsOf<N>, "scene"> | false} more The request's other arguments, or false to ask nothing.
 * @returns {ReadonlySignal<Answer<ReplyTo<N>, ArgsOf<N>>>}
 */
export function aboutSelectedBall(name, more, priority = PRIORITY.longRun) {
  /** @type {() => any} */
  const argsNow = () => {
    const args = sceneIsKnown.value && more();
    return args ? { scene: solo(selectedBall.value), ...args } : null;
  };
  const answer = query(name, argsNow, {
    priority,
    subject: ({ scene: { landscape, start, balls } }) => [
      landscape.kind,
      start.length,
      balls[0].method,
      balls[0].number,
    ],
  });
  return expiring(answer);
}
