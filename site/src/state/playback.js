/** The timeline: where it stands, and playing, pausing and stepping. */

import { batch, computed, effect, signal } from "@preact/signals";
import { python } from "../python/ask.js";
import { computedUpTo, length, runners } from "./runs.js";
import { speed } from "./views.js";

/** The pace starts slowly enough to follow the first hops, and grows steadily from there. */
const FIRST_STEPS_PER_SECOND = 4;
/** About how long the longest runs take. Short ones take less. */
const LONGEST_SECONDS = 9;

/** A tab that was hidden resumes where it was, rather than leaping ahead. */
const LONGEST_FRAME_SECONDS = 0.25;

/** Where the timeline stands, in steps. After an ending it is Infinity, so new paths show whole. */
export const cursor = signal(0);
export const playing = signal(false);
/** While a clip is made, it moves the cursor, and the clock does not. */
export const filming = signal(false);

export const ended = computed(() => cursor.value === Infinity);
export const step = computed(() => Math.min(Math.floor(cursor.value), length.value));

/** Whether the timeline has come to the end of all that is known before Python starts. */
export const awaitsPython = computed(
  () =>
    python.health.value.state !== "ready" &&
    cursor.value >= computedUpTo.value &&
    computedUpTo.value < Infinity,
);

/**
 * A run's ending, once the timeline has reached it.
 * @param {import("./runs.js").Runner} runner
 */
export function endingShown({ run }) {
  return run && step.value >= run.steps ? run.ending : null;
}

/**
 * @param {number} from
 * @param {number} seconds
 */
function advanced(from, seconds) {
  const growth = Math.log(2 + length.value / FIRST_STEPS_PER_SECOND) / LONGEST_SECONDS;
  // The solution of k′ = first pace + growth · k, so that the frame rate does not matter.
  return (
    from + (from + FIRST_STEPS_PER_SECOND / growth) * Math.expm1(growth * seconds * speed.value)
  );
}

/**
 * Where playback would stand, from the start until just before the end.
 * @param {number} seconds
 */
export function* momentsEvery(seconds) {
  for (let at = 0; at < length.value; at = advanced(at, seconds)) yield at;
}

effect(() => {
  if (!playing.value || filming.value) return;
  let last = performance.now();
  let frame = requestAnimationFrame(function tick() {
    frame = requestAnimationFrame(tick);
    const now = performance.now();
    const next = advanced(cursor.value, Math.min((now - last) / 1000, LONGEST_FRAME_SECONDS));
    last = now;
    cursor.value = Math.max(cursor.value, Math.min(next, computedUpTo.value));
  });
  return () => cancelAnimationFrame(frame);
});

effect(() => {
  const begun = cursor.value > 0 || playing.value;
  if (!begun || computedUpTo.value !== Infinity || cursor.value < length.value) return;
  // The step that a link or a reload asks for may belong to code that still waits for Run.
  const isAhead = cursor.value > length.value && runners.value.some(({ waits }) => waits);
  if (playing.value || !isAhead) moveTo(Infinity);
});

/**
 * Pause at a step.
 * @param {number} target
 */
export function moveTo(target) {
  batch(() => {
    playing.value = false;
    cursor.value = target;
  });
}

export function replay() {
  batch(() => {
    cursor.value = 0;
    playing.value = true;
  });
}

export function goOrPause() {
  if (playing.value) moveTo(Math.floor(cursor.value));
  else if (ended.value) replay();
  else playing.value = true;
}

export function stepOnce() {
  moveTo(ended.value ? 1 : Math.floor(cursor.value) + 1);
}
