/** What a student's browser keeps between visits: a name, and each name's best try at a task. */

import { signal } from "@preact/signals";
import { strFromU8, strToU8, unzlibSync } from "fflate";
import * as v from "valibot";
import { matches } from "../lib/reactive.js";
import { readStored, writeStored } from "../lib/storage.js";
import { place } from "../state/deck-place.js";
import { packed } from "../state/link.js";

/** @typedef {{ given: import("../types.js").Scene, asked: object }} Assignment */

const MOST_TRIES = 200;

const BEST = v.object({
  name: v.optional(v.string()),
  /** The task itself. Tries from before names were kept have a checksum of it. */
  task: v.union([v.string(), v.looseObject({})]),
  score: v.number(),
  text: v.string(),
  met: v.boolean(),
  /** When the play under this name began. A try replaces only one of its own sitting. */
  sitting: v.optional(v.number()),
  /** Without its landscape. Python checks it before it is staged. */
  scene: v.looseObject({ start: v.array(v.number()), balls: v.array(v.looseObject({})) }),
});

/**
 * @typedef {v.InferOutput<typeof BEST>} Best
 * @typedef {Omit<Best, "name" | "task">} Try
 */

/** Whether storage is denied or full, so that what is kept lasts only as long as the page. */
export const isUnstored = signal(false);

/**
 * Return a value in local storage that is validated when read, and follows other tabs' changes.
 * @template T
 * @param {string} key
 * @param {v.GenericSchema<unknown, T>} shape
 * @param {T} empty
 */
function kept(key, shape, empty) {
  const read = () => readStored("localStorage", key, (stored) => v.parse(shape, stored)) ?? empty;
  const now = signal(read());
  addEventListener("storage", (event) => {
    if (event.key === key) now.value = read();
  });
  /** @param {T} value */
  const set = (value) => {
    now.value = value;
    if (!writeStored("localStorage", key, value)) isUnstored.value = true;
  };
  return { get: () => now.value, set };
}

export const studentName = kept("thalweg:student", v.string(), "");
const bests = kept("thalweg:bests", v.array(BEST), []);

// A try from before names were kept belongs to the name that was stored with it.
if (bests.get().some((best) => best.name === undefined)) {
  bests.set(bests.get().map((best) => ({ name: studentName.get(), ...best })));
}

export const normalizedName = (name = "") => name.trim().replace(/\s+/g, " ").toLowerCase();

/**
 * A task's scene as it was written when the batch belonged to the scene, in that order of fields.
 * @param {Assignment["given"]} given
 */
function withSharedBatch({ landscape, balls, start, noise, seed, ...stopping }) {
  const [{ batch, shuffle, ...ball }] = balls;
  return { landscape, balls: [shuffle ? balls[0] : ball], start, noise, seed, batch, ...stopping };
}

/**
 * Return the forms that a task's scene may have had when its checksum was taken: without the
 * fields that were later appended to its landscape, or as the open deck's link spells it.
 * @param {Assignment["given"]} given
 */
function unmigrated(given) {
  const earlier = Object.entries(given.landscape).map((_, last, fields) => ({
    ...withSharedBatch(given),
    landscape: Object.fromEntries(fields.slice(0, last + 1)),
  }));
  try {
    const { id = "", part = 1 } = place.peek() ?? {};
    const bytes = strToU8(atob(id.replaceAll("-", "+").replaceAll("_", "/")), true);
    const { scenes, slides } = JSON.parse(strFromU8(unzlibSync(bytes)));
    return [...earlier, scenes[slides[part - 1].scene].scene];
  } catch {
    return earlier; // A lesson or a deck file has no such link.
  }
}

/**
 * The best tries at a task, by name. A try without a name is under "".
 * Fields that a later release appends to the task's scene make no difference.
 * @param {Assignment} task
 */
export function triesAt({ given, asked }) {
  /** @type {string[] | undefined} */
  let checksums;
  const isHere = (/** @type {Best} */ { task }) => {
    if (typeof task !== "string") return matches({ given, asked }, task);
    checksums ??= unmigrated(given).map((scene) => packed([scene, asked]).slice(-40));
    return checksums.includes(task);
  };
  const allOf = (/** @type {string} */ name) =>
    bests
      .get()
      .filter((best) => normalizedName(best.name) === normalizedName(name) && isHere(best));
  /** @type {(name: string) => Try | undefined} */
  const of = (name) => allOf(name).reduce(better, undefined);
  const without = (/** @type {(Try | undefined)[]} */ some) =>
    bests.get().filter((best) => !some.includes(best));
  /** @type {(name: string, sitting: number) => Best[]} */
  const madeIn = (name, sitting) => allOf(name).filter((best) => best.sitting === sitting);
  return {
    of,
    clear: (/** @type {string} */ name) => bests.set(without([of(name)])),
    /** @type {(name: string, sitting: number) => void} */
    withdraw: (name, sitting) => bests.set(without(madeIn(name, sitting))),
    /**
     * Keep a try if it beats that name's best. With a sitting, it replaces only that sitting's.
     * @type {(name: string, attempt: Try, sitting?: number) => void}
     */
    record(name, attempt, sitting) {
      if (better(of(name), attempt) !== attempt) return;
      const others = without(sitting ? madeIn(name, sitting) : allOf(name));
      const entry = { ...attempt, name, sitting, task: { given, asked } };
      bests.set([...others, entry].slice(-MOST_TRIES));
    },
  };
}

/** @type {(one?: Try, other?: Try) => Try | undefined} The first, if they tie. */
export const better = (one, other) => (one && !(other && other.score < one.score) ? one : other);
