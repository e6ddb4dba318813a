/** The dialog that makes a task of the scene on screen. */

import { computed, signal } from "@preact/signals";
import { portableLink } from "../decks/files.js";
import { button, el, setText } from "../lib/dom.js";
import { readNumber } from "../lib/numbers.js";
import { rebuild, watch } from "../lib/reactive.js";
import { answerTo, PRIORITY, query } from "../python/ask.js";
import { ballNow } from "../state/ball-now.js";
import { sceneIsIn } from "../state/exporting.js";
import { selectedRunner } from "../state/runs.js";
import { isRacing, landscapeInfo, nameOf, solo } from "../state/scene.js";
import { choiceField, labelled, switchField } from "../widgets/fields.js";
import { addressOf, dialogWith, linkField, show } from "./pieces.js";

/**
 * @import { Deck } from "../state/decks.js"
 * @import { Scene } from "../types.js"
 * @typedef {{ controls: Record<string, string>, minima: { value: any, label: string }[] }} Offers
 * @typedef {{ scene: Scene, offers: Offers, keeping: string }} Subject
 */

const GOALS = {
  steps: "Arrive within a number of steps",
  evaluations: "Arrive within a number of evaluations",
  loss: "Get the loss below a value",
  minimum: "Reach a named minimum",
  limit: "Find the largest stable step size, to 1 %",
};

const subject = signal(/** @type {Subject | null} */ (null));
let keep = (/** @type {Deck} */ _) => {};

/**
 * @param {string} label
 * @param {import("@preact/signals").Signal<string>} text
 * @param {() => boolean} isShown
 */
function typed(label, text, isShown = () => true) {
  const input = el("input", {
    type: "text",
    value: text.value,
    autocomplete: "off",
    maxLength: 100,
  });
  input.oninput = () => {
    text.value = input.value;
  };
  return shownIf(labelled(label, input), isShown);
}

/**
 * @param {HTMLElement} element
 * @param {() => boolean} isShown
 */
function shownIf(element, isShown) {
  watch(() => {
    element.hidden = !isShown();
  });
  return element;
}

/**
 * @param {string} label
 * @param {{ value: any, label: string }[]} options
 * @param {import("@preact/signals").Signal<any>} chosen
 */
function choice(label, options, chosen) {
  const propose = async (/** @type {unknown} */ value) => {
    chosen.value = value;
    return "";
  };
  return choiceField({ label, options }, { value: () => chosen.value, propose });
}

/** @param {Subject} subject */
function form({ scene, offers, keeping }) {
  const [ball] = scene.balls;
  const canArrive = scene.noise === 0 && scene.batch === null && scene.stop !== "never";
  const kind = signal(canArrive && landscapeInfo.value.hasMinimum ? "steps" : "loss");
  const [title, count, loss] = [signal("Homework"), signal("100"), signal("0.001")];
  const length = signal(`${scene.stop === "never" ? scene.max_steps : 100}`);
  const minimum = signal(offers.minima[0]?.value ?? null);
  const ticked = signal(Object.keys(ball.settings).slice(0, 2));
  const is = (/** @type {string[]} */ ...kinds) => kinds.includes(kind.value);

  /** The scene and the task as typed, or what is wrong with a number. */
  const draft = computed(() => {
    const steps = is("loss") ? readNumber(length.value, true) : scene.max_steps;
    const number = is("loss") ? readNumber(loss.value, false) : readNumber(count.value, true);
    const value = is("limit") ? null : is("minimum") ? minimum.value : number;
    const slip = [value, steps].find((read) => typeof read === "string");
    if (slip) return String(slip);
    // An arrival would end the run above a low goal.
    const counted = is("loss") ? { stop: "never", tolerance: null, max_steps: Number(steps) } : {};
    const controls = is("limit") ? ["lr"] : ticked.value;
    return {
      scene: { ...scene, ...counted },
      task: { goal: { kind: kind.value, value }, controls },
    };
  });
  const answer = query(
    "tasks.describe",
    () => (typeof draft.value === "string" ? null : draft.value),
    {
      priority: PRIORITY.edit,
    },
  );
  const deck = computed(() => {
    const { done, error, value, args } = answer.value;
    if (!done || error || !value || !args) return null;
    const slide = { title: "", scene: "task", text: "", question: null, task: value.task };
    return {
      title: title.value,
      scenes: { task: { scene: args.scene, views: "" } },
      slides: [slide],
    };
  });
  const fragment = computed(() => deck.value && portableLink(deck.value));

  const boxes = Object.entries(offers.controls).map(([name, words]) =>
    switchField(
      words.replace(/^the /, ""),
      () => ticked.value.includes(name),
      (on) => {
        ticked.value = [...ticked.value.filter((other) => other !== name), ...(on ? [name] : [])];
      },
    ),
  );
  const words = el("p", { className: "goal" });
  const problem = el("p", { className: "problem", role: "alert" });
  const trial = el("a", { target: "_blank", rel: "noopener" }, "Try it as a student ↗");
  const add = button(keeping, () => {
    dialog.close();
    if (deck.value) keep(deck.value);
  });
  watch(() => {
    add.hidden = !deck.value;
    const refusal = typeof draft.value === "string" ? draft.value : answer.value.error?.message;
    const isTooLarge = deck.value && !fragment.value;
    setText(
      problem,
      refusal ??
        (isTooLarge
          ? "This is too large for a link. Add it to your deck, and save that as a file."
          : ""),
    );
    setText(words, refusal ? "" : (answer.value.value?.goal ?? ""));
    trial.href = addressOf(fragment.value ?? "");
    trial.hidden = !fragment.value;
  });
  const whose = isRacing.value ? ` the selected ball, ${nameOf(ball, 0)},` : " this scene";
  const ending = selectedRunner.value.run?.ending;
  const now =
    ending && !selectedRunner.value.ball.changes.length ? ` Now: ${ending.sentence}.` : "";
  return [
    el("p", { className: "aside" }, `Students start from${whose} as it is set.${now}`),
    typed("Title", title),
    choice(
      "Goal",
      Object.entries(GOALS).map(([value, label]) => ({ value, label })),
      kind,
    ),
    typed("At most", count, () => is("steps", "evaluations")),
    shownIf(
      el("div", { className: "pair" }, typed("Value", loss), typed("After steps", length)),
      () => is("loss"),
    ),
    shownIf(choice("Minimum", offers.minima, minimum), () => is("minimum")),
    shownIf(
      el("fieldset", {}, el("legend", {}, "Students may change"), ...boxes),
      () => !is("limit"),
    ),
    words,
    problem,
    linkField("The task’s link", () => (fragment.value ? addressOf(fragment.value) : "")),
    el("div", { className: "actions" }, add, trial),
    el("p", { className: "aside" }, "Keep this link: you mark the hand-ins against it."),
  ];
}

const host = el("div", { className: "fields" });
const dialog = dialogWith("Set a task", "task-setter", host);
rebuild(
  () => subject.value,
  (given) => host.replaceChildren(...(given ? form(given) : [])),
);

/**
 * @param {string} keeping What the button says that hands the task on.
 * @param {(task: Deck) => void} onKeep
 */
export async function showSetter(keeping, onKeep) {
  keep = onKeep;
  await sceneIsIn();
  const scene = solo({ ...ballNow.value, number: 1 });
  subject.value = { scene, keeping, offers: await answerTo("tasks.offers", { scene }) };
  show(dialog);
}
