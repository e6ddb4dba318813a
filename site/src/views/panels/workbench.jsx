/** The visitor's own method: the editor, Run, its errors and what it prints. */

import { computed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useOwned } from "../../lib/hooks.js";
import { python } from "../../python/ask.js";
import { draftKey, drafts, keepDraft } from "../../state/drafts.js";
import { runCode } from "../../state/own.js";
import { aboutSelectedBall, selectedRunner } from "../../state/runs.js";
import { selectedBall } from "../../state/scene.js";
import { LinkButton } from "../../widgets/basics.jsx";
import { CodeEditor } from "../../widgets/code-editor.jsx";
import { Comparison } from "./compare.jsx";
import { Printed } from "./listing.jsx";

const LOOP_HELP =
  "x is the start, a NumPy array, and each yield is one step. A default such as lr=0.05 becomes a " +
  "slider. A parameter named hess gets the Hessian, and project the nearest point within the " +
  "constraints. A loop that ends, ends the run.";
const CLASS_HELP =
  "step gets the position p and returns the next one with its state. land.grad(p) is the gradient, " +
  "and k counts from 1. Each field, such as lr: float = 0.05, becomes a slider; step_size and " +
  "stride fit theirs to the landscape.";

const isEdited = computed(() => drafts.value.has(draftKey(selectedBall.value)));

function progress() {
  const { current, error, waits } = selectedRunner.value;
  if (isEdited.value) return "Edited since the last run";
  if (waits) return "Not run yet";
  if (python.sandboxIsStarting.value) return "Starting the sandbox…";
  if (!current) return "Running…";
  return error ? "" : "In the race";
}

function PrintedByBall() {
  const answer = useOwned(() =>
    aboutSelectedBall("code.printed", () => selectedBall.value.code !== undefined && {}),
  );
  const text = answer.value.current && answer.value.value?.text;
  return <Printed caption={isEdited.value ? "Printed before your edits" : "Printed"} text={text} />;
}

/** @param {{ isNewCopy: import("@preact/signals").Signal<boolean> }} props */
export function Workbench({ isNewCopy }) {
  const ball = selectedBall.value;
  const { error, waits, line } = selectedRunner.value;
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
      <div class="lead">
        <p class="caption" role="status">
          {progress()}
        </p>
        {isEdited.value && <LinkButton onClick={() => keepDraft(key, null)}>Revert</LinkButton>}
        <button ref={runButton} type="button" class="primary" title="Ctrl+Enter" onClick={run}>
          Run
        </button>
      </div>
      <p class="code-note" hidden={!waits}>
        This code has not been run. Read it, then press Run. It runs in a sandbox, without the
        network or your stored data.
      </p>
      <p class="code-note failed" role="alert" hidden={!problem}>
        {problem}
      </p>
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
        {/* Told from the text, as code that fails needs its help most. */}
        {/^class .*(Optimizer|Method)\)/m.test(text) ? CLASS_HELP : LOOP_HELP} Comparing adds the
        built-in method to the race.
      </p>
    </div>
  );
}
