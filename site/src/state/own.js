/** Balls with code of their own: what the sandbox says of them, and running their code. */

import { batch, effect, untracked } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { same } from "../lib/reactive.js";
import { PRIORITY, query } from "../python/ask.js";
import { codeOf, objectionTo, trust } from "../python/trust.js";
import { draftKey, drafts, keepDraft } from "./drafts.js";
import { apply, refusalOf, scenesOpened } from "./edits.js";
import { queueCheck } from "./queues.js";
import { addOwnBall, hasRoom } from "./race.js";
import {
  ballNumbered,
  landscapeInfo,
  ownMethods,
  scene,
  sceneIsKnown,
  selectedBall,
  selectedNumber,
} from "./scene.js";
import { accepts, ballKey, onBall } from "./values.js";
import { showPanel } from "./views.js";

/** @import { Ball, Controls, OwnMethod, Settings } from "../types.js" */

/**
 * Fit a ball's settings to its code. One that is new, or has a new default, takes its default.
 * @param {Ball} ball
 * @param {OwnMethod} method
 * @param {Controls} before
 * @returns {Ball}
 */
function fitted(ball, { controls, isLoop }, before) {
  const settings = Object.entries(controls).map(([name, control]) => {
    const resuggested = name in before && before[name].suggested !== control.suggested;
    const stays = !resuggested && accepts(control, ball.settings[name]);
    return [name, stays ? ball.settings[name] : control.suggested];
  });
  const surviving = (/** @type {Settings} */ made) =>
    Object.entries(made).filter(([name]) => Object.hasOwn(controls, name));
  const changes = ball.changes
    .filter((change) => !isLoop && surviving(change.settings).length > 0)
    .map((change) => ({ ...change, settings: Object.fromEntries(surviving(change.settings)) }));
  const schedule = "lr" in controls && !isLoop ? ball.schedule : null;
  return { ...ball, settings: Object.fromEntries(settings), changes, schedule };
}

/** @param {number} number */
function followBall(number) {
  const describeArgs = () => {
    const { method = "", code } = ballNumbered(number) ?? {};
    if (code === undefined || !sceneIsKnown.value) return null;
    return { scene: { landscape: scene.value.landscape, balls: [{ method, code }] } };
  };
  const answer = query("code.describe", describeArgs, { priority: PRIORITY.edit });
  effect(() => {
    const ball = ballNumbered(number);
    if (ball?.code === undefined) return;
    const method = answer.value.done ? answer.value.value : null;
    const known = ownMethods.value[number];
    if (!method) return;
    const fit = (/** @type {Ball} */ old) => fitted(old, method, known?.controls ?? {});
    const isComplete = Object.keys(method.controls).every((name) => name in ball.settings);
    if (same(method, known) && isComplete) return;
    const described = { ownMethods: { ...ownMethods.value, [number]: method } };
    untracked(() =>
      apply({ change: onBall(number, fit), described, suggests: true, followsUp: true }),
    );
  });
}

/** Open the editor on any code from a link or a file that waits for Run. */
function showArrivals() {
  const { source } = scene.value.landscape;
  if (source !== undefined && objectionTo(...codeOf(scene.value))) return showPanel("function");
  const waiting = scene.value.balls.filter(({ code }) => code !== undefined && objectionTo(code));
  if (waiting.length === 0) return;
  if (!waiting.includes(selectedBall.value)) selectedNumber.value = waiting[0].number;
  showPanel("code");
}

export function followOwnBalls() {
  for (let number = 1; number <= catalog.mostBalls; number += 1) followBall(number);
  effect(() => {
    if (scenesOpened.value) untracked(showArrivals);
  });
}

/** The heavy ball as a plain loop, with a step size that suits the landscape. */
function firstLoop() {
  const { lr, beta } = landscapeInfo.value.methods.Momentum;
  return `def heavy_ball(f, grad, x, lr=${lr.suggested}, beta=${beta.suggested}):
    v = 0
    while True:
        v = beta * v - lr * grad(x)
        x += v
        yield x
`;
}

/** Select a ball with code. If there is none, add a loop to start from. */
export function selectOwnBall() {
  const ball = selectedBall.value;
  const own = [ball, ...scene.value.balls].find(({ code }) => code !== undefined);
  if (own) {
    selectedNumber.value = own.number;
    return;
  }
  if (!hasRoom.value) return;
  const code = firstLoop();
  trust(code);
  addOwnBall(code, { start: ball.start });
}

/**
 * What the code assigns to a field or a parameter, without spaces or comments.
 * @param {string} name
 * @param {string} code
 */
export function declarationOf(name, code) {
  const fields = [...code.matchAll(/^[ \t]+(\w+)[ \t]*:[^=\n]+=([^#\n]*)/gm)];
  const parameters = [...code.matchAll(/^def \w+\(([\s\S]*?)\)\s*(?:->[^:\n]+)?:/gm)].flatMap(
    ([, list]) => [...list.matchAll(/([\p{L}\w]+)\s*(?::[^=,]+)?=([^,#\n]*)/gu)],
  );
  const isNamed = (/** @type {string[]} */ [, found]) => found === name;
  const declarations = fields.some(isNamed) ? fields : parameters;
  return declarations
    .filter(isNamed)
    .map(([, , value]) => value.replace(/\s/g, ""))
    .join();
}

/**
 * The visitor has pressed Run.
 * @param {number} number
 * @param {string} code
 * @returns {Promise<string>} Why it was refused, or "".
 */
export function runCode(number, code) {
  return queueCheck(async () => {
    const ball = ballNumbered(number);
    if (ball?.code === undefined) return "";
    // Editing a default is a way to set it. This reads the text, as the old code may never have run.
    const edited = Object.keys(ball.settings).filter(
      (name) => declarationOf(name, code) !== declarationOf(name, ball.code ?? ""),
    );
    const change = onBall(number, (old) => {
      const kept = Object.entries(old.settings).filter(([name]) => !edited.includes(name));
      return { ...old, code, settings: Object.fromEntries(kept) };
    });
    const refusal = await refusalOf(change(scene.value));
    // If the ball has gone meanwhile, its draft must stay.
    if (refusal || ballNumbered(number)?.code !== ball.code) return refusal;
    batch(() => {
      trust(code);
      // Typing may have gone on meanwhile.
      const latest = drafts.value.get(draftKey(ball)) ?? code;
      keepDraft(draftKey(ball), null);
      keepDraft(draftKey({ ...ball, code }), latest === code ? null : latest);
      const sets = ["own code", ...edited].map((name) => ballKey(number, name));
      if (code !== ball.code) apply({ change, sets, rewinds: "unless ended" });
    });
    return "";
  });
}
