/** Tuning by search: one search for each ball, whose winner the ball then takes. */

import { computed, effect, signal } from "@preact/signals";
import { stable } from "../lib/reactive.js";
import { ask, PRIORITY, query, withdraw } from "../python/ask.js";
import { adopt, apply } from "./edits.js";
import { markMilestone } from "./history.js";
import { cursor } from "./playback.js";
import { watchForDeparture } from "./queues.js";
import { frozenAt, scene, solo } from "./scene.js";
import { unit } from "./views.js";

/**
 * @import { Ball, Tuned } from "../types.js"
 * @typedef {Tuned & { error?: string }} Entry Until the search ends, it has only `share`.
 */

/** Each searched ball's entry, by the ball's number. */
export const entries = signal(/** @type {Map<number, Entry>} */ (new Map()));

const judged = query(
  "race.judge",
  () => {
    const { start } = scene.peek();
    const balls = [...entries.value].flatMap(([number, { finish }]) =>
      finish ? [{ number, name: "", start, finish }] : [],
    );
    return balls.length > 1 ? { balls, sign: 1, unit: unit.value } : null;
  },
  { priority: PRIORITY.edit },
);

/** The entries whose search has ended, in the order of Python's places. */
export const ranked = computed(() => {
  const standings = judged.value.value?.standings ?? [];
  return [...entries.value]
    .filter(([, { results, error }]) => results || error)
    .map(([number, entry]) => {
      const { place = standings.length + 1, ordinal = "" } =
        standings.find((one) => one.number === number) ?? {};
      return { ...entry, number, place, ordinal };
    })
    .sort((a, b) => a.place - b.place);
});

const channelOf = (/** @type {number} */ number) => `tune ${number}`;

let abandoned = 0;

export function abandonContest() {
  abandoned += 1;
  for (const number of entries.peek().keys()) withdraw(channelOf(number));
  entries.value = new Map();
}

/** Results hold only while everything but the balls' settings stays as it was. */
const conditions = stable(() => ({
  ...scene.value,
  balls: scene.value.balls.map((ball) => ({ ...ball, settings: null, changes: null })),
}));
effect(() => {
  conditions.value;
  return abandonContest;
});

/** @param {Ball[]} balls */
export async function tune(balls) {
  const [abandonedBefore, hasLeft] = [abandoned, watchForDeparture()];
  const searches = balls
    .filter(({ path }) => !path)
    .map(async (ball) => {
      const enter = (/** @type {Entry} */ entry) => {
        entries.value = new Map(entries.value).set(ball.number, entry);
      };
      enter({ share: 0 });
      const { final, error } = await ask(
        "tuning.tune",
        { scene: solo(frozenAt(ball, cursor.value)), unit: unit.value },
        { channel: channelOf(ball.number), priority: PRIORITY.checks, onDraft: enter },
      );
      // Otherwise a newer search has taken this ball over.
      if (!final && !error) return [];
      enter(final ?? { share: 1, error: error?.message });
      return [adopt(ball.number, final?.settings ?? {})];
    });
  const edits = (await Promise.all(searches)).flat();
  if (abandoned !== abandonedBefore || hasLeft() || !edits.length) return;
  markMilestone();
  apply({
    change: (old) => edits.reduce((now, { change }) => change(now), old),
    rewinds: "unless ended",
  });
}
