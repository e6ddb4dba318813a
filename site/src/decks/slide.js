/** One slide's texts. Each is about certain scenes, and gives way when the stage shows another. */

import { computed } from "@preact/signals";
import { button, el, setText } from "../lib/dom.js";
import { watch } from "../lib/reactive.js";
import { place } from "../state/deck-place.js";
import { isOnStage } from "../state/decks.js";
import { stageIsChanging } from "../state/queues.js";
import { taskBox } from "../tasks/box.js";
import { follow } from "./follow.js";
import { blocks } from "./markdown.js";
import { ask, explained } from "./question.js";
import { restore } from "./staging.js";

/** @import { Deck, Slide } from "../state/decks.js" */

/**
 * @param {Deck} deck
 * @param {Slide} slide
 * @param {HTMLElement | string} onward The link to what comes next.
 */
export function slideTexts({ scenes }, slide, onward) {
  const { question } = slide;
  const [introduction, explanation, exercise] = [
    slide.text,
    question?.explanation,
    question?.exercise,
  ].map((text = "") => el("div", { className: "text" }, blocks(text)));
  exercise.append(onward);

  const main = question?.scene ?? slide.scene;
  /** Whether the stage shows one of these scenes, or one that a text has a button for. */
  const holds = (/** @type {HTMLElement} */ text, /** @type {string[]} */ ...names) => {
    const offered = [...text.querySelectorAll("button")].map(({ value }) => value);
    const known = [...names, ...offered].filter((name) => Object.hasOwn(scenes, name));
    // A task is there to have its scene changed.
    return computed(() => Boolean(slide.task) || known.some((name) => isOnStage(scenes[name])));
  };
  const introductionHolds = holds(introduction, main, slide.scene);
  const explanationHolds = holds(explanation, main);

  const why = el("span");
  const back = button("Back to its scene", async () => {
    await restore();
    const resumed = explained.value ? explanation : introduction;
    Object.assign(resumed, { tabIndex: -1 }).focus({ preventScroll: true });
    follow(explained.value ? (asked.at(-1) ?? resumed) : resumed);
  });
  const note = el("p", { className: "other-scene" }, why, back);
  const asked = question ? ask(question, scenes[main]) : [];

  let isTrying = false;
  exercise.onclick = ({ target }) => {
    isTrying = /** @type {Element} */ (target).closest("button") !== null;
  };

  watch(() => {
    const isDue = !question || explained.value;
    const isAnswered = Boolean(question) && explained.value;
    const inStep = isAnswered ? isOnStage(scenes[main]) : introductionHolds.value;
    const [explains, introduces] = [explanationHolds.value, introductionHolds.value];
    const isChanging = stageIsChanging.value;
    setText(why, `${isAnswered ? "The answer" : "This text"} is about another scene.`);
    introduction.classList.toggle("outdated", !introduces && !isChanging);
    note.hidden = inStep || isChanging;
    explanation.hidden = !isAnswered || !explains;
    exercise.hidden = !isDue;
    if (!isTrying || isChanging) return;
    isTrying = false;
    // The explanation above has gone, and would take the exercise out of view with it.
    if (explanation.hidden) follow(asked.at(-1) ?? exercise);
    const covered = note.getBoundingClientRect().bottom > exercise.getBoundingClientRect().top;
    if (!note.hidden && covered) follow(exercise, note.offsetHeight + 6);
  });
  const isHomework = place.peek()?.kind !== "lesson";
  const task = slide.task ? [taskBox(scenes[slide.scene].scene, slide.task, { isHomework })] : [];
  return [introduction, ...task, ...asked, note, explanation, exercise];
}
