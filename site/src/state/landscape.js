/** Moving the scene to another landscape, or to another shape of the same one. */

import { catalog } from "../lib/catalog.js";
import { tidy } from "../lib/numbers.js";
import { same } from "../lib/reactive.js";
import { apply, suggestions } from "./edits.js";
import { leaveLandscape, queueLandscapeEdit } from "./queues.js";
import { landscapeInfo, OWN, setup } from "./scene.js";

/**
 * @import { Ball, LandscapeSpec, Scene, LandscapeInfo } from "../types.js"
 * @import { Refusal, Reply } from "../python/engine.js"
 * @import { AskHere } from "./queues.js"
 */

/** @type {Set<{ kind: string, changes: () => object }>} Changes of shape that wait for Python. */
const waiting = new Set();

/**
 * Have Python describe a landscape, and switch to it. Call this only within `queueLandscapeEdit`.
 * @param {LandscapeSpec} landscape
 * @param {AskHere} askHere
 * @returns {Promise<Refusal | undefined>}
 */
export async function describeAndEnter(landscape, askHere, enter = enterLandscape) {
  if (same(landscape, landscapeInfo.value.spec)) return undefined;
  const { final, error } = await askHere("landscape.describe", { landscape });
  if (final) enter(final);
  return error;
}

/**
 * Each kind of landscape as the visitor left it, with any change that Python had yet to accept.
 * @type {Map<string, { described: LandscapeInfo, hoped: LandscapeSpec }>}
 */
const asLeft = new Map();

function rememberLandscape() {
  const { scene, landscapeInfo: described, openedAs } = setup.peek();
  const hoped = withWaitingShapes(scene).landscape;
  // An example's shape is not the visitor's.
  if (openedAs !== "example" || hoped !== scene.landscape)
    asLeft.set(hoped.kind, { described, hoped });
}
landscapeInfo.subscribe(rememberLandscape);

/** @param {LandscapeSpec} spec */
export function moveToLandscape(spec) {
  leaveLandscape();
  const known = catalog.landscapes.find((entry) => same(entry.spec, spec));
  return queueLandscapeEdit(async (askHere) =>
    known ? enterLandscape(known) : describeAndEnter(spec, askHere),
  );
}

/**
 * Go to a landscape of the menu, as the visitor left it. This does not wait for Python.
 * @param {LandscapeInfo} entry
 */
export async function chooseLandscape(entry) {
  rememberLandscape();
  const { described = entry, hoped = entry.spec } = asLeft.get(entry.spec.kind) ?? {};
  leaveLandscape();
  const arrival = queueLandscapeEdit(async () => enterLandscape(described));
  if (!same(hoped, described.spec)) arrival.then(() => reshape(() => hoped));
  await arrival;
}

/**
 * Change some of what shapes the present landscape.
 * @param {() => object} changes Read once the changes made before these have taken effect.
 * @param {(wanted: LandscapeSpec, askHere: AskHere) => Promise<Reply>} [fit] Gives the changes that these entail.
 */
export function reshape(changes, enter = enterLandscape, fit = undefined) {
  const { kind } = landscapeInfo.value.spec;
  const entry = { kind, changes };
  waiting.add(entry);
  return queueLandscapeEdit(async (askHere) => {
    const { spec } = landscapeInfo.value;
    if (spec.kind !== kind) return undefined;
    const wanted = { ...spec, ...changes() };
    const { final, error } = fit ? await fit(wanted, askHere) : { final: {} };
    return final ? describeAndEnter({ ...wanted, ...final }, askHere, enter) : error;
  }).finally(() => waiting.delete(entry));
}

/**
 * A scene as it will be if Python accepts the changes of shape that wait.
 * @param {Scene} scene
 */
export function withWaitingShapes(scene) {
  const here = [...waiting].filter(({ kind }) => kind === scene.landscape.kind);
  const changed = here.map(({ changes }) => changes());
  return here.length
    ? { ...scene, landscape: Object.assign({}, scene.landscape, ...changed) }
    : scene;
}

/**
 * Replace the balls that belong to another kind of problem by one that can run here. A ball that is
 * refused for a lesser reason stays, and says why.
 * @param {Ball[]} balls
 * @param {LandscapeInfo} info
 * @returns {Ball[]}
 */
function ableToRun(balls, { refusals, offered, racers: [method], methods }) {
  const isUsual = landscapeInfo.value.racers.includes(method);
  const isStranded = (/** @type {Ball} */ ball) =>
    method && ball.method in refusals && !(isUsual && offered.includes(ball.method));
  const first = balls.some((ball) => ball.method === method) ? null : balls.find(isStranded);
  const fresh = { method, settings: suggestions(methods[method]), changes: [], schedule: null };
  return balls.flatMap((ball) =>
    ball === first ? [{ ...ball, ...fresh }] : isStranded(ball) ? [] : [ball],
  );
}

/**
 * Go to a landscape that Python has described, and suggest the values that depend on it.
 * @param {LandscapeInfo} next
 * @param {string[]} [sets] The keys of other values that it replaces on purpose.
 */
export function enterLandscape(next, sets = []) {
  const previous = landscapeInfo.value;
  const reshaped = previous.spec.kind === next.spec.kind;
  const keepsStarts =
    reshaped && same([previous.names, previous.window], [next.names, next.window]);

  /** @param {Ball} ball */
  const moved = (ball) => {
    if (ball.path) return ball;
    const start = keepsStarts ? ball.start : null;
    const size = next.rows === previous.rows ? ball.batch : Math.min(ball.batch ?? 0, next.rows);
    const placed = { ...ball, start, batch: size || null };
    // The sandbox has yet to say what it suggests here: own.js follows up.
    if (ball.method === OWN) return placed;
    const [was, now] = [previous, next].map((info) => suggestions(info.methods[ball.method]));
    const differing = Object.entries(now).filter(([name, value]) => value !== was[name]);
    return { ...placed, settings: { ...ball.settings, ...Object.fromEntries(differing) } };
  };
  /** @param {Ball[]} balls A recorded path stays with its problem. */
  const staying = (balls) => {
    const kept = balls.filter(
      ({ path }) => !path || (reshaped && same(previous.names, next.names)),
    );
    return kept.length ? kept : catalog.scene.balls;
  };
  const rescaled = (/** @type {number} */ noise) =>
    tidy(Math.min(noise / previous.noise.high, 1) * next.noise.high);
  const hasOtherStop = previous.usualStop !== next.usualStop;
  const hasOtherLimit = (/** @type {Scene} */ old) =>
    previous.steps.usual !== next.steps.usual || old.max_steps > next.steps.most;
  apply({
    change: (old) => ({
      ...old,
      landscape: next.spec,
      start: keepsStarts && !same(old.start, previous.start) ? old.start : next.start,
      noise: reshaped ? old.noise : rescaled(old.noise),
      max_steps: hasOtherLimit(old) ? next.steps.usual : old.max_steps,
      stop: hasOtherStop ? next.usualStop : old.stop,
      tolerance: reshaped && !hasOtherStop ? old.tolerance : null,
      balls: ableToRun(staying(old.balls).map(moved), next),
    }),
    described: { landscapeInfo: next },
    sets: reshaped ? ["landscape", ...sets] : undefined,
    suggests: true,
    rewinds: reshaped ? "unless ended" : "always",
  });
}

/**
 * Switch to a landscape with a new constant or window, and change nothing else, so that the runs can be compared.
 * @param {LandscapeInfo} next
 * @param {string[]} [sets]
 */
export function enterInPlace(next, sets) {
  const change = (/** @type {Scene} */ old) => ({ ...old, landscape: next.spec });
  apply({ change, described: { landscapeInfo: next }, sets, rewinds: "unless ended" });
}
