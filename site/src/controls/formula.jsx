/** The form for the visitor's own function and its constraints. */

import { computed } from "@preact/signals";
import { PRIORITY, query } from "../python/ask.js";
import { enterInPlace, enterLandscape, reshape } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { LinkButton, MathML, scrollable, Terms } from "../widgets/basics.jsx";
import { NumberField, SwitchField } from "../widgets/field.jsx";
import { earlierAnswer, Readings } from "../widgets/readings.jsx";
import { Names, withConstants } from "./formula-names.jsx";
import { PenaltyField, typedConstraints } from "./penalty.jsx";
import { TypedBox, typedText } from "./typed-box.jsx";

/** @typedef {{ text?: string, names?: string[] | null, maximize?: boolean, constants?: Record<string, number> | null }} Changes */

const spec = computed(() =>
  landscapeInfo.value.box === "formula" ? landscapeInfo.value.spec : null,
);
const formula = typedText(
  computed(() => spec.value?.text ?? ""),
  (text) => revise({ text, names: text === spec.value?.text ? spec.value.names : null }),
);
const { constraints, constrain } = typedConstraints(spec, carryOver);
const details = query("formula.details", () => spec.value && { landscape: spec.value }, {
  priority: PRIORITY.panel,
  // The echo stays put while a constant is dragged.
  subject: ({ landscape }) => ({ ...landscape, constants: Object.keys(landscape.constants ?? {}) }),
});

/** @type {Changes | undefined} */
let latestText;

/**
 * Have Python drop the constants, center or constraints that belonged to the old formula's names.
 * @type {NonNullable<Parameters<typeof reshape>[2]>}
 */
async function carryOver(landscape, askHere) {
  const { names, spec } = landscapeInfo.value;
  if (!(landscape.constants || landscape.center || spec.subject_to)) return { final: {} };
  return askHere("formula.carried_over", {
    landscape,
    names,
    is_new: landscape.text !== spec.text,
  });
}

/**
 * Change the formula or its options. If Python refuses, the landscape stays as it is.
 * @param {Changes} changes
 * @param {() => Changes} [later] Further changes, read once the earlier edits in the queue are done.
 * @returns {Promise<void>}
 */
async function revise(changes, later = () => ({})) {
  /** @param {import("../types.js").LandscapeInfo} next */
  function enter(next) {
    const [typed, earlier] = [constraints.text.value, spec.value?.subject_to];
    const wasRefused = constraints.refused.value?.text === typed;
    formula.handOver(changes.text, () => enterLandscape(next));
    // What was refused under the last formula may suit a new one, unless that brings its own.
    const { subject_to: now } = next.spec;
    if (!wasRefused || !("text" in changes) || (now && now !== earlier)) return;
    constraints.text.value = typed;
    constraints.send();
  }
  if ("text" in changes) latestText = changes;
  const before = latestText;
  const error = await reshape(() => ({ ...changes, ...later() }), enter, carryOver);
  const { text, names } = landscapeInfo.value.spec;
  const answer = error && changes.text && earlierAnswer(error, changes.text, text, names);
  if (answer && latestText === before) return revise({ ...changes, ...answer }, later);
  // A refusal of the text in the box stands until that text is accepted.
  if (error || "text" in changes || formula.refused.value?.text === spec.value?.text)
    formula.refused.value = error ? { text: changes.text ?? spec.value?.text ?? "", error } : null;
}

/** @param {import("./typed-box.jsx").Refused} refused */
function fixesFor({ text, error }) {
  const { undeclared = [] } = error;
  const runAsFunction = async () => (await import("../state/function.js")).chooseFunction(text);
  const declare = () =>
    revise({ names: null, ...latestText, text }, () => ({ constants: withConstants(undeclared) }));
  return (
    <>
      {undeclared.length > 0 && (
        <LinkButton onClick={declare}>
          Make {undeclared.join(", ")} {undeclared.length > 1 ? "constants" : "a constant"}
        </LinkButton>
      )}
      {/^\s*def \w+\s*\(/m.test(text) && (
        <LinkButton onClick={runAsFunction}>Run it as a Python function</LinkButton>
      )}
      <Readings refusal={error} choose={(answer) => revise({ text, ...answer })} />
    </>
  );
}

/** Python chooses whatever part of the window the visitor leaves empty. */
function WindowFields() {
  const { names, spec } = landscapeInfo.value;
  /** @type {(label: string, value: number | undefined, changes: (to: number | null) => object) => import("preact").VNode} */
  const field = (label, value, changes) => (
    <NumberField
      key={label}
      label={label}
      value={value ?? null}
      propose={async (to) => (await reshape(() => changes(to), enterInPlace))?.message ?? ""}
      empty="automatic"
      signed
    />
  );
  return (
    <div class="pair">
      {names.map((name, axis) =>
        field(
          names.length === 2 ? `center, ${axis ? "up" : "across"}` : `center ${name}`,
          spec.center?.[axis],
          (to) => ({
            center: to === null ? null : landscapeInfo.value.window.center.with(axis, to),
          }),
        ),
      )}
      {field("half-width", spec.half_width, (half_width) => ({ half_width }))}
    </div>
  );
}

export function FormulaForm() {
  const found = details.value.value;
  const [x, y] = landscapeInfo.value.names;
  const checks = found?.checks ?? [];
  const hasFailed = checks.some(({ passed }) => !passed);
  return (
    <>
      <TypedBox typed={formula} label="Function" action="Plot" offers={fixesFor} />
      <TypedBox
        typed={constraints}
        label="subject to"
        placeholder={y ? `such as ${x} ≥ 0, ${x} + ${y} ≤ 1` : `such as 0 ≤ ${x} ≤ 1`}
        offers={({ text, error }) => (
          <Readings refusal={error} choose={(answer) => constrain(text, answer)} />
        )}
      />
      <div class="echo" {...scrollable("As understood")}>
        {found && spec.value?.maximize && <span class="aim">maximize </span>}
        {found && <Terms tree={found.echo} />}
        {found && found.constraints.length > 0 && (
          <p>
            subject to
            {found.constraints.map((tree) => (
              <MathML tree={["math", tree]} />
            ))}
          </p>
        )}
      </div>
      <Names
        defaults={found?.defaults ?? {}}
        choose={(constants) => revise({}, () => ({ constants: constants() }))}
      />
      <p class="aside" role="status">
        {found?.summary}
      </p>
      <div class="options">
        <SwitchField
          label="Maximize instead"
          value={Boolean(spec.value?.maximize)}
          set={(maximize) => revise({ maximize })}
        />
        <details open={hasFailed}>
          <summary>Penalty, window and checks</summary>
          <PenaltyField />
          <WindowFields />
          <p class={hasFailed ? "problem" : "aside"}>
            {checks.map(
              ({ passed, claim, measured }) =>
                `${passed ? "✓" : "✗ FAILED:"} ${claim} (error ${measured}). `,
            )}
          </p>
        </details>
      </div>
    </>
  );
}
