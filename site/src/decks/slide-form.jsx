/** The dialog in which a slide is written. What is typed is in the draft at once. */

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { cardIn, TABS, withCard } from "../state/cards.js";
import { index } from "../state/deck-place.js";
import { linkOf } from "../state/decks.js";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { Modal, reporting, showDialog, TextField } from "../widgets/dialogs.jsx";
import { ChoiceField, Problem, SwitchField } from "../widgets/field.jsx";
import { change, draft, isSaved, UNSAVED } from "./draft.js";
import { captured, onSlide, replaceScene } from "./draft-edits.js";
import { Inline, Prose } from "./markdown.jsx";
import { Choices } from "./question.jsx";
import { stage } from "./staging.js";

/**
 * @import { Choice, Question, Slide, Staged } from "../state/decks.js"
 * @import { DraftSlide } from "./draft.js"
 */

const CARDS = [
  { value: "", label: "The picture" },
  { value: "chart", label: "The chart" },
  ...TABS.map((value) => ({ value, label: `The ${value[0].toUpperCase()}${value.slice(1)} tab` })),
];
const NO_CHOICE = { label: "", reply: "", right: false };
const NO_QUESTION = { prompt: "What will happen?", choices: [], explanation: "", exercise: "" };

/** @param {{ question: Omit<Question, "scene">, set: (typed: Partial<Question>) => void }} props */
function QuestionFields({ question: { prompt, choices, explanation, exercise }, set }) {
  const hasExercise = useRef(Boolean(exercise)).current;
  const rows = [...choices];
  while ((rows.length < 2 || rows.at(-1)?.label) && rows.length < index.most.choices)
    rows.push(NO_CHOICE);
  /** @type {(at: number, typed: Partial<Choice>) => void} */
  const amend = (at, typed) =>
    set({
      choices: rows.map((row, other) =>
        other === at ? { ...row, ...typed } : { ...row, right: row.right && !typed.right },
      ),
    });
  return (
    <div class="fields">
      <TextField label="Question" value={prompt} set={(prompt) => set({ prompt })} />
      <p class="aside">Mark the right choice. An open question needs none.</p>
      {rows.map(({ label, reply, right }, at) => (
        <div class="choice-row">
          <label>
            <input
              type="checkbox"
              aria-label={`Choice ${at + 1} is right`}
              checked={right}
              onChange={(event) => amend(at, { right: event.currentTarget.checked })}
            />
          </label>
          <input
            type="text"
            aria-label={`Choice ${at + 1}`}
            placeholder={`Choice ${at + 1}`}
            value={label}
            onInput={(event) => amend(at, { label: event.currentTarget.value })}
          />
          <input
            type="text"
            aria-label={`Reply to choice ${at + 1}`}
            placeholder="Reply to it"
            value={reply}
            onInput={(event) => amend(at, { reply: event.currentTarget.value })}
          />
        </div>
      ))}
      <TextField
        label="Shown after the run"
        rows={3}
        value={explanation}
        set={(explanation) => set({ explanation })}
      />
      {hasExercise && (
        <TextField
          label="Exercise after the answer"
          rows={3}
          value={exercise}
          set={(exercise) => set({ exercise })}
        />
      )}
    </div>
  );
}

/** @param {{ slide: DraftSlide, attempt: (work: () => unknown, done?: string) => unknown }} props */
function SceneFields({ slide: { id, scene, question, task }, attempt }) {
  const { scenes } = draft.value;
  const staged = scenes[scene];
  /** @param {string} views */
  const setViews = (views) => attempt(() => replaceScene(id, scene, { ...staged, views }));
  /** @type {(name: string, other: Staged, task?: Slide["task"]) => void} What the slide shows stays as chosen. */
  const replace = (name, other, task) =>
    replaceScene(
      id,
      name,
      { ...other, views: withCard(other.views, cardIn(scenes[name].views)) },
      task,
    );
  const take = (/** @type {string} */ name) => () =>
    attempt(async () => replace(name, await captured()), "The scene is changed.");
  async function setTask() {
    const [{ showSetter }] = await Promise.all([
      import("../tasks/setter.jsx"),
      stage(linkOf(staged)),
    ]);
    await showSetter("Put it on the slide", ({ scenes, slides: [made] }) =>
      attempt(() => replace(scene, scenes[made.scene], made.task)),
    );
  }
  const removeTask = () =>
    change(
      "Removed a slide’s task.",
      onSlide(id, () => ({ task: null })),
    );

  const views = new URLSearchParams(staged.views);
  const step = views.get("step") ?? "0";
  const moments = [
    { value: "0", label: "The start" },
    ...(["0", "end"].includes(step) ? [] : [{ value: step, label: `Step ${step}` }]),
    // A prediction comes before the run.
    ...(question?.scene === scene ? [] : [{ value: "end", label: "The end" }]),
  ];
  return (
    <div class="fields">
      <div class="pair">
        <ChoiceField
          label="Opens at"
          options={moments}
          value={moments.some(({ value }) => value === step) ? step : "0"}
          set={(step) => setViews(`${new URLSearchParams({ ...Object.fromEntries(views), step })}`)}
        />
        <ChoiceField
          label="Present shows"
          options={CARDS}
          value={cardIn(staged.views)}
          set={(card) => setViews(withCard(staged.views, card, true))}
        />
      </div>
      <div class="actions">
        {/* A task's goal holds for its own scene only. */}
        {!task && <LinkButton onClick={take(scene)}>Use the scene on the stage</LinkButton>}
        {question && question.scene !== scene && (
          <LinkButton onClick={take(question.scene)}>Use it for the question</LinkButton>
        )}
        <LinkButton onClick={() => attempt(setTask)}>
          {task ? "Replace its task" : "Give it a task"}
        </LinkButton>
        {task && (
          <LinkButton onClick={() => attempt(removeTask, "The task is removed.")}>
            Remove its task
          </LinkButton>
        )}
      </div>
    </div>
  );
}

/** @param {{ slide: Slide }} props */
function Preview({ slide: { title, text, question, task } }) {
  const sheet = useRef(/** @type {HTMLDivElement | null} */ (null));
  const badTex = useSignal("");
  useLayoutEffect(() => {
    badTex.value = sheet.current?.querySelector(".bad-tex")?.getAttribute("title") ?? "";
  });
  return (
    <>
      <p class="caption">Preview</p>
      <div class="lesson" inert ref={sheet}>
        <h3>
          <Inline text={title} />
        </h3>
        <Prose text={text} />
        {task && <p class="aside">Its task is shown here.</p>}
        {question && (
          <>
            <div class="question">
              <Choices question={question} isAnswered />
            </div>
            <Prose text={question.explanation} />
            <Prose text={question.exercise} />
          </>
        )}
      </div>
      <Problem>{badTex.value}</Problem>
    </>
  );
}

/** @param {{ slide: DraftSlide, undoGroup: object, close: () => void }} props */
function Form({ slide, undoGroup, close }) {
  const [problem, status] = [useSignal(""), useSignal("")];
  /** What has been typed but is not in the draft, because it exceeds a limit. */
  const pending = useSignal(/** @type {Partial<Slide> | null} */ (null));
  /** The question as typed, with its blank rows. It is kept while the switch is off. */
  const typed = useSignal(/** @type {Omit<Question, "scene">} */ (slide.question ?? NO_QUESTION));
  const { title, text, question } = { ...slide, ...pending.value };
  const attempt = (/** @type {() => unknown} */ work, done = "") =>
    reporting(problem, async () => {
      await work();
      status.value = done;
    });
  /** @param {Partial<Slide>} edit */
  const write = (edit) =>
    attempt(() => {
      const unsaved = { ...pending.value, ...edit };
      pending.value = unsaved;
      change(
        "Edited a slide.",
        onSlide(slide.id, () => unsaved),
        undoGroup,
      );
      pending.value = null;
    });
  /** @param {Partial<Question>} edit */
  function ask(edit) {
    typed.value = { ...typed.value, ...edit };
    const choices = typed.value.choices.filter(({ label }) => label.trim());
    write({ question: { ...typed.value, choices, scene: (slide.question ?? slide).scene } });
  }
  const heading = `Slide ${draft.value.slides.indexOf(slide) + 1}`;
  return (
    <Modal
      class="slide-form"
      aria-label={heading}
      onCancel={(event) => pending.value && event.preventDefault()}
    >
      <header>
        <h2>{heading}</h2>
        <div>
          <p class="aside" role="status">
            {status.value}
          </p>
          <Problem>{problem.value}</Problem>
          <Problem>{!isSaved.value && UNSAVED}</Problem>
        </div>
        <Button class="primary" onClick={() => pending.value || close()}>
          Done
        </Button>
      </header>
      <div>
        <div class="fields">
          <TextField label="Title" autofocus value={title} set={(title) => write({ title })} />
          <TextField
            label="Text, with **bold**, lists and $mathematics$"
            rows={5}
            placeholder={"Each step multiplies the error by $1 - \\eta L$."}
            value={text}
            set={(text) => write({ text })}
          />
          <SwitchField
            label="Ask for a prediction before it plays"
            value={question !== null}
            set={(on) => (on ? ask({}) : write({ question: null }))}
          />
          {question && <QuestionFields question={typed.value} set={ask} />}
        </div>
        <div>
          <Preview slide={slide} />
          <SceneFields slide={slide} attempt={attempt} />
        </div>
      </div>
    </Modal>
  );
}

/**
 * @param {string} id
 * @param {object} [adding] The undo group of the change that added the slide, which the typing joins.
 */
export function editSlide(id, adding) {
  const undoGroup = adding ?? {};
  /** @param {{ close: () => void }} props */
  function Editing({ close }) {
    const slide = draft.value.slides.find((one) => one.id === id);
    // Another tab may remove it.
    if (!slide) close();
    return slide && <Form slide={slide} undoGroup={undoGroup} close={close} />;
  }
  showDialog((close) => <Editing close={close} />);
  if (adding && document.activeElement instanceof HTMLInputElement) document.activeElement.select();
}
