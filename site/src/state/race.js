/** Adding balls to the race, and removing them. */

import { batch, computed } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { same } from "../lib/reactive.js";
import { apply, propose, refusalOf, suggestions } from "./edits.js";
import { allowed } from "./locks.js";
import { replay } from "./playback.js";
import { watchForDeparture } from "./queues.js";
import {
  ballNumbered,
  landscapeInfo,
  nameOf,
  OWN,
  scene,
  selectedBall,
  selectedNumber,
} from "./scene.js";
import { ballKey, onBall } from "./values.js";
import { soloed } from "./views.js";

/**
 * @import { Ball } from "../types.js"
 * @import { Edit } from "./edits.js"
 */

/** A newcomer draws its batches as the selected ball does, so that the race is fair. */
function batchSettings() {
  const { batch, shuffle } = selectedBall.value;
  return { batch, shuffle };
}

/**
 * @param {string} method
 * @param {number} number
 * @returns {Ball}
 */
function newBall(method, number) {
  const settings = suggestions(landscapeInfo.value.methods[method]);
  return { number, method, settings, start: null, changes: [], schedule: null, ...batchSettings() };
}

export const hasRoom = computed(() => scene.value.balls.length < catalog.mostBalls);

function freeNumber() {
  let number = 1;
  while (ballNumbered(number)) number += 1;
  return number;
}

/** @param {Ball} ball */
function enter(ball) {
  batch(() => {
    // A task has one ball, so the newcomer takes its place.
    const number = allowed.value ? selectedBall.value.number : ball.number;
    const others = (/** @type {Ball[]} */ balls) => balls.filter((one) => one.number !== number);
    apply({ change: (old) => ({ ...old, balls: [...others(old.balls), { ...ball, number }] }) });
    selectedNumber.value = number;
    soloed.value = false;
  });
}

/** Add the first of the usual racers that is absent, or else a twin of the selected ball. */
export function addBall() {
  const { balls } = scene.value;
  const number = freeNumber();
  const racing = balls.map((ball) => nameOf(ball, 0));
  const absent = landscapeInfo.value.racers.find(
    (method) => !racing.includes(catalog.methods[method].title),
  );
  enter(absent ? newBall(absent, number) : { ...selectedBall.value, number });
}

/**
 * Have a method join the race, and watch it from the start.
 * @param {string} method
 * @returns {Promise<string>} Why it cannot, or "".
 */
export async function addMethod(method) {
  const hasLeft = watchForDeparture();
  const refusal = await refusalOf({ ...scene.value, balls: [newBall(method, 1)] });
  const isRacing = scene.value.balls.some((ball) => ball.method === method);
  if (refusal || hasLeft() || isRacing || !hasRoom.value) return refusal;
  batch(() => {
    enter(newBall(method, freeNumber()));
    replay();
  });
  return "";
}

/**
 * @param {string} code
 * @param {Partial<Ball>} [original] The ball whose settings, start and schedule it takes.
 */
export function addOwnBall(code, { settings = {}, start = null, schedule = null } = {}) {
  enter({
    number: freeNumber(),
    method: OWN,
    code,
    settings,
    start,
    changes: [],
    schedule,
    ...batchSettings(),
  });
}

/** @param {Ball} ball As Python read it from a table. */
export function addRecordedBall(ball) {
  batch(() => {
    enter({ ...ball, number: freeNumber() });
    replay();
  });
}

/**
 * Have a built-in method race from a ball's start, unless it does already or there is no room.
 * @param {Ball} ball
 * @param {Pick<Ball, "method" | "settings" | "changes" | "schedule">} setup
 */
export function raceBeside(ball, setup) {
  const rival = {
    ...newBall(setup.method, freeNumber()),
    ...setup,
    start: ball.start,
    batch: ball.batch,
    shuffle: ball.shuffle,
  };
  const isThere = scene.value.balls.some((other) =>
    same({ ...other, number: rival.number }, rival),
  );
  if (isThere || !hasRoom.value) return;
  propose({ change: (old) => ({ ...old, balls: [...old.balls, rival] }) });
}

/** @param {number} number */
export function removeBall(number) {
  apply({
    change: (old) => ({ ...old, balls: old.balls.filter((ball) => ball.number !== number) }),
  });
}

/** Race the usual methods, beside any that the visitor wrote or recorded. */
export function raceAll() {
  const written = scene.value.balls.filter(({ code, path }) => code !== undefined || path);
  const numbers = Array.from({ length: catalog.mostBalls }, (_, index) => index + 1);
  const free = numbers.filter((number) => !written.some((ball) => ball.number === number));
  const rivals = landscapeInfo.value.racers
    .slice(0, free.length)
    .map((method, at) => newBall(method, free[at]));
  const balls = [...written, ...rivals].sort((one, other) => one.number - other.number);
  batch(() => {
    apply({ change: (old) => ({ ...old, balls }) });
    soloed.value = false;
    replay();
  });
}

/**
 * @param {boolean} on
 * @returns {Edit}
 */
export function giveOwnStart(on) {
  const start = on ? scene.value.start : null;
  const { number } = selectedBall.value;
  const change = onBall(number, (ball) => ({ ...ball, start }));
  return { change, sets: [ballKey(number, "own start")], rewinds: on ? undefined : "unless ended" };
}
