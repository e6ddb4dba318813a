/** The opening game: a series of goals, called rungs, on the opening scene, and the best score. */

import { computed, effect, signal } from "@preact/signals";
import { render } from "preact";
import { isWide } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { byId } from "../lib/dom.js";
import { whole } from "../lib/numbers.js";
import { same } from "../lib/reactive.js";
import { readStored, writeStored } from "../lib/storage.js";
import { PRIORITY, query } from "../python/ask.js";
import { ballNow } from "../state/ball-now.js";
import { place } from "../state/deck-place.js";
import { apply } from "../state/edits.js";
import { ended } from "../state/playback.js";
import { scene, sceneIsKnown } from "../state/scene.js";
import { embedded } from "../state/views.js";
import { LinkButton } from "../widgets/basics.jsx";

/** @type {{ rungs: { task: object, words: string }[], next: { title: string, link: string } }} */
const { rungs, next } = JSON.parse(byId("ladder").textContent ?? "");
const STORE = "thalweg:game";
const [openingBall] = catalog.scene.balls;

/** @type {(stored: number[]) => { best: number, goalsMet: number } | null} */
const scoreIn = ([best, goalsMet]) =>
  Number.isInteger(best) && goalsMet in [...rungs, next] ? { best, goalsMet } : null;

/** `best` is 0 until a ball has arrived. */
const score = signal(readStored("localStorage", STORE, scoreIn) ?? { best: 0, goalsMet: 0 });
/** The scene that last met a goal. */
const winningScene = signal(/** @type {unknown} */ (null));

/** Whether the stage holds the opening valley and its ball. */
export const isPlayed = computed(() => {
  const { landscape, balls } = scene.value;
  const isOpening =
    same(landscape, catalog.scene.landscape) &&
    balls.length === 1 &&
    balls[0].method === openingBall.method;
  return isOpening && sceneIsKnown.value && !place.value && !embedded.value;
});

/** The opening scene, with the sliders as they stand. */
const attempt = computed(() => ({
  ...catalog.scene,
  balls: [{ ...openingBall, settings: ballNow.value.settings }],
}));
const counts = computed(() => same(attempt.value, scene.value));

const judged = query(
  "attempts.judge",
  () => {
    const { task } = rungs[Math.min(score.value.goalsMet, rungs.length - 1)];
    const isDue = isPlayed.value && ended.value && counts.value;
    return isDue ? { scene: scene.value, given: catalog.scene, task } : null;
  },
  { priority: PRIORITY.longRun },
);

effect(() => {
  const { done, value } = judged.value;
  if (!done || !value?.score) return;
  const before = score.peek();
  const best = Math.min(before.best || Infinity, value.score);
  const goalsMet = Math.min(before.goalsMet + Number(value.met), rungs.length);
  if (goalsMet > before.goalsMet) winningScene.value = scene.peek();
  score.value = { best, goalsMet };
  writeStored("localStorage", STORE, [best, goalsMet]);
});

export function Goal() {
  if (!isPlayed.value) return null;
  const { best, goalsMet } = score.value;
  const rung = rungs[goalsMet];
  const isMet = !rung || winningScene.value === scene.value;
  const restart = () => apply({ change: () => attempt.value, rewinds: "always" });
  return (
    <div class={isMet ? "game-goal met" : "game-goal"} role="status">
      <span class="rung">{isMet ? "Goal met! Next:" : "Goal:"}</span>{" "}
      <strong>{rung ? rung.words : <a href={next.link}>{next.title}</a>}</strong>{" "}
      {counts.value ? (
        <span class="score">
          {best ? (
            <>
              Your best: <b>{whole(best)}</b>.
            </>
          ) : (
            "Use the two sliders."
          )}
        </span>
      ) : (
        <span class="score">
          This run does not count.{" "}
          <LinkButton class="link inline" onClick={restart}>
            Back to the opening start
          </LinkButton>
        </span>
      )}
    </div>
  );
}

/** On a wide screen the goal stands above the sliders, and Go under them. */
export function mountGoal() {
  const [go, Card] = [byId("go"), () => (isWide.value ? <Goal /> : null)];
  const isBesideSliders = computed(() => isWide.value && isPlayed.value);
  render(<Card />, byId("goal"));
  effect(() => {
    byId("lab").classList.toggle("game", isBesideSliders.value);
    const neighbor = byId(isBesideSliders.value ? "race-actions" : "step");
    if (go.nextElementSibling !== neighbor) neighbor.before(go);
  });
}
