/** The visitor's own method: the editor, Run, its errors and what it prints. */

import { computed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useOwned } from "../../lib/hooks.js";
import { PRIORITY, useQuery } from "../../python/ask.js";
import { trust } from "../../python/trust.js";
import { draftKey, drafts, keepDraft } from "../../state/drafts.js";
import { allowed } from "../../state/locks.js";
import { runCode } from "../../state/own.js";
import { addOwnBall, hasRoom } from "../../state/race.js";
import { aboutSelectedBall, selectedRunner } from "../../state/runs.js";
import { scene, selectedBall } from "../../state/scene.js";
import { CodeEditor } from "../../widgets/code-editor.jsx";
import { Comparison } from "./compare.jsx";
import { RunHeader } from "./editor-parts.jsx";
import { Printed } from "./listing.jsx";

const LOOP_HELP =
  "x is the start, a NumPy array. Each yield is one step, and the run ends if the loop does. " +
  "A default such as lr=0.05 becomes a slider. If you need hess, project, prox, batch_grad, rows " +
  'or shapes, add it as a parameter. To chart a number of your own, yield x, {"gap": gap}.';
const CLASS_HELP =
  "step gets the position p and returns the next one with its state. land.grad(p) is the gradient, " +
  "and k counts from 1. Each field, such as lr: float = 0.05, becomes a slider; step_size and " +
  "stride fit theirs to the landscape.";

const isEdited = computed(() => drafts.value.has(draftKey(selectedBall.value)));

/** Each joins the race as a ball of its own, so the visitor's code and draft stay as they are. */
function ReadyLoops() {
  const answer = useQuery("ready_loops.offered", () => ({ landscape: scene.value.landscape }), {
    priority: PRIORITY.panel,
  });
  const loops = (answer.value.current && answer.value.value?.loops) || [];
  return (
    <select
      class="ready-loops"
      aria-label="Ready loops"
      onChange={({ currentTarget }) => {
        const code = loops[currentTarget.selectedIndex - 1]?.code;
        currentTarget.selectedIndex = 0;
        if (!code) return;
        trust(code);
        addOwnBall(code, { start: selectedBall.value.start });
      }}
    >
      <option hidden>Ready loops</option>
      <optgroup
        label={hasRoom.value ? "Add to the race" : "The race is full"}
        disabled={!hasRoom.value}
      >
        {loops.map(({ title, code }) => (
          <option disabled={!code}>{title}</option>
        ))}
      </optgroup>
    </select>
  );
}

function PrintedByBall() {
  const answer = useOwned(() =>
    aboutSelectedBall("code.printed", () => selectedBall.value.code !== undefined && {}),
  );
  const text = answer.value.current && answer.value.value?.text;
  return <Printed caption={isEdited.value ? "Printed before your edits" : "Printed"} text={text} />;
}

/** @param {{ isNewCopy: import("@preact/signals").Signal<boolean> }} props */
export function OwnMethodEditor({ isNewCopy }) {
  const ball = selectedBall.value;
  const { current, error, waits, line } = selectedRunner.value;
  const key = draftKey(ball);
  const text = drafts.value.get(key) ?? ball.code ?? "";
  /** Why the last Run was refused, which holds only for that text. */
  const refusal = useSignal({ text: "", message: "" });
  async function run() {
    refusal.value = { text, message: await runCode(ball.number, text) };
  }
  const failure = error && !waits && `${isEdited.value ? "Before your edits: " : ""}${error}`;
  const problem = (refusal.value.text === text && refusal.value.message) || failure;

  const runButton = useRef(/** @type {HTMLButtonElement | null} */ (null));
  useLayoutEffect(() => {
    if (isNewCopy.peek()) {
      runButton.current?.focus({ preventScroll: true });
      runButton.current?.closest(".code")?.scrollIntoView({ block: "nearest" });
    }
    isNewCopy.value = false;
  }, []);

  return (
    <div class="code">
      <RunHeader
        isNew={isEdited.value}
        unread={waits && "it"}
        status={current ? (error ? "" : "In the race") : "Running…"}
        problem={problem}
        onRevert={isEdited.value && (() => keepDraft(key, null))}
        onRun={run}
        runButton={runButton}
      >
        {/* A task has one ball, which a newcomer would replace. */}
        {!allowed.value && !waits && <ReadyLoops />}
      </RunHeader>
      <CodeEditor
        label="Your optimizer, in Python"
        name={key}
        text={text}
        onEdit={(edited) => keepDraft(key, edited === ball.code ? null : edited)}
        onRun={run}
        faultyLine={isEdited.value ? null : line}
        // A class's step, which is what one edits, comes last.
        opensAtEnd={isNewCopy.peek()}
      />
      <PrintedByBall />
      <Comparison isEdited={isEdited} run={run} />
      <p class="aside">
        {/* Decided from the text and not by running it, since failing code needs the help most. */}
        {/^class .*(Optimizer|Method)\)/m.test(text) ? CLASS_HELP : LOOP_HELP} Comparing adds the
        built-in method to the race.
      </p>
    </div>
  );
}
