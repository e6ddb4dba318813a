/** A slide's prediction: guess, run, and then the answer. */

import { computed } from "@preact/signals";
import { button, byId, el } from "../lib/dom.js";
import { watch } from "../lib/reactive.js";
import { amendPlace, place } from "../state/deck-place.js";
import { isOnStage, unspoiled } from "../state/decks.js";
import { ended } from "../state/playback.js";
import { stageIsChanging } from "../state/queues.js";
import { runners } from "../state/runs.js";
import { readViews, writeViews } from "../state/view-parameters.js";
import { follow } from "./follow.js";
import { inline } from "./markdown.js";
import { reveal, stage } from "./staging.js";

/** @import { Staged, Question } from "../state/decks.js" */

const guess = computed(() => place.value?.guess ?? 0);
export const explained = computed(() => place.value?.explained ?? false);

/**
 * @param {Question} question
 * @param {{ value: boolean }} isAnswered
 * @param {(guess: number) => void} onGuess
 */
function choiceButtons({ choices }, isAnswered, onGuess) {
  return choices.map(({ label, right }, index) => {
    const choice = button("", () => explained.value || onGuess(index + 1));
    const mark = el("span", { className: "visually-hidden" });
    choice.append(el("span", {}, inline(label)), mark);
    watch(() => {
      choice.ariaPressed = String(guess.value === index + 1);
      choice.ariaDisabled = String(explained.value);
      choice.className = isAnswered.value && right ? "choice right" : "choice";
      mark.textContent = isAnswered.value && right ? " (the right answer)" : "";
    });
    return choice;
  });
}

/**
 * @param {Question} question
 * @param {{ value: boolean }} isAnswered
 */
function verdictOn({ choices }, isAnswered) {
  const verdict = el("p", { className: "verdict", tabIndex: -1 });
  watch(() => {
    const chosen = choices[guess.value - 1];
    const answer = choices.find(({ right }) => right);
    const told = isAnswered.value && (chosen ?? answer);
    const judgement = answer ? (chosen?.right ? "Yes." : "Not quite.") : "";
    const lead = chosen ? [judgement] : [inline(answer?.label ?? ""), "."];
    const isSaid = told && (answer || told.reply);
    verdict.replaceChildren(
      ...(isSaid ? [el("strong", {}, ...lead), " ", inline(told.reply)] : []),
    );
    verdict.dataset.right = String((answer && chosen?.right) ?? "");
  });
  return verdict;
}

/**
 * The question and its verdict. Guessing or skipping sets its scene, so that Go runs what was asked.
 * @param {Question} question
 * @param {Staged} scene
 */
export function ask(question, scene) {
  const hasGuessed = computed(
    () => !question.choices.length || guess.value - 1 in question.choices,
  );
  const isStaged = computed(() => isOnStage(scene));
  const isAnswered = computed(() => explained.value && isStaged.value);
  const verdict = verdictOn(question, isAnswered);
  const run = el("button", { type: "button", className: "run", value: question.scene });
  const skip = button("Skip to the explanation", async () => {
    await reveal();
    verdict.focus({ preventScroll: true });
    follow(verdict);
  });
  skip.className = "link";

  watch(() => {
    run.disabled = !hasGuessed.value && !explained.value;
    run.textContent = explained.value ? "Watch the run" : "Run it and see";
    run.classList.toggle("primary", !explained.value);
    skip.hidden = explained.value;
    // The lab's own advice, chart and limit mark would give the answer away.
    byId("lab").classList.toggle("asking", !explained.value);
    return () => byId("lab").classList.remove("asking");
  });

  const hasRun = computed(() => ended.value && !runners.value.some(({ waits }) => waits));
  const hasWatched = computed(() => hasRun.value && isStaged.value && !stageIsChanging.value);
  watch(() => {
    if (explained.value || !hasGuessed.value || !hasWatched.value) return;
    // Outside this effect, so that the text has changed by the time it is measured.
    const timer = setTimeout(() => {
      // The views that were held back come with the answer.
      const views = new URLSearchParams(`step=end&${scene.views}&${writeViews()}`);
      views.delete("play");
      readViews(views);
      amendPlace({ explained: true });
      follow(verdict);
    });
    return () => clearTimeout(timer);
  });

  const choices = choiceButtons(question, isAnswered, (guess) => {
    if (!isStaged.value) stage(unspoiled(scene));
    amendPlace({ guess });
    run.scrollIntoView({ block: "nearest" });
  });
  const legend = el("legend", {}, inline(question.prompt));
  return [
    el(
      "div",
      { className: "question" },
      el("fieldset", {}, legend, ...choices),
      el("div", { className: "moves" }, run, skip),
    ),
    el("div", { ariaLive: "polite" }, verdict),
  ];
}
