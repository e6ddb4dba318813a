/**
 * A student's tries at the open task: applies its locks, has Python judge each run, and records
 * the best under the student's name. Several students may share one browser.
 */

import { computed, effect, signal, untracked } from "@preact/signals";
import { byId } from "../lib/dom.js";
import { same } from "../lib/reactive.js";
import { PRIORITY, query } from "../python/ask.js";
import { allowed, goalVerdict, locked, withheld } from "../state/locks.js";
import { ended } from "../state/playback.js";
import { stageIsChanging } from "../state/queues.js";
import { scene, sceneIsKnown } from "../state/scene.js";
import { better, normalizedName, studentName, triesAt } from "./best-tries.js";

/**
 * @import { Try } from "./best-tries.js"
 * @typedef {{ goal: { kind: string, value: any }, controls: string[] }} Task
 */

/** True from when a name is typed until its link is copied. At other times it may be someone else's. */
let nameIsFresh = false;

/** @param {string} text */
export function typeName(text) {
  studentName.set(text);
  nameIsFresh = true;
}

/** @param {string} text */
const sentence = (text) => `${text.replace(/^[a-z]/, (first) => first.toUpperCase())}.`;

/**
 * Start a task. Its locks hold until the effects that this creates are disposed.
 * @param {import("../types.js").Scene} given
 * @param {Task} asked As the deck has it, unchecked.
 * @param {boolean} isHomework
 */
export function attemptsAt(given, asked, isHomework) {
  // A large table is at hand only once the scene has been read.
  const described = query(
    "tasks.describe",
    () => (sceneIsKnown.value ? { scene: given, task: asked } : null),
    { priority: PRIORITY.edit },
  );
  const judged = query(
    "attempts.judge",
    () => {
      const isDue = described.value.value && !stageIsChanging.value;
      return isDue ? { scene: scene.value, given, task: asked } : null;
    },
    { priority: PRIORITY.longRun },
  );
  const outcome = computed(() => (ended.value && judged.value.done ? judged.value.value : null));
  const verdict = computed(() => {
    const tried = outcome.value;
    return tried ? `${tried.met ? "Goal met." : "Not yet."} ${sentence(tried.text)}` : "";
  });
  effect(() => {
    const rules = described.value.value;
    allowed.value = rules?.task.controls ?? [];
    locked.value = rules?.locked ?? [];
    withheld.value = ["basins", "strip", ...(asked.goal.kind === "limit" ? ["modes"] : [])];
    byId("lab").dataset.goal = asked.goal.kind;
    return () => {
      [allowed.value, locked.value, withheld.value] = [null, [], []];
      delete byId("lab").dataset.goal;
    };
  });
  effect(() => {
    goalVerdict.value = verdict.value;
    return () => {
      goalVerdict.value = "";
    };
  });

  const tries = triesAt({ given, asked });
  const name = () => studentName.get().trim();
  /** The best try of this visit that has no name yet. It goes to the name that is typed next. */
  const unsigned = signal(/** @type {Try | undefined} */ (undefined));
  /**
   * The tries made under one name, until it changes or its link is copied. Their best is kept beside
   * that name's earlier ones, since the player may be someone else. That is likely if the name was
   * left in the box and not typed.
   * @type {{ name: string, began: number, wasTyped: boolean, best: Try } | undefined}
   */
  let sitting;
  /** @param {Try} tried */
  function keep(tried) {
    if (isHomework && name()) {
      sitting ??= { name: name(), began: Date.now(), wasTyped: nameIsFresh, best: tried };
      sitting.best = better(sitting.best, tried) ?? tried;
    }
    tries.record(name(), tried, sitting?.began);
    if (!name()) unsigned.value = better(unsigned.value, tried);
  }
  effect(() => {
    const { landscape, ...rest } = scene.value;
    const { score, text = "", met = false } = outcome.value ?? {};
    if (typeof score === "number") untracked(() => keep({ score, text, met, scene: rest }));
  });
  const own = computed(() => better(name() ? tries.of(name()) : undefined, unsigned.value));
  /** A try without a name from an earlier visit may be anyone's, so it is only offered. */
  const best = computed(() => better(own.value, tries.of("")));

  /** Call once the name is typed. */
  function sign() {
    if (sitting && normalizedName(sitting.name) !== normalizedName(name())) {
      if (!sitting.wasTyped) {
        // Either of the two may have made that try, so it is offered, and counts for no one.
        tries.withdraw(sitting.name, sitting.began);
        tries.record("", sitting.best, sitting.began);
      }
      sitting = undefined;
    }
    if (!unsigned.value || !name()) return;
    keep(unsigned.value);
    if (same(tries.of("")?.scene, unsigned.value.scene)) tries.clear("");
    unsigned.value = undefined;
  }
  /** Call when the link to hand in is copied. */
  function take() {
    sitting = undefined;
    nameIsFresh = false;
  }
  function clearBest() {
    const isOwn = best.value === own.value;
    tries.clear(isOwn ? name() : "");
    if (isOwn) unsigned.value = sitting = undefined;
  }
  return { described, judged, outcome, verdict, own, best, sign, take, clearBest };
}
