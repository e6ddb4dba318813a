/** The dialog that makes a task of the scene on screen. */

import { computed, signal } from "@preact/signals";
import { portableLink, saveDeck } from "../decks/files.js";
import { readNumber } from "../lib/numbers.js";
import { same } from "../lib/reactive.js";
import { answerTo, PRIORITY, useQuery } from "../python/ask.js";
import { addressOf } from "../sharing/link.js";
import { ballNow } from "../state/ball-now.js";
import { sceneIsIn } from "../state/exporting.js";
import { selectedRunner } from "../state/runs.js";
import { isRacing, landscapeInfo, nameOf, solo } from "../state/scene.js";
import { Button } from "../widgets/basics.jsx";
import { Copyable, Dialog, LongLinkNote, showDialog, TextField } from "../widgets/dialogs.jsx";
import { boundTo, ChoiceField, Problem, SwitchField } from "../widgets/field.jsx";

/**
 * @import { Deck } from "../state/decks.js"
 * @import { Scene, TaskOffers } from "../types.js"
 */

const GOALS = [
  { value: "steps", label: "Arrive within a number of steps" },
  { value: "evaluations", label: "Arrive within a number of evaluations" },
  { value: "loss", label: "Get the loss below a value" },
  { value: "minimum", label: "Reach a named minimum" },
  { value: "limit", label: "Find the largest stable step size, to 1 %" },
];
const TOO_LARGE = "This is too large for a link. Add it to your deck, and save that as a file.";

/**
 * What is typed in the form, and the task that it makes.
 * @param {Scene} scene
 * @param {TaskOffers} offers
 */
function formFor(scene, offers) {
  const canArrive = scene.noise === 0 && scene.stop !== "never";
  const kind = signal(canArrive && landscapeInfo.value.hasMinimum ? "steps" : "loss");
  const [title, count, loss] = [signal("Homework"), signal("100"), signal("0.001")];
  const length = signal(`${scene.stop === "never" ? scene.max_steps : 100}`);
  const minimum = signal(offers.minima[0]?.value ?? null);
  const ticked = signal(Object.keys(scene.balls[0].settings).slice(0, 2));
  const is = (/** @type {string[]} */ ...kinds) => kinds.includes(kind.value);

  /** The scene and the task as typed, or what is wrong with a number. */
  const draft = computed(() => {
    const steps = is("loss") ? readNumber(length.value, true) : scene.max_steps;
    const number = is("loss") ? readNumber(loss.value, false) : readNumber(count.value, true);
    const value = is("limit") ? null : is("minimum") ? minimum.value : number;
    const mistake = [value, steps].find((read) => typeof read === "string");
    if (mistake) return String(mistake);
    // Stopping on arrival could end the run before the loss is low enough.
    const counted = is("loss") ? { stop: "never", tolerance: null, max_steps: Number(steps) } : {};
    const controls = is("limit") ? ["lr"] : ticked.value;
    return {
      scene: /** @type {Scene} */ ({ ...scene, ...counted }),
      task: { goal: { kind: kind.value, value }, controls },
    };
  });
  return { scene, offers, kind, title, count, loss, length, minimum, ticked, is, draft };
}

/** @param {{ form: ReturnType<typeof formFor>, keepLabel: string, keep: (task: Deck) => void, close: () => void }} props */
function Setter({ form, keepLabel, keep, close }) {
  const { scene, offers, ticked, is, draft } = form;
  const asked = () => (typeof draft.value === "string" ? null : draft.value);
  const answer = useQuery("tasks.describe", asked, { priority: PRIORITY.edit });
  const { done, error, value, args } = answer.value;
  const refusal = typeof draft.value === "string" ? draft.value : error?.message;
  const deck = done &&
    value &&
    args && {
      title: form.title.value,
      scenes: { task: { scene: args.scene, views: "" } },
      slides: [{ title: "", scene: "task", text: "", question: null, task: value.task }],
    };
  const fragment = deck && portableLink(deck);
  const whose = isRacing.value ? `the selected ball, ${nameOf(scene.balls[0], 0)},` : "this scene";
  const { run, ball } = selectedRunner.value;
  const now = run?.ending && !ball.changes.length ? ` Now: ${run.ending.sentence}.` : "";
  return (
    <Dialog title="Set a task" class="share task-setter" close={close}>
      <div class="fields">
        <p class="aside">
          Students start from {whose} as it is set.{now}
        </p>
        <TextField label="Title" maxLength={100} {...boundTo(form.title)} />
        <ChoiceField label="Goal" options={GOALS} {...boundTo(form.kind)} />
        {is("steps", "evaluations") && <TextField label="At most" {...boundTo(form.count)} />}
        {is("loss") && (
          <div class="pair">
            <TextField label="Value" {...boundTo(form.loss)} />
            <TextField label="After steps" {...boundTo(form.length)} />
          </div>
        )}
        {is("minimum") && (
          <ChoiceField label="Minimum" options={offers.minima} {...boundTo(form.minimum)} />
        )}
        {!is("limit") && (
          <fieldset>
            <legend>Students may change</legend>
            {Object.entries(offers.controls).map(([name, words]) => (
              <SwitchField
                label={words.replace(/^the /, "")}
                value={ticked.value.includes(name)}
                set={(on) => {
                  ticked.value = ticked.value.filter((one) => one !== name).concat(on ? name : []);
                }}
              />
            ))}
          </fieldset>
        )}
        <p class="goal">{!refusal && value?.goal}</p>
        <Problem>{refusal ?? (deck && !fragment && TOO_LARGE)}</Problem>
        {fragment && <Copyable label="The task’s link" text={addressOf(fragment)} />}
        {fragment && <LongLinkNote link={addressOf(fragment)} save={() => saveDeck(deck)} />}
        {deck && (
          <div class="actions">
            <Button
              onClick={() => {
                close();
                keep(deck);
              }}
            >
              {keepLabel}
            </Button>
            {fragment && (
              <a href={addressOf(fragment)} target="_blank" rel="noopener">
                Try it as a student ↗
              </a>
            )}
          </div>
        )}
        <p class="aside">Keep this link: you mark the hand-ins against it.</p>
      </div>
    </Dialog>
  );
}

/** @type {ReturnType<typeof formFor>} It keeps what was typed until the scene changes. */
let form;

/**
 * @param {string} keepLabel The text of the button that calls `keep`.
 * @param {(task: Deck) => void} keep
 */
export async function showSetter(keepLabel, keep) {
  await sceneIsIn();
  const scene = solo({ ...ballNow.value, number: 1 });
  if (!same(form?.scene, scene)) form = formFor(scene, await answerTo("tasks.offers", { scene }));
  showDialog((close) => <Setter form={form} keepLabel={keepLabel} keep={keep} close={close} />);
}
