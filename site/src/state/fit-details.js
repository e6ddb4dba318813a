/** What Python says of the scene's fit, and of the selected ball's place in it. */

import { computed } from "@preact/signals";
import { PRIORITY, query } from "../python/ask.js";
import { tableKey } from "./datasets.js";
import { step } from "./playback.js";
import { selectedRunner } from "./runs.js";
import { landscapeInfo } from "./scene.js";
import { fitSpec } from "./tables.js";

const described = query("fitting.details", () => fitSpec.value && { landscape: fitSpec.value }, {
  priority: PRIORITY.ball,
  afterDraft: PRIORITY.panel,
  subject: ({ landscape }) => [tableKey(landscape), landscape.model],
});

export const details = computed(() => described.value.value);

/** Whether they are of the present loss, too. */
export const detailsAreCurrent = computed(() => described.value.current);

/** Where the selected ball stands, as `fitting.standing` is asked. */
export function ballPosition() {
  const { run, current, ball } = selectedRunner.value;
  if (!(fitSpec.value && run && current)) return null;
  const [at, n] = [Math.min(step.value, run.steps), landscapeInfo.value.names.length];
  const point = [...run.path.subarray(at * n, (at + 1) * n)];
  return { landscape: fitSpec.value, position: point, step: at, ball: ball.number };
}
