/** A slide's question. The visitor guesses, runs the scene, and is then shown the answer. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { byId } from "../lib/dom.js";
import { amendPlace, place } from "../state/deck-place.js";
import { isOnStage, unspoiled, viewsOf } from "../state/decks.js";
import { ended } from "../state/playback.js";
import { stageIsChanging } from "../state/queues.js";
import { runners } from "../state/runs.js";
import { readViews, writeViews } from "../state/view-parameters.js";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { Inline } from "./markdown.jsx";
import { follow, play, reveal, stage } from "./staging.js";

/** @import { Choice, Staged, Question } from "../state/decks.js" */

/** @param {{ question: Question, isAnswered: boolean, guess?: number, isClosed?: boolean, choose?: (guess: number) => void }} props */
export function Choices({ question, isAnswered, guess, isClosed, choose }) {
  return (
    <fieldset>
      <legend>
        <Inline text={question.prompt} />
      </legend>
      {question.choices.map(({ label, right }, index) => (
        <Button
          class={isAnswered && right ? "choice right" : "choice"}
          aria-pressed={guess === index + 1}
          aria-disabled={isClosed}
          onClick={() => isClosed || choose?.(index + 1)}
        >
          <Inline text={label} />
          {isAnswered && right && <span class="visually-hidden"> (the right answer)</span>}
        </Button>
      ))}
    </fieldset>
  );
}

/** @param {{ chosen?: Choice, answer?: Choice }} props */
function Reply({ chosen, answer }) {
  const told = chosen ?? answer;
  if (!told || !(answer || told.reply)) return null;
  const judgement = answer && (chosen?.right ? "Yes." : "Not quite.");
  return (
    <>
      <strong>{chosen ? judgement : <Inline text={`${told.label}.`} />}</strong>{" "}
      <Inline text={told.reply} />
    </>
  );
}

/**
 * The question and its verdict. Guessing or skipping sets its scene, so that Go runs what was asked.
 * @param {{ question: Question, scene: Staged }} props
 */
export function Prediction({ question, scene }) {
  const { guess = 0, explained = false } = place.value ?? {};
  const [chosen, answer] = [question.choices[guess - 1], question.choices.find((one) => one.right)];
  const hasGuessed = question.choices.length === 0 || chosen !== undefined;
  const isStaged = isOnStage(scene);
  const hasRun = ended.value && !stageIsChanging.value && !runners.value.some(({ waits }) => waits);
  const isDue = !explained && hasGuessed && isStaged && hasRun;
  const verdict = useRef(/** @type {HTMLParagraphElement | null} */ (null));
  const moves = useRef(/** @type {HTMLDivElement | null} */ (null));
  const wasExplained = useRef(explained);

  useLayoutEffect(() => {
    // The lab's own advice, chart and limit mark would give the answer away.
    byId("lab").classList.toggle("asking", !explained);
    return () => byId("lab").classList.remove("asking");
  }, [explained]);
  useLayoutEffect(() => {
    if (explained && !wasExplained.current && verdict.current) follow(verdict.current);
    wasExplained.current = explained;
  }, [explained]);
  useLayoutEffect(() => {
    if (!isDue) return;
    amendPlace({ explained: true });
    // The views that were held back come with the answer.
    const views = new URLSearchParams(`step=end&${viewsOf(scene)}&${writeViews()}`);
    views.delete("play");
    readViews(views);
  }, [isDue]);

  /** @param {number} guess */
  function choose(guess) {
    if (!isStaged) stage(unspoiled(scene));
    amendPlace({ guess });
    moves.current?.scrollIntoView({ block: "nearest" });
  }
  async function skip() {
    await reveal();
    verdict.current?.focus({ preventScroll: true });
    if (verdict.current) follow(verdict.current);
  }
  const isAnswered = explained && isStaged;
  return (
    <>
      <div class="question">
        <Choices
          question={question}
          isAnswered={isAnswered}
          guess={guess}
          isClosed={explained}
          choose={choose}
        />
        <div class="moves" ref={moves}>
          <Button
            class={explained ? "run" : "run primary"}
            disabled={!hasGuessed && !explained}
            onClick={play}
          >
            {explained ? "Watch the run" : "Run it and see"}
          </Button>
          {!explained && <LinkButton onClick={skip}>Skip to the explanation</LinkButton>}
        </div>
      </div>
      <div aria-live="polite">
        <p
          class="verdict"
          ref={verdict}
          tabIndex={-1}
          data-right={`${(answer && chosen?.right) ?? ""}`}
        >
          {isAnswered && <Reply chosen={chosen} answer={answer} />}
        </p>
      </div>
    </>
  );
}
