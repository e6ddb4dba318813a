/** What a student's browser keeps between visits: a name, and each name's best try at a task. */

import { signal } from "@preact/signals-core";
import { strFromU8, strToU8, unzlibSync } from "fflate";
import * as v from "valibot";
import { matches } from "../lib/matching.js";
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
 * @template T
 * @param {string} key
 * @param {v.GenericSchema<unknown, T>} shape
 * @param {T} empty
 */
function kept(key, shape, empty) {
  const read = () => {
    try {
      return v.parse(shape, JSON.parse(localStorage.getItem(key) ?? ""));
    } catch {
      return empty;
    }
  };
  const now = signal(read());
  addEventListener("storage", (event) => {
    if (event.key === key) now.value = read();
  });
  /** @param {T} value */
  const set = (value) => {
    now.value = value;
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      isUnstored.value = true;
    }
  };
  return { get: () => now.value, set };
}

export const studentName = kept("thalweg:student", v.string(), "");
const bests = kept("thalweg:bests", v.array(BEST), []);

// A try from before names were kept belongs to the name that was stored with it.
if (bests.get().some((best) => best.name === undefined)) {
  bests.set(bests.get().map((best) => ({ name: studentName.get(), ...best })));
}

const plain = (name = "") => name.trim().replace(/\s+/g, " ").toLowerCase();

/**
 * What a task's scene may have been before it was migrated: itself without the last fields of its
 * landscape, or what the open deck's link has written.
 * @param {Assignment["given"]} given
 */
function unmigrated(given) {
  const earlier = Object.entries(given.landscape).map((_, last, fields) => ({
    ...given,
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
  const of = (/** @type {string} */ name) =>
    bests.get().find((best) => plain(best.name) === plain(name) && isHere(best));
  const without = (/** @type {string} */ name) => {
    const own = of(name);
    return bests.get().filter((best) => best !== own);
  };
  return {
    of,
    clear: (/** @type {string} */ name) => bests.set(without(name)),
    /** @type {(name: string, attempt: Try) => void} Kept if it beats that name's best. */
    record(name, attempt) {
      if (better(of(name), attempt) !== attempt) return;
      bests.set(
        [...without(name), { ...attempt, name, task: { given, asked } }].slice(-MOST_TRIES),
      );
    },
  };
}

/** @type {(one?: Try, other?: Try) => Try | undefined} The first, if they tie. */
export const better = (one, other) => (one && !(other && other.score < one.score) ? one : other);
