/** The visitor's own function: the editor, Run, its errors, its derivatives and what it prints. */

import { computed } from "@preact/signals";
import { PRIORITY, useQuery } from "../../python/ask.js";
import { objectionTo } from "../../python/trust.js";
import { drafts, keepDraft, OF_FUNCTION } from "../../state/drafts.js";
import {
  attempt,
  awaitsRun,
  draftName,
  functionSpec,
  functionText,
  runFunction,
} from "../../state/function.js";
import { allowed } from "../../state/locks.js";
import { runners } from "../../state/runs.js";
import { scene } from "../../state/scene.js";
import { CodeEditor } from "../../widgets/code-editor.jsx";
import { RunHeader, StrayDraft } from "./editor-parts.jsx";
import { Printed } from "./listing.jsx";

/** @import { LandscapeSpec } from "../../types.js" */

/** These requests are quick, and must not wait for a slow function’s map. */
const ABOUT_SOURCE = {
  priority: PRIORITY.edit,
  subject: (/** @type {{ landscape: LandscapeSpec }} */ { landscape }) => landscape.source,
};
const isEdited = computed(() => drafts.value.has(draftName.value));
/** The last Run, for as long as the editor has its text. */
const tried = computed(() => (attempt.value?.source === functionText.value ? attempt.value : null));

function printedArgs() {
  const [spec, own] = [functionSpec.value, tried.value];
  return spec && { landscape: own ? { ...spec, source: own.source, constants: null } : spec };
}

/** Run allows all of a scene's code at once, so all of it is shown. */
const WaitingBalls = () =>
  scene.value.balls.map(
    ({ number, code }) =>
      code !== undefined &&
      objectionTo(code)?.waits && (
        <div key={number}>
          <p class="caption">Run also runs the method of ball {number}</p>
          <CodeEditor
            label={`The method of ball ${number}`}
            name=""
            text={code}
            onRun={runFunction}
          />
        </div>
      ),
  );

const StrayDrafts = () =>
  [...drafts.value]
    .filter(([key]) => key.startsWith(OF_FUNCTION) && key !== draftName.value)
    .map(([key, text]) => (
      <StrayDraft
        key={key}
        storedAs={key}
        of="a function"
        disabled={isEdited.value || Boolean(allowed.value)}
        restore={() => keepDraft(draftName.value, text)}
      />
    ));

export function FunctionEditor() {
  const derivatives = useQuery(
    "functions.derivatives",
    () => functionSpec.value && { landscape: functionSpec.value },
    ABOUT_SOURCE,
  );
  const printed = useQuery("functions.printed", printedArgs, ABOUT_SOURCE);
  const check = useQuery(
    "functions.check_autograd",
    () => (derivatives.value.value?.byAutograd ? {} : null),
    { priority: PRIORITY.checks },
  );
  const [name, text] = [draftName.value, functionText.value];
  const inScene =
    derivatives.value.error ?? runners.value.find((one) => one.functionError)?.functionError;
  const error = tried.value || isEdited.value || inScene?.waits ? tried.value?.error : inScene;
  const [found, result] = [derivatives.value.value, check.value.value];
  /** @param {string} edited */
  const edit = (edited) => keepDraft(name, edited === functionSpec.value?.source ? null : edited);
  const others = scene.value.balls.some(
    ({ code }) => code !== undefined && objectionTo(code)?.waits,
  );
  return (
    <div class="code">
      <RunHeader
        isNew={isEdited.value && !tried.value}
        unread={awaitsRun.value && (others ? "the function and the methods below" : "it")}
        status={tried.value && !tried.value.error ? "Running…" : "The function to minimize"}
        problem={error?.message}
        onRevert={isEdited.value && (() => keepDraft(name, null))}
        onRun={runFunction}
      />
      <CodeEditor
        label="Your function, in Python"
        name={name}
        text={text}
        onEdit={allowed.value ? undefined : edit}
        onRun={runFunction}
        faultyLine={error?.line}
      />
      {found && !isEdited.value && (
        <p id="derivatives" class={result?.passed === false ? "code-note failed" : "aside"}>
          {found.sentence}{" "}
          {found.byAutograd &&
            result &&
            `${result.passed ? "✓" : "✗ FAILED:"} ${result.claim} on a function of ours (error ${result.error}).`}
        </p>
      )}
      <WaitingBalls />
      <Printed
        caption="Printed by the code, and by f at its start"
        text={printed.value.value?.text}
      />
      <p class="aside">
        f gets one position, shaped like start: a number, an array, or a list or dict of arrays. NaN
        means outside its domain. A default such as steep=10.0 becomes a slider. Define grad or hess
        to use your own derivatives. For mini-batches, let f(w, rows) be the mean loss on those
        rows, and set rows = 500.
      </p>
      <StrayDrafts />
    </div>
  );
}
