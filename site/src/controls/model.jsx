/** The model to fit, how its names were understood, and its loss. */

import { computed, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { details } from "../state/fit-details.js";
import {
  chooseErrorBars,
  chooseTemplate,
  fitSpec,
  lastWithColumns,
  reading,
  refused,
  setOption,
  typeModel,
} from "../state/tables.js";
import { MathML } from "../widgets/basics.jsx";
import { ChoiceField, NumberField, Problem, SwitchField } from "../widgets/field.jsx";
import { earlierAnswer, Readings } from "../widgets/readings.jsx";
import { TypedBox, typedText } from "./typed-box.jsx";

const acceptedModel = computed(() => fitSpec.value?.model ?? reading.value?.model ?? "");
const model = typedText(acceptedModel, submitModel);
const constraints = typedText(
  computed(() => fitSpec.value?.subject_to ?? ""),
  submitConstraints,
);

/**
 * @param {string} text
 * @param {string[]} [names] The answer to a question about its words.
 * @returns {Promise<void>}
 */
async function submitModel(text, names) {
  const error = await typeModel(text, (enter) => model.handOver(text, enter), names);
  const answer = error && earlierAnswer(error, text, acceptedModel.value, fitSpec.value?.names);
  if (answer) return submitModel(text, answer.names);
  model.refused.value = error ? { text, error } : null;
}

/** @param {string} text */
async function submitConstraints(text) {
  const trimmed = text.trimEnd();
  const message = await setOption("subject_to", trimmed || null, (enter) =>
    constraints.handOver(trimmed, enter),
  );
  constraints.refused.value = message ? { text, error: { message } } : null;
}

const listed = (/** @type {string[]} */ names) => names.map((value) => ({ value, label: value }));

/** A template, and while the model is one, the columns that it is written in. */
function Templates() {
  const { templates, template = null, columns = [], chosen = [] } = lastWithColumns.value ?? {};
  if (!templates?.length) return null;
  const own = template ? [] : [{ value: null, label: "as typed" }];
  return (
    <div class="templates">
      <ChoiceField
        label="Template"
        options={[...own, ...listed(templates)]}
        value={template}
        set={(to) => chooseTemplate({ template: to })}
      />
      {(template || refused.value) &&
        ["x", "y"].map((name, axis) => (
          <ChoiceField
            label={`${name} column`}
            options={listed(columns)}
            value={chosen[axis]}
            set={(to) => chooseTemplate({ [name]: to })}
          />
        ))}
    </div>
  );
}

/** @param {{ term: string, names: { name: string, about?: string }[] }} props */
const NameList = ({ term, names }) => (
  <>
    <dt>{term}</dt>
    <dd>
      {names.map(({ name, about }, i) => (
        <>
          {i > 0 && ", "}
          <var>{name}</var>
          {about && ` (${about})`}
        </>
      ))}
    </dd>
  </>
);

/** @param {{ name: string, label: string }} props */
const Option = ({ name, label }) => (
  <NumberField
    label={label}
    value={fitSpec.value?.[name] ?? 0}
    propose={(to) => setOption(name, to ?? 0)}
    empty={name === "delta" ? undefined : "0"}
  />
);

function LossFields() {
  const [fit, spec, problem] = [details.value, fitSpec.value, useSignal("")];
  useLayoutEffect(() => {
    problem.value = "";
  }, [spec]);
  /** @type {(name: string, value: unknown) => Promise<unknown>} */
  const set = async (name, value) => (problem.value = await setOption(name, value));
  return (
    <>
      <div class="scaling">
        <SwitchField
          label="Scale the features"
          value={(spec?.scaling ?? "raw") !== "raw"}
          set={(on) => set("scaling", on ? "standardized" : "raw")}
        />
        <p class="aside">{fit?.conditioning}</p>
      </div>
      <Problem>{problem.value}</Problem>
      <details>
        <summary>Loss, penalties and constraints</summary>
        <div class="fields">
          <ChoiceField
            label="Loss"
            options={fit?.losses ?? []}
            value={spec?.loss ?? fit?.losses[0].value}
            set={(to) => set("loss", to)}
          />
          <div class="written">
            {fit?.loss.map((part) => (
              <MathML tree={["math", part]} />
            ))}
          </div>
          <p class="aside">{fit?.legend}</p>
          <div class="pair">
            {spec?.loss === "huber" && <Option name="delta" label="Huber’s δ" />}
            <Option name="l1" label="L1 penalty" />
            <Option name="ridge" label="ridge" />
            <Option name="held_out" label="held-out share" />
          </div>
          <TypedBox
            typed={constraints}
            label="Constraints"
            placeholder={`such as ${fit?.parameters.at(-1) ?? "b"} ≥ 0`}
          />
        </div>
      </details>
    </>
  );
}

export function ModelFields() {
  const fit = details.value;
  const { bars = [], sigma = null } = lastWithColumns.value ?? {};
  return (
    <>
      <TypedBox
        typed={model}
        label="Model"
        action="Fit"
        panel="result"
        offers={({ text, error }) => (
          <Readings refusal={error} choose={({ names }) => submitModel(text, names)} />
        )}
      />
      <Templates />
      {bars.length > 0 && (
        <ChoiceField
          label="Error bars"
          options={[{ value: null, label: "none" }, ...bars]}
          value={sigma}
          set={chooseErrorBars}
        />
      )}
      {fit && (
        <dl class="taken">
          <NameList term="Columns" names={fit.columns} />
          <NameList term="Parameters" names={fit.parameters.map((name) => ({ name }))} />
        </dl>
      )}
      <p class="remark" role="status">
        {reading.value?.slips?.join(" ") || null}
      </p>
      <LossFields />
    </>
  );
}
