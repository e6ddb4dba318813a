/** One slide's texts. Each is about certain scenes, and is dimmed or hidden on any other. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { byId } from "../lib/dom.js";
import { place } from "../state/deck-place.js";
import { isOnStage, linkOf } from "../state/decks.js";
import { stageIsChanging } from "../state/queues.js";
import { TaskBox } from "../tasks/box.jsx";
import { Button } from "../widgets/basics.jsx";
import { SCENE_LINKS } from "./draft.js";
import { Prose } from "./markdown.jsx";
import { Prediction } from "./question.jsx";
import { follow, restore, stage } from "./staging.js";

/** @import { Deck, Slide } from "../state/decks.js" */

/** @param {{ scenes: Deck["scenes"], slide: Slide, children: import("preact").ComponentChildren }} props */
export function SlideTexts({ scenes, slide, children }) {
  const { question, task } = slide;
  const main = question?.scene ?? slide.scene;
  /** Whether the stage shows one of these scenes, or one that the text has a button for. */
  const applies = (/** @type {string} */ text, /** @type {string[]} */ ...names) => {
    const offered = [...text.matchAll(SCENE_LINKS)].map((found) => found[2]);
    const known = [...names, ...offered].filter((name) => Object.hasOwn(scenes, name));
    // A student is meant to change a task's scene, so its text always applies.
    return Boolean(task) || known.some((name) => isOnStage(scenes[name]));
  };
  const isChanging = stageIsChanging.value;
  const isAnswered = Boolean(question && place.value?.explained);
  const introduces = applies(slide.text, main, slide.scene);
  const explains = isAnswered && applies(question?.explanation ?? "", main);
  const inStep = isAnswered ? isOnStage(scenes[main]) : introduces;

  /** The paragraph whose button is setting a scene. It moves if the text above it is hidden. */
  const pressed = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (isChanging) return;
    if (pressed.current && !explains) follow(pressed.current);
    pressed.current = null;
  });
  /** @param {MouseEvent} event */
  function onClick({ target, currentTarget }) {
    const button = /** @type {Element} */ (target).closest("button.run, button.show");
    if (!(button instanceof HTMLButtonElement) || !Object.hasOwn(scenes, button.value)) return;
    stage(linkOf(scenes[button.value], button.matches(".run") ? "play" : ""));
    if (isAnswered) pressed.current = /** @type {HTMLElement} */ (currentTarget);
  }
  async function resume() {
    await restore();
    const resumed = byId("lesson").querySelector(isAnswered ? ".verdict" : ".text");
    if (!(resumed instanceof HTMLElement)) return;
    resumed.focus({ preventScroll: true });
    follow(resumed);
  }
  return (
    <>
      <Prose
        text={slide.text}
        class={introduces || isChanging ? "text" : "text outdated"}
        tabIndex={-1}
        onClick={onClick}
      />
      {task && (
        <TaskBox
          given={scenes[slide.scene].scene}
          task={task}
          isHomework={place.value?.kind !== "lesson"}
        />
      )}
      {question && <Prediction question={question} scene={scenes[main]} />}
      <p class="other-scene" hidden={inStep || isChanging}>
        <span>{isAnswered ? "The answer" : "This text"} is about another scene.</span>
        <Button onClick={resume}>Back to its scene</Button>
      </p>
      <Prose text={question?.explanation ?? ""} hidden={!explains} onClick={onClick} />
      <div class="afterwards" hidden={Boolean(question) && !isAnswered}>
        <Prose text={question?.exercise ?? ""} onClick={onClick} />
        {children}
      </div>
    </>
  );
}
