/**
 * Compares the scenes before and after a change, to name what work of the visitor's it replaced.
 */

import { catalog } from "../lib/catalog.js";
import { whole } from "../lib/numbers.js";
import { same } from "../lib/reactive.js";
import { nameOf } from "./scene.js";
import { ballKey, overwritten } from "./values.js";

/**
 * @import { Ball, LandscapeSpec } from "../types.js"
 * @import { Setup } from "./scene.js"
 */

/**
 * Whether two landscapes have the same kind, formula, matrix and points, whatever their shapes.
 * @param {LandscapeSpec} one
 * @param {LandscapeSpec} [other]
 */
export function sameContent(one, other) {
  return ["kind", ...Object.keys(catalog.contents)].every((name) => same(one[name], other?.[name]));
}

/**
 * Another model takes other columns of the same table, which is no loss of data.
 * @param {LandscapeSpec} before
 * @param {LandscapeSpec} after
 */
function partOfFitLost(before, after) {
  if (before.model === after.model) return "data";
  const isKept = (/** @type {unknown} */ values) =>
    Array.isArray(after.data) && after.data.some((other) => same(values, other));
  // A large table's columns are not at hand, but its fingerprint begins with their length.
  const [rows, rowsAfter] = [before, after].map(({ data }) => Number.parseInt(`${data}`, 10));
  const tableStays = Array.isArray(before.data)
    ? before.data.some(isKept)
    : Boolean(before.model) && (!before.data || rows === rowsAfter);
  return tableStays ? "model" : "data";
}

/** @type {(before: Setup, after: Setup) => string[]} */
function landscapeLost({ scene: { landscape }, landscapeInfo }, after) {
  const samples = [catalog.exampleFunction, ...catalog.landscapes.map(({ spec }) => spec)];
  const sample = samples.find(({ kind }) => kind === landscape.kind);
  const survives = sameContent(landscape, sample) || sameContent(landscape, after.scene.landscape);
  const typed =
    Object.entries(catalog.contents).find(([name]) => name in landscape)?.[1] ?? "problem";
  const content =
    landscapeInfo.rows && !("source" in landscape)
      ? partOfFitLost(landscape, after.scene.landscape)
      : typed;
  const { subject_to: constraints } = landscape;
  return [
    ...(survives ? [] : [content]),
    ...(constraints && constraints !== after.scene.landscape.subject_to ? ["constraints"] : []),
  ];
}

/**
 * The steps of a ball's mid-run changes that did not survive.
 * @param {Ball} ball
 * @param {Ball} successor
 * @param {string[]} sets
 */
function changesLost(ball, successor, sets) {
  const later = new Map(successor.changes.map(({ step, settings }) => [step, settings]));
  const isLost = (/** @type {Ball["changes"][0]} */ { step, settings }) =>
    Object.entries(settings).some(([name, value]) => {
      const now = later.get(step)?.[name];
      return now === undefined || (now !== value && !sets.includes(ballKey(ball.number, name)));
    });
  return ball.changes.filter(isLost).map(({ step }) => step);
}

/**
 * Name what was replaced, such as ["formula", "change at step 12"].
 * @param {Setup} before
 * @param {Setup} after
 * @param {string[]} sets The keys of what the visitor changed on purpose, which is no loss.
 */
export function whatIsReplaced(before, after, sets) {
  const editsFunction = sets.includes("landscape") && "source" in after.scene.landscape;
  const lost = editsFunction
    ? []
    : landscapeLost(before, after).filter((part) => !sets.includes(part));
  const [gone, steps] = /** @type {number[][]} */ ([[], []]);
  for (const ball of before.scene.balls) {
    const successor = after.scene.balls.find(({ number }) => number === ball.number);
    const isMeant = (/** @type {string} */ name) => sets.includes(ballKey(ball.number, name));
    if (ball.code !== undefined && ball.code !== successor?.code && !isMeant("own code")) {
      lost.push("code");
    }
    if (ball.path && !same(ball.path, successor?.path)) lost.push("recorded path");
    if (!successor || (successor.method !== ball.method && !isMeant("own method"))) {
      gone.push(ball.number);
    } else steps.push(...changesLost(ball, successor, sets));
  }
  // A ball that is as the lab made it is not the visitor's work.
  const tuned = before.scene.balls.filter(
    ({ number, code, changes }) =>
      gone.includes(number) &&
      code === undefined &&
      (changes.length > 0 || before.chosen.some((key) => key.startsWith(ballKey(number, "")))),
  );
  if (tuned.length > 0) {
    lost.push(`settings for ${tuned.length > 1 ? `${tuned.length} balls` : nameOf(tuned[0], 0)}`);
  }
  if (steps.length > 0) {
    lost.push(steps.length > 1 ? "mid-run changes" : `change at step ${whole(steps[0])}`);
  }
  const values = overwritten(before, after).filter(
    ({ key }) => !sets.includes(key) && !gone.some((number) => key.startsWith(ballKey(number, ""))),
  );
  // A mid-run change that becomes the setting of the whole run has been named already.
  if (values.length > 0 && steps.length === 0) {
    lost.push(values.length > 1 ? "settings" : values[0].was.label);
  }
  return [...new Set(lost)];
}
