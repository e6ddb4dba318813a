/** The student's box: the goal, how the last try did, the best so far, and the link to hand in. */

import { computed, signal, untracked } from "@preact/signals";
import { restore } from "../decks/staging.js";
import { button, el, setText } from "../lib/dom.js";
import { same, watch } from "../lib/reactive.js";
import { PRIORITY, query } from "../python/ask.js";
import { place } from "../state/deck-place.js";
import { propose } from "../state/edits.js";
import { linkTo } from "../state/link.js";
import { goalVerdict } from "../state/locks.js";
import { notice } from "../state/notice.js";
import { selectOwnBall } from "../state/own.js";
import { ended, moveTo } from "../state/playback.js";
import { stageIsChanging } from "../state/queues.js";
import { scene, sceneIsKnown } from "../state/scene.js";
import { revealPanel } from "../views/panels/panels.jsx";
import { labelled } from "../widgets/fields.js";
import { better, isUnstored, plain, studentName, triesAt } from "./kept.js";
import { lockFor } from "./locking.js";
import { addressOf, linkField } from "./pieces.js";

/**
 * @import { Scene } from "../types.js"
 * @typedef {{ goal: { kind: string, value: unknown }, controls: string[] }} Task
 */

/** The name in the box is the player's from when it is typed until its link is taken. */
let nameIsFresh = false;

/** @param {string} text */
const sentence = (text) => `${text.replace(/^[a-z]/, (first) => first.toUpperCase())}.`;

/**
 * The name comes before the scene, so that a link that is cut short still says whose it is.
 * @param {Scene} attempt
 * @param {string | undefined} goal As Python writes it.
 */
function handInLink(attempt, goal) {
  const name = studentName
    .get()
    .replace(/\p{Cs}/gu, "")
    .trim();
  // Mail programs end a link at these.
  const signature = encodeURIComponent(name).replace(
    /['()!]/g,
    (c) => `%${c.charCodeAt(0).toString(16)}`,
  );
  const fragment = name && goal && linkTo(attempt);
  const fields = `&name=${signature}&task=${place.value?.part}&goal=${goal}&`;
  return fragment ? addressOf(fragment.replace("&", fields)) : "";
}

/**
 * @param {() => Scene | null} best
 * @param {() => string | undefined} goal
 * @param {() => void} sign Called once the name is typed.
 * @param {() => void} take Called when the link is taken.
 */
function handingIn(best, goal, sign, take) {
  const name = el("input", { type: "text", autocomplete: "name", maxLength: 100 });
  name.oninput = () => {
    studentName.set(name.value);
    nameIsFresh = true;
    for (const part of [link, name]) part.scrollIntoView({ block: "nearest" });
  };
  name.onchange = sign;
  watch(() => {
    addEventListener("pagehide", sign);
    return () => removeEventListener("pagehide", sign);
  });
  watch(() => {
    if (name.value !== studentName.get()) name.value = studentName.get();
  });
  const link = linkField("Link to hand in", () =>
    stageIsChanging.value ? "" : handInLink(best() ?? scene.value, goal()),
  );
  for (const event of ["click", "copy"]) link.addEventListener(event, take);
  const note = el("p", { className: "aside" });
  watch(() => {
    const holds = best() ? "your best so far" : "what is on the stage";
    const text = `The link holds ${holds}. Send it to your instructor.`;
    setText(note, studentName.get().trim() ? text : "Type your name to get the link to hand in.");
  });
  return el("div", { className: "fields handing-in" }, labelled("Your name", name), link, note);
}

function writeMethod() {
  selectOwnBall();
  revealPanel("code");
}

/**
 * Build the box, inside a `rebuild`.
 * @param {Scene} given
 * @param {Task} asked As the deck has it, unchecked.
 * @param {{ isHomework: boolean }} setting
 */
export function taskBox(given, asked, { isHomework }) {
  // A large table is at hand only once the scene has been read.
  const described = query(
    "tasks.describe",
    () => (sceneIsKnown.value ? { scene: given, task: asked } : null),
    {
      priority: PRIORITY.edit,
    },
  );
  const judged = query(
    "attempts.judge",
    () => {
      const isDue = described.value.value && !stageIsChanging.value;
      return isDue ? { scene: scene.value, given, task: asked } : null;
    },
    { priority: PRIORITY.longRun },
  );
  lockFor(asked);

  const tries = triesAt({ given, asked });
  const name = () => studentName.get().trim();
  /** The best try of this visit that has no name yet. It goes to the name that is typed next. */
  const unsigned = signal(/** @type {import("./kept.js").Try | undefined} */ (undefined));
  /**
   * The play under a name that was left in the box, which may be someone else's.
   * @type {{ name: string, began: number, best: import("./kept.js").Try } | undefined}
   */
  let sitting;
  const sign = () => {
    if (sitting && plain(sitting.name) !== plain(name())) {
      // Either of the two may have made that try, so it is offered, and counts for no one.
      tries.withdraw(sitting.name, sitting.began);
      tries.record("", sitting.best, sitting.began);
      sitting = undefined;
    }
    if (!unsigned.value || !name()) return;
    tries.record(name(), unsigned.value);
    if (same(tries.of("")?.scene, unsigned.value.scene)) tries.clear("");
    unsigned.value = undefined;
  };
  const take = () => {
    sitting = undefined;
    nameIsFresh = false;
  };
  const outcome = computed(() => (ended.value && judged.value.done ? judged.value.value : null));
  watch(() => {
    const { landscape, ...rest } = scene.value;
    if (typeof outcome.value?.score !== "number") return;
    const tried = { ...outcome.value, score: outcome.value.score, scene: rest };
    untracked(() => {
      if (isHomework && name() && !nameIsFresh) {
        sitting ??= { name: name(), began: Date.now(), best: tried };
        sitting.best = better(sitting.best, tried) ?? tried;
      }
      tries.record(name(), tried, sitting?.began);
      if (!name()) unsigned.value = better(unsigned.value, tried);
    });
  });
  const own = computed(() => better(name() ? tries.of(name()) : undefined, unsigned.value));
  /** A try without a name from an earlier visit may be anyone's, so it is only offered. */
  const shown = computed(() => better(own.value, tries.of("")));
  /** @param {import("./kept.js").Try | undefined} kept */
  const sceneOf = (kept) =>
    kept ? /** @type {Scene} */ ({ ...scene.value, ...kept.scene }) : null;

  const [goal, rules, status] = ["goal", "aside", "outcome"].map((className) =>
    el("p", { className }),
  );
  status.role = "status";
  watch(() => {
    const { value, error } = described.value;
    setText(goal, error ? `This task cannot be done. ${error.message}` : (value?.goal ?? "…"));
    setText(rules, value?.rules ?? "");
  });
  watch(() => {
    const tried = outcome.value;
    const idle = judged.value.error ? "There is no run to judge." : "Press Go to try.";
    const text = tried && `${tried.met ? "Goal met." : "Not yet."} ${sentence(tried.text)}`;
    setText(status, text ?? (ended.value && !judged.value.error ? "Judging…" : idle));
    status.classList.toggle("met", Boolean(tried?.met));
    goalVerdict.value = tried ? (tried.met ? "Goal met." : "The goal is not met yet.") : "";
    return () => {
      goalVerdict.value = "";
    };
  });

  const bestText = el("span");
  const back = button(
    "Bring it back",
    async () => {
      const wanted = sceneOf(shown.value) ?? scene.value;
      notice.value = await propose({ change: () => wanted });
      moveTo(Infinity);
    },
    { className: "link inline" },
  );
  const clear = button(
    "Clear it",
    () => {
      const isOwn = shown.value === own.value;
      tries.clear(isOwn ? name() : "");
      if (isOwn) unsigned.value = sitting = undefined;
    },
    { className: "link inline" },
  );
  const bestLine = el("p", { className: "best" }, bestText, " ", back, " ", clear);
  watch(() => {
    const kept = shown.value;
    bestLine.hidden = !kept;
    const by = isHomework && kept !== own.value ? ", without a name" : "";
    const whose = by || (isHomework && name() ? ` by ${name()}` : "");
    const meets = kept?.met ? ", which meets the goal" : "";
    const risk = isUnstored.value ? " This browser would not store it, so a reload loses it." : "";
    setText(bestText, kept ? `Best so far${whose}: ${kept.text}${meets}.${risk}` : "");
    back.hidden = same(sceneOf(kept), scene.value);
  });

  const actions = [button("Start again", restore, { className: "link" })];
  if (asked.controls.includes("code")) actions.unshift(button("Write your method", writeMethod));
  return el(
    "section",
    { className: "task", ariaLabel: "Task" },
    goal,
    rules,
    status,
    bestLine,
    el("div", { className: "actions" }, ...actions),
    isHomework
      ? handingIn(
          () => sceneOf(own.value),
          () => described.value.value?.goalInLink,
          sign,
          take,
        )
      : "",
  );
}
