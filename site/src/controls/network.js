/** The box for a neural network: its data, its layers, and the check of its backward pass. */

import { computed, effect, signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { el, problemLine, setText } from "../lib/dom.js";
import { rebuild } from "../lib/reactive.js";
import { PRIORITY, query } from "../python/ask.js";
import { reshape } from "../state/landscape.js";
import { lastReading } from "../state/network.js";
import { landscapeInfo } from "../state/scene.js";
import { choiceField, labelled, numberField, writerFor } from "../widgets/fields.js";
import { tableFields, wantsTable } from "./network-table.js";

const TABLE = { value: "table", label: "your table…" };
const NO_TABLE = { data: undefined, columns: undefined, target: undefined };
const SHARES = [0, 0.1, 0.2, 0.3, 0.5];

const isShown = computed(() => landscapeInfo.value.box === "network");
const sample = catalog.landscapes.find(({ box }) => box === "network")?.spec;
/** @type {{ value: any }} */
const spec = computed(() => (isShown.value ? landscapeInfo.value.spec : sample));
const refusal = signal("");

/** @param {object} changes */
async function change(changes) {
  refusal.value = (await reshape(() => changes))?.message ?? "";
  return "";
}

/** @param {string} name */
function bound(name) {
  return {
    value: () => spec.value[name],
    propose: (/** @type {unknown} */ value) => change({ [name]: value }),
  };
}

/** @param {string} dataset */
async function chooseData(dataset) {
  if (dataset !== TABLE.value) await change({ dataset, ...NO_TABLE });
  wantsTable.value = dataset === TABLE.value || spec.value.dataset === TABLE.value;
  lastReading.value = null;
  return "";
}

/** @param {string} describedBy */
function layersField(describedBy) {
  const input = el("input", { type: "text", autocomplete: "off", spellcheck: false });
  input.setAttribute("aria-describedby", describedBy);
  const text = computed(() => spec.value.hidden.join(", "));
  const write = writerFor(input);
  effect(() => write(text.value));
  input.onchange = () => change({ hidden: input.value });
  return labelled("hidden layers", input);
}

function checkLine() {
  const line = el("p", { role: "status" });
  const answer = query("network.check", () => (isShown.value ? { landscape: spec.value } : null), {
    priority: PRIORITY.panel,
    subject: ({ landscape }) => landscape,
  });
  effect(() => {
    const { value, error } = answer.value;
    const failed = Boolean(error) || value?.passed === false;
    line.className = failed ? "problem" : "aside";
    line.title = value ? `The ${value.detail}: ${value.measured}.` : "";
    if (failed) setText(line, "✗ Backpropagation failed its check here. Do not trust this run.");
    else setText(line, value ? `✓ ${value.claim}` : "Checking backpropagation…");
  });
  return line;
}

/** @param {HTMLElement} host */
export function mount(host) {
  const problem = problemLine();
  effect(() => setText(problem, refusal.value));
  effect(() => {
    spec.value;
    refusal.value = "";
  });
  const layers = layersField(problem.id);
  const seed = numberField("network seed", bound("seed"), { isWhole: true });
  const [first, second, third] = [0, 1, 2].map(() => el("div", { className: "pair" }));
  const menus = query("network.menus", () => ({}), { priority: PRIORITY.edit });
  rebuild(
    () => ({ offered: menus.value.value, shares: [...new Set([...SHARES, spec.value.held_out])] }),
    ({ offered, shares }) => {
      if (!offered) return;
      const percent = (/** @type {number} */ share) => `${Number((100 * share).toFixed(2))} %`;
      const options = shares.map((value) => ({ value, label: value ? percent(value) : "none" }));
      first.replaceChildren(
        choiceField(
          { label: "data set", options: [...offered.datasets, TABLE] },
          {
            value: () => (wantsTable.value ? TABLE.value : spec.value.dataset),
            propose: chooseData,
          },
        ),
        layers,
      );
      second.replaceChildren(
        choiceField({ label: "activation", options: offered.activations }, bound("activation")),
        seed,
      );
      third.replaceChildren(
        choiceField({ label: "loss", options: offered.losses }, bound("loss")),
        choiceField({ label: "held out", options }, bound("held_out")),
      );
    },
  );
  host.append(
    first,
    tableFields(spec, bound("target"), refusal),
    second,
    third,
    problem,
    checkLine(),
  );
}
