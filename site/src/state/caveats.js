/** Python's warnings about the selected ball's method in this scene. */

import { computed } from "@preact/signals";
import { PRIORITY, query } from "../python/ask.js";
import { isLoop, isNoisy, landscapeInfo, OWN, sceneIsKnown, selectedBall, solo } from "./scene.js";

const RESTARTS = "A loop reads its settings once, so moving a slider restarts it.";

const answer = query(
  "methods.caveats",
  () => {
    const ball = selectedBall.value;
    const mayHaveAny =
      ball.method !== OWN &&
      !ball.path &&
      (isNoisy.value || ball.changes.length > 0 || landscapeInfo.value.rows > 0);
    return sceneIsKnown.value && mayHaveAny ? { scene: solo(ball) } : null;
  },
  { priority: PRIORITY.edit, subject: ({ scene }) => scene.balls[0].method },
);

export const caveats = computed(() =>
  isLoop(selectedBall.value.number) ? [RESTARTS] : (answer.value.value?.caveats ?? []),
);
