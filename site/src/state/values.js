/** The values in a scene, and which of them the visitor chose. The others are defaults. */

import { catalog } from "../lib/catalog.js";
import { same } from "../lib/reactive.js";
import { OWN } from "./scene.js";

/**
 * @import { Ball, Control, Scene } from "../types.js"
 * @import { Setup } from "./scene.js"
 *
 * @typedef {object} Slot One value's place in a scene.
 * @property {string} label What the page calls it. Under another label it is another quantity.
 * @property {string[]} [variables] Those of a start. In other variables it is another quantity.
 * @property {unknown} value
 * @property {unknown} suggested
 * @property {(value: unknown) => boolean} accepts
 * @property {(scene: Scene, value: any) => Scene} write
 *
 * @typedef {Record<string, unknown>} Values By key.
 */

/**
 * @param {Scene} scene
 * @returns {Record<string, string>} What shared values are called, where that is not their name.
 */
function labelsIn({ stop }) {
  const max_steps = stop === "never" ? "number of steps" : "limit on steps";
  return { max_steps, stop: "stopping rule" };
}

/**
 * The key of one of a ball's settings or fields. A value that the balls share has its own name.
 * @param {number} number
 * @param {string} name
 */
export function ballKey(number, name) {
  return `ball ${number} ${name}`;
}

/**
 * @param {number} number
 * @param {(ball: Ball) => Ball} change
 * @returns {(scene: Scene) => Scene}
 */
export function onBall(number, change) {
  return (old) => ({
    ...old,
    balls: old.balls.map((ball) => (ball.number === number ? change(ball) : ball)),
  });
}

/**
 * @param {Control} control
 * @param {unknown} value
 */
export function accepts(control, value) {
  if (control.widget === "slider") return typeof value === "number";
  return control.options.some((option) => option.value === value);
}

/**
 * Every value in a scene, by its key.
 * @param {Omit<Setup, "chosen">} setup
 */
function slotsOf({ scene, landscapeInfo, ownMethods }) {
  /** @type {Map<string, Slot>} */
  const slots = new Map();
  const { landscape, balls, ...shared } = scene;
  /** @type {Values} */
  const usual = {
    ...catalog.scene,
    start: landscapeInfo.start,
    stop: landscapeInfo.usualStop,
    max_steps: landscapeInfo.steps.usual,
  };
  const variablesOf = (/** @type {string} */ name) =>
    name === "start" ? landscapeInfo.names : undefined;
  for (const [name, value] of Object.entries(shared)) {
    slots.set(name, {
      label: labelsIn(scene)[name] ?? name,
      variables: variablesOf(name),
      value,
      suggested: usual[name],
      accepts: (given) => name !== "max_steps" || Number(given) <= landscapeInfo.steps.most,
      write: (old, given) => ({ ...old, [name]: given }),
    });
  }
  for (const ball of balls.filter(({ path }) => !path)) {
    const { number, method, settings } = ball;
    const controls =
      (method === OWN ? ownMethods[number]?.controls : landscapeInfo.methods[method]) ?? {};
    /** @type {Record<string, Slot["accepts"] | undefined>} */
    const limits = {
      schedule: () => "lr" in controls && !ownMethods[number]?.isLoop,
      batch: (size) => Number(size) <= landscapeInfo.rows,
    };
    for (const name of /** @type {const} */ (["start", "schedule", "batch", "shuffle"])) {
      slots.set(ballKey(number, `own ${name}`), {
        label: name === "batch" ? "mini-batch" : name,
        variables: variablesOf(name),
        value: ball[name],
        suggested: name === "shuffle" ? false : null,
        accepts: limits[name] ?? (() => true),
        write: (old, given) => onBall(number, (now) => ({ ...now, [name]: given }))(old),
      });
    }
    for (const [name, control] of Object.entries(controls)) {
      if (!Object.hasOwn(settings, name)) continue;
      slots.set(ballKey(number, name), {
        label: control.widget === "slider" ? `${control.label} ${control.symbol}`.trim() : name,
        value: settings[name],
        suggested: control.suggested,
        accepts: (given) => accepts(control, given),
        write: (old, given) =>
          onBall(number, (now) => ({ ...now, settings: { ...now.settings, [name]: given } }))(old),
      });
    }
  }
  return slots;
}

/**
 * The values that the visitor chose.
 * @param {Setup} setup
 */
export function chosenSlots(setup) {
  return [...slotsOf(setup)].filter(([key]) => setup.chosen.includes(key));
}

/**
 * The chosen values that a change has altered or removed.
 * @param {Setup} before
 * @param {Omit<Setup, "chosen">} after
 */
export function overwritten(before, after) {
  const now = slotsOf(after);
  return chosenSlots(before)
    .filter(([key, { value }]) => !same(value, now.get(key)?.value))
    .map(([key, was]) => ({ key, was, now: now.get(key) }));
}

/**
 * @param {Omit<Setup, "chosen">} setup
 * @param {Values} values
 */
export function withValues(setup, values) {
  const slots = slotsOf(setup);
  return Object.entries(values).reduce(
    (scene, [key, value]) => slots.get(key)?.write(scene, value) ?? scene,
    setup.scene,
  );
}

/**
 * Put the visitor's values back into a suggested scene, wherever they still have a place.
 * @param {Setup} before
 * @param {Omit<Setup, "chosen">} suggested
 * @returns {{ scene: Scene, declined: Values }} The scene, and the suggestions that it did not take.
 */
export function keepingChosen(before, suggested) {
  const kept = overwritten(before, suggested).filter(
    ({ was, now }) =>
      now?.label === was.label && same(now.variables, was.variables) && now.accepts(was.value),
  );
  return {
    scene: withValues(suggested, Object.fromEntries(kept.map(({ key, was }) => [key, was.value]))),
    declined: Object.fromEntries(kept.map(({ key, now }) => [key, now?.value])),
  };
}

/**
 * Which values are the visitor's after a change: those that it sets, those that were theirs and
 * stayed, and any that came from elsewhere and differ from the default.
 * @param {Setup | null} before
 * @param {Omit<Setup, "chosen">} after
 * @param {{ sets?: string[], suggests?: boolean }} edit
 */
export function chosenAfter(before, after, { sets = [], suggests = false }) {
  const earlier = before && slotsOf(before);
  return [...slotsOf(after)]
    .filter(([key, { value, suggested }]) => {
      if (sets.includes(key)) return true;
      const was = earlier?.get(key);
      if (was && same(was.value, value)) return before?.chosen.includes(key);
      return !(was && suggests) && !same(value, suggested);
    })
    .map(([key]) => key);
}
