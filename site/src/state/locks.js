/** What an open task lets the student change. Marking has the last word, in Python. */

import { signal } from "@preact/signals";
import { same } from "../lib/reactive.js";

/** @import { Ball, Scene } from "../types.js" */

/** The names of the task's controls, or null while no task is open. */
export const allowed = signal(/** @type {string[] | null} */ (null));

/** Whether the run meets its goal, to be said under the stage. */
export const goalVerdict = signal("");

/** The pictures that would give its answer away. */
export const withheld = signal(/** @type {string[]} */ ([]));

/** @param {string} control */
export function allows(control) {
  return allowed.value?.includes(control) ?? true;
}

/** @param {Ball} ball Whoever may choose such a method may also tune it. */
export function isFree(ball) {
  return allows(ball.code === undefined ? "method" : "code");
}

/**
 * Whether a change of the scene touches anything that is locked.
 * @param {Scene} before
 * @param {Scene} after
 */
export function breaksLock({ balls: [was, ...others], ...before }, { balls, ...after }) {
  if (!allowed.value) return false;
  /** @type {(a: Record<string, unknown>, b: Record<string, unknown>) => boolean} */
  const differ = (a, b) => Object.keys(b).some((name) => !allows(name) && !same(a[name], b[name]));
  const [now] = balls;
  if (differ(before, after) || balls.length > others.length + 1) return true;
  if (!same(was.start, now.start)) return true;
  if (isFree(now)) return now.schedule !== null && differ(was, { schedule: now.schedule });
  return (
    was.method !== now.method ||
    was.code !== now.code ||
    differ(was, { schedule: now.schedule }) ||
    [now, ...now.changes].some(({ settings }) => differ(was.settings, settings))
  );
}
