/** A visitor's changes to the scene, and what each does to the timeline. */

import { batch, signal } from "@preact/signals";
import { ask } from "../python/ask.js";
import { codeOf, objectionTo } from "../python/trust.js";
import { allows, breaksLock, isFree } from "./locks.js";
import { notice } from "./notice.js";
import { cursor, ended, moveTo } from "./playback.js";
import { droppable, leaveLandscape, queueCheck } from "./queues.js";
import { runners } from "./runs.js";
import {
  frozenAt,
  isLoop,
  landscapeInfo,
  scene,
  sceneIsKnown,
  selectedBall,
  setup,
} from "./scene.js";
import { commit, declined } from "./undo.js";
import { ballKey, chosenAfter, keepingChosen, onBall, withValues } from "./values.js";

/**
 * @import { Controls, Point, Scene, Settings } from "../types.js"
 * @import { Setup } from "./scene.js"
 *
 * @typedef {object} Edit
 * @property {(scene: Scene) => Scene} change
 * @property {Partial<Pick<Setup, "landscapeInfo" | "ownMethods">>} [described] What Python says of the changed scene.
 * @property {string[]} [sets] The keys of the values that the visitor sets with it.
 * @property {boolean} [suggests] Its values replace defaults only. For a chosen one they are an offer.
 * @property {boolean} [followsUp] It completes the edit before it, and is undone with that.
 * @property {"always" | "unless ended"} [rewinds] When the timeline goes back to step 0.
 */

/** @type {Set<Edit>} Typed values that wait for Python's verdict, oldest first. */
const waiting = new Set();

/** @param {Edit} edit It cancels any waiting edit that sets the same keys. */
function outdate({ sets }) {
  for (const other of waiting) if (sets && `${other.sets}` === `${sets}`) waiting.delete(other);
}

/**
 * What an edit would make of the present setup.
 * @param {Edit} edit
 */
function outcomeOf(edit) {
  const now = setup.value;
  const before = { ...now, scene: edit.rewinds ? withoutChanges(now.scene) : now.scene };
  // A new suggestion builds on those that still stand.
  const basis = edit.suggests ? withValues(before, declined.value) : before.scene;
  const wanted = { ...before, ...edit.described, scene: edit.change(basis), openedAs: null };
  const { scene, declined: offers } = edit.suggests
    ? keepingChosen(
        { ...before, chosen: now.chosen.filter((k) => !edit.sets?.includes(k)) },
        wanted,
      )
    : { scene: wanted.scene, declined: {} };
  const coded = scene.balls.filter(({ code }) => code !== undefined);
  const ownMethods = Object.fromEntries(coded.map((b) => [b.number, wanted.ownMethods[b.number]]));
  const after = { ...wanted, scene, ownMethods };
  return { after: { ...after, chosen: chosenAfter(before, after, edit) }, offers };
}

/** @param {Edit} edit */
export function apply(edit) {
  const { rewinds } = edit;
  const { after, offers } = outcomeOf(edit);
  outdate(edit);
  if (!edit.followsUp && breaksLock(scene.value, after.scene)) {
    notice.value = "The task locks that. Close it to change everything.";
    return;
  }
  batch(() => {
    commit(after, { ...edit, offers });
    if (rewinds === "always" || (rewinds && !ended.value)) cursor.value = 0;
  });
}

/**
 * Apply an edit once Python has accepted it.
 * @param {Edit} edit
 * @returns {Promise<string>} Why it was refused, or "".
 */
export function propose(edit) {
  outdate(edit);
  waiting.add(edit);
  return new Promise((resolve, reject) => {
    const verdict = queueCheck(() => applyIfAccepted(edit)).finally(() => waiting.delete(edit));
    const drop = () => {
      resolve("");
      return waiting.delete(edit);
    };
    droppable(verdict, drop).then(resolve, reject);
  });
}

/**
 * @param {Edit} edit
 * @returns {Promise<string>}
 */
async function applyIfAccepted(edit) {
  const [old, next] = [scene.value, outcomeOf(edit).after.scene];
  let refusal = await refusalOf(next);
  // Only its own code knows which settings a visitor's method accepts.
  for (const ball of next.balls) {
    if (refusal || ball.code === undefined || old.balls.includes(ball)) continue;
    if (objectionTo(...codeOf({ ...next, balls: [ball] }))) continue;
    refusal = (await ask("code.check", { scene: { ...next, balls: [ball] } })).error?.message ?? "";
  }
  if (!waiting.has(edit)) return "";
  // The verdict holds only for the scene that Python saw.
  if (scene.value !== old) return applyIfAccepted(edit);
  if (!refusal) apply(edit);
  return refusal;
}

/**
 * A scene as it will be if Python accepts the typed values that wait.
 * @param {Scene} given
 */
export function withWaitingValues(given) {
  return [...waiting].reduce((now, { change }) => change(now), given);
}

/**
 * Why Python would refuse a scene, or "". This runs no ball's code.
 * @param {Scene} proposed
 */
export async function refusalOf(proposed) {
  return (await ask("scenes.check", { scene: proposed })).error?.message ?? "";
}

/**
 * Make the sliders' present values the settings of the whole run.
 * @param {Scene} old
 */
function withoutChanges(old) {
  return { ...old, balls: old.balls.map((ball) => frozenAt(ball, cursor.value)) };
}

export function reset() {
  batch(() => {
    if (scene.value.balls.some(({ changes }) => changes.length > 0)) {
      apply({ change: (old) => old, rewinds: "always" });
    }
    moveTo(0);
  });
}

/** Take the values that were offered in place of the visitor's own. */
export function takeSuggestions() {
  const values = declined.value;
  apply({
    change: (old) => withValues({ ...setup.value, scene: old }, values),
    rewinds: "unless ended",
  });
}

/** @type {(number: number, settings: Settings) => string[]} */
const keysOf = (number, settings) => Object.keys(settings).map((name) => ballKey(number, name));

/**
 * In mid-run, settings apply from the present step. Before or after it, they hold for all of it.
 * A loop cannot change in mid-run, so it starts again.
 * @param {number} number
 * @param {Settings} settings
 * @returns {Edit}
 */
export function retune(number, settings) {
  const step = Math.floor(cursor.value);
  const run = runners.value.find(({ ball }) => ball.number === number)?.run;
  const midRun = step > 0 && !ended.value && run && (step < run.steps || !run.ending);
  const change = onBall(number, (ball) => {
    if (!isFree(ball) && !Object.keys(settings).every(allows)) return ball;
    if (!midRun || isLoop(number) || !allows("changes")) {
      const whole = frozenAt(ball, step);
      return { ...whole, settings: { ...whole.settings, ...settings } };
    }
    const earlier = ball.changes.filter((made) => made.step < step);
    const atThisStep = ball.changes.find((made) => made.step === step)?.settings;
    return { ...ball, changes: [...earlier, { step, settings: { ...atThisStep, ...settings } }] };
  });
  const rewinds = midRun && isLoop(number) ? "always" : undefined;
  return { change, sets: keysOf(number, settings), rewinds };
}

/**
 * Give a ball other settings for its whole run.
 * @param {number} number
 * @param {Settings} settings
 * @param {Partial<Scene> & { batch?: number | null }} [conditions] Changes to the scene that go with them.
 * @param {string | null} [method] Another method, whose settings they are.
 * @returns {Edit}
 */
export function adopt(number, settings, { batch: size, ...conditions } = {}, method = null) {
  const change = onBall(number, (ball) => ({
    ...ball,
    method: method ?? ball.method,
    settings: method ? settings : { ...ball.settings, ...settings },
    batch: size === undefined ? ball.batch : size,
  }));
  const own = { ...settings };
  if (size !== undefined) Object.assign(own, { "own batch": size });
  if (method) Object.assign(own, { "own method": method });
  return {
    change: (old) => ({ ...change(old), ...conditions }),
    sets: [...keysOf(number, own), ...Object.keys(conditions)],
    rewinds: "unless ended",
  };
}

/**
 * Move a ball's own start if it has one that is not recorded, or else the start that the balls share.
 * @param {Point} start
 * @returns {Edit}
 */
export function moveStart(start, { number, start: own, path } = selectedBall.value) {
  const key = own && !path ? ballKey(number, "own start") : "start";
  const change = (/** @type {Scene} */ old) =>
    withValues({ ...setup.value, scene: old }, { [key]: start });
  return { change, sets: [key], rewinds: "unless ended" };
}

/**
 * @param {Controls} controls
 * @returns {Settings}
 */
export function suggestions(controls) {
  return Object.fromEntries(
    Object.entries(controls).map(([name, control]) => [name, control.suggested]),
  );
}

/**
 * @param {number} number
 * @param {string} method The visitor's settings stay, unless one does not suit it, as a large c₁ may not.
 */
export function switchMethod(number, method) {
  const settings = suggestions(landscapeInfo.value.methods[method]);
  const change = onBall(number, ({ code, ...ball }) => ({
    ...ball,
    method,
    settings,
    schedule: null,
  }));
  apply({ change, sets: [ballKey(number, "own method")], suggests: true, rewinds: "always" });
  const [switched, offers] = [setup.value, Object.entries(declined.value)];
  return queueCheck(async () => {
    if (offers.length === 0 || !(await refusalOf(switched.scene))) return;
    for (const [key, value] of offers) {
      const mended = withValues(switched, { [key]: value });
      if (await refusalOf(mended)) continue;
      if (scene.value === switched.scene) apply({ change: () => mended, followsUp: true });
      return;
    }
  });
}

export const scenesOpened = signal(0);

/**
 * Replace the whole scene with one that Python has checked. An example's values are defaults.
 * @param {Pick<Setup, "scene" | "landscapeInfo" | "openedAs"> & Partial<Setup>} checked
 * @param {import("./undo.js").Arrival} arrival
 */
export function open(checked, arrival) {
  leaveLandscape();
  const given = { ownMethods: {}, ...checked };
  const chosen = given.openedAs === "example" ? [] : chosenAfter(null, given, {});
  batch(() => {
    commit({ chosen, ...given }, { arrival });
    cursor.value = 0;
    sceneIsKnown.value = true;
    scenesOpened.value += 1;
  });
}
