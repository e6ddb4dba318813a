/** The form for a neural network: its data, its layers, and the check of its backward pass. */

import { computed, effect, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { PRIORITY, query } from "../python/ask.js";
import { reshape } from "../state/landscape.js";
import {
  columnRolesOf,
  reading,
  refused,
  tableFacts,
  trainOnFile,
  trainOnTable,
  trainWithChoice,
} from "../state/network.js";
import { landscapeInfo } from "../state/scene.js";
import { ChoiceField, Labelled, NumberField, Problem } from "../widgets/field.jsx";
import { ReadingCard, TableInput } from "../widgets/table-input.jsx";

const TABLE = { value: "table", label: "your table…" };
const NO_TABLE = { data: undefined, columns: undefined, target: undefined, classes: undefined };
const SHARES = [0, 0.1, 0.2, 0.3, 0.5];

/** @type {{ value: any }} */
const spec = computed(() =>
  landscapeInfo.value.box === "network" ? landscapeInfo.value.spec : null,
);
const menus = query("network.menus", () => ({}), { priority: PRIORITY.edit });
const check = query("network.check", () => spec.value && { landscape: spec.value }, {
  priority: PRIORITY.panel,
  subject: ({ landscape }) => landscape,
});
const refusal = signal("");
/** The visitor has asked to give a table, and the network is still on a sample. */
const wantsTable = signal(false);
effect(() => {
  spec.value;
  refusal.value = "";
});
computed(() => spec.value?.dataset).subscribe(() => (wantsTable.value = false));

/** @param {object} changes */
async function change(changes) {
  refusal.value = (await reshape(() => changes))?.message ?? "";
  return "";
}

/** @param {string} dataset */
async function chooseData(dataset) {
  if (dataset !== TABLE.value) await change({ dataset, ...NO_TABLE });
  wantsTable.value = dataset === TABLE.value;
  refused.value = null;
}

/** @param {{ label: string, name: string, options: { value: any, label: string }[] }} props */
const Setting = ({ name, ...menu }) => (
  <ChoiceField {...menu} value={spec.value?.[name]} set={(to) => change({ [name]: to })} />
);

/** @param {{ text: string }} props */
function Layers({ text }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const isTyping = useRef(false);
  useLayoutEffect(() => {
    if (input.current && !isTyping.current) input.current.value = text;
  }, [text]);
  return (
    <Labelled label="hidden layers">
      {(id) => (
        <input
          id={id}
          ref={input}
          type="text"
          autocomplete="off"
          spellcheck={false}
          placeholder="none"
          aria-describedby="network-problem"
          onInput={() => (isTyping.current = true)}
          onBlur={() => (isTyping.current = false)}
          onChange={({ currentTarget }) => {
            isTyping.current = false;
            change({ hidden: currentTarget.value });
          }}
        />
      )}
    </Labelled>
  );
}

/** @param {Partial<import("../state/network.js").ColumnRoles>} changes */
async function retrain(changes) {
  const source = reading.value?.source ?? { landscape: spec.value };
  const roles = { ...columnRolesOf(spec.value), ...changes };
  refusal.value = (await trainOnTable(source, roles))?.problem ?? "";
}

/**
 * The target among the table's columns, and the others, any of which can be left out or put back.
 * @param {{ names: string[], target: string }} props
 */
function Columns({ names, target }) {
  const inputs = names.filter((name) => name !== target);
  const usable = reading.value?.usable ?? names;
  const changes = usable
    .filter((name) => !names.includes(name) || (inputs.length > 1 && inputs.includes(name)))
    .map((name) => ({
      value: name,
      label: `${names.includes(name) ? "leave out" : "add"} ${name}`,
    }));
  /** @param {string} changed */
  const toggle = (changed) =>
    retrain({ inputs: usable.filter((name) => inputs.includes(name) !== (name === changed)) });
  const readings = tableFacts.value.value?.reading?.options;
  return (
    <div class="pair columns">
      <ChoiceField
        label="predict"
        options={usable.map((name) => ({ value: name, label: name }))}
        value={target}
        set={(name) => retrain({ target: name, classes: undefined })}
      />
      <ChoiceField
        label="from"
        options={[{ value: null, label: inputs.join(", ") }, ...changes]}
        value={null}
        set={toggle}
      />
      {readings && (
        <ChoiceField
          label={`take ${target} for`}
          options={readings}
          value={spec.value.classes}
          set={(classes) => retrain({ classes })}
        />
      )}
    </div>
  );
}

function CheckLine() {
  const { value, error } = check.value;
  const hasFailed = Boolean(error) || value?.passed === false;
  const passing = value ? `✓ ${value.claim}` : "Checking backpropagation…";
  return (
    <p
      role="status"
      class={hasFailed ? "problem" : "aside"}
      title={value ? `The ${value.detail}: ${value.measured}.` : ""}
    >
      {hasFailed ? "✗ Backpropagation failed its check here. Do not trust this run." : passing}
    </p>
  );
}

export function NetworkForm() {
  const [network, offered] = [spec.value, menus.value.value];
  if (!network || !offered) return null;
  const dataset = wantsTable.value ? TABLE.value : network.dataset;
  const shares = [...new Set([...SHARES, network.held_out])].map((value) => ({
    value,
    label: value ? `${Number((100 * value).toFixed(2))} %` : "none",
  }));
  return (
    <>
      <div class="pair">
        <ChoiceField
          label="data set"
          options={[...offered.datasets, TABLE]}
          value={dataset}
          set={chooseData}
        />
        <Layers text={network.hidden.join(", ")} />
      </div>
      {(dataset === TABLE.value || refused.value) && (
        <>
          <TableInput
            label="Paste a table, with its headings"
            inUse={reading.value}
            read={trainOnFile}
          />
          <ReadingCard reading={refused.value ?? reading.value} choose={trainWithChoice} />
        </>
      )}
      {network.columns && <Columns names={columnRolesOf(network).inputs} target={network.target} />}
      <div class="pair">
        {network.hidden.length > 0 && (
          <Setting label="activation" name="activation" options={offered.activations} />
        )}
        <NumberField
          label="network seed"
          value={network.seed}
          propose={(seed) => change({ seed })}
          isWhole
        />
        <Setting label="loss" name="loss" options={offered.losses} />
        <Setting label="held out" name="held_out" options={shares} />
      </div>
      <Problem id="network-problem">{refusal.value}</Problem>
      <CheckLine />
    </>
  );
}
