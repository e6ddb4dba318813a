/** When a race ends its winner is selected, unless the visitor has chosen a ball. */

import { effect } from "@preact/signals";
import { place } from "./deck-place.js";
import { scenesOpened } from "./edits.js";
import { ended } from "./playback.js";
import { runners } from "./runs.js";
import { scene, selectedNumber } from "./scene.js";
import { standingShown } from "./standings.js";
import { embedded } from "./views.js";

/** The number of the ball that is selected by default. Any other was chosen. */
let unchosen = /** @type {number | null} */ (null);
/** Once for each ending, so that a drag which redraws the race leaves the selection alone. */
let isDue = true;

export function followWinner() {
  unchosen = selectedNumber.value;
}

export function keepSelection() {
  unchosen = null;
}

effect(() => {
  scenesOpened.value;
  unchosen = scene.peek().balls[0].number;
});

effect(() => {
  if (!ended.value) isDue = true;
  // The author of a slide or an embed chose its ball.
  if (!ended.value || !isDue || place.value || embedded.value) return;
  const winner = runners.value.find(({ ball }) => {
    const standing = standingShown(ball.number);
    return standing?.place === 1 && standing.ordinal;
  });
  if (!winner) return;
  isDue = false;
  if (selectedNumber.peek() === unchosen) selectedNumber.value = unchosen = winner.ball.number;
});
