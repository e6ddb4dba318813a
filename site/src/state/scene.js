/** The current scene, the selected ball, and what follows directly from them. */

import { computed, signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";

/**
 * @import { Ball, LandscapeInfo, OwnMethod, Scene } from "../types.js"
 *
 * @typedef {object} Setup A scene, with all that must change together with it.
 * @property {Scene} scene
 * @property {LandscapeInfo} landscapeInfo Python's description of its landscape.
 * @property {Record<number, OwnMethod | undefined>} ownMethods What the sandbox last said of each ball's code.
 * @property {string[]} chosen The keys of the values that the visitor chose.
 * @property {"example" | "link" | null} openedAs Null once it has been edited.
 */

/** @type {Setup} */
export const FIRST_SETUP = {
  scene: catalog.scene,
  landscapeInfo: catalog.landscapes[0],
  ownMethods: {},
  chosen: [],
  openedAs: "example",
};

/** Only undo.js writes it. */
export const setup = signal(FIRST_SETUP);

export const scene = computed(() => setup.value.scene);
export const landscapeInfo = computed(() => setup.value.landscapeInfo);
export const ownMethods = computed(() => setup.value.ownMethods);
/** A loop reads its settings once, so it takes no schedule and no change in mid-run. */
export const isLoop = (/** @type {number} */ number) => ownMethods.value[number]?.isLoop === true;

/** False while a link is waiting for Python to read it. */
export const sceneIsKnown = signal(true);

export const isRacing = computed(() => scene.value.balls.length > 1);

export const selectedNumber = signal(1);

export const selectedBall = computed(
  () => ballNumbered(selectedNumber.value) ?? scene.value.balls[0],
);

/** Whether the selected ball's gradients are random, from noise or mini-batches. */
export const isNoisy = computed(() => scene.value.noise > 0 || selectedBall.value.batch !== null);

/** The method of a ball with code. */
export const OWN = "Own";

/** The method of a ball that replays a path from elsewhere. */
export const RECORDED = "Recorded";

/** The controls of the selected ball's method. */
export const selectedControls = computed(() => controlsOf(selectedBall.value));

/** @param {Ball} ball */
export function controlsOf({ method, number }) {
  return method === OWN
    ? (ownMethods.value[number]?.controls ?? {})
    : (landscapeInfo.value.methods[method] ?? {});
}

/**
 * Why a method cannot run on this landscape, or "".
 * @param {string} method
 */
export function refusalOfMethod(method) {
  return landscapeInfo.value.refusals?.[method] ?? "";
}

/** @param {number} number */
export function ballNumbered(number) {
  return scene.value.balls.find((ball) => ball.number === number);
}

/** @param {Ball} ball */
export function startOf(ball) {
  return ball.start ?? scene.value.start;
}

/**
 * The scene with one ball alone in it, so that the others' settings cannot outdate its answers.
 * @param {Ball} ball
 * @returns {Scene}
 */
export function solo(ball) {
  return { ...scene.value, start: startOf(ball), balls: [{ ...ball, start: null }] };
}

/**
 * A ball as its sliders stand after `step` steps, with no changes left to come.
 * @param {Ball} ball
 * @param {number} step
 * @returns {Ball}
 */
export function frozenAt(ball, step) {
  const made = ball.changes.filter((change) => change.step <= step);
  const settings = Object.assign({}, ball.settings, ...made.map((change) => change.settings));
  return { ...ball, settings, changes: [] };
}

/**
 * What a ball is called after `step` steps.
 * @param {Ball} ball
 * @param {number} step
 */
export function nameOf(ball, step) {
  if (ball.method === OWN || ball.method === RECORDED) {
    const title = (ball.name ?? ownMethods.value[ball.number]?.title)?.trim() || "Own method";
    const isTaken = Object.values(catalog.methods).some((method) => method.title === title);
    return isTaken ? `${title} (copy)` : title;
  }
  const { title, alias } = catalog.methods[ball.method];
  return alias && frozenAt(ball, step).settings[alias[0]] === 0 ? alias[1] : title;
}
