/** The part of the network's box that takes a visitor's table. */

import { computed, effect, signal } from "@preact/signals";
import { aside, el, setText } from "../lib/dom.js";
import { hideWhile, rebuild, same } from "../lib/reactive.js";
import { PRIORITY, query } from "../python/ask.js";
import { lastReading, trainOnFile, trainOnTable, trainWithChoice } from "../state/network.js";
import { choiceField, labelled } from "../widgets/fields.js";
import { filePicker, pasteBox, readingCard } from "../widgets/table-input.js";

/**
 * @typedef {{ value: any }} Spec
 * @typedef {Parameters<typeof choiceField>[1]} Binding
 */

/** The network is on a table, or the visitor has asked to give one. */
export const wantsTable = signal(false);

/** @param {Spec} spec After Undo, the last reading may be of a table that has gone. */
const readingOf = (spec) =>
  spec.value.data && same(lastReading.value?.data, spec.value.data) ? lastReading.value : null;

/** @param {Spec} spec */
function remarks(spec) {
  const line = aside();
  const facts = query(
    "network.table_facts",
    () => (spec.value.data ? { landscape: spec.value } : null),
    { priority: PRIORITY.panel, subject: ({ landscape }) => landscape },
  );
  effect(() => {
    const ofReader = readingOf(spec)?.remarks ?? [];
    const said = spec.value.data ? [...ofReader, ...(facts.value.value?.sentences ?? [])] : [];
    setText(line, said.join(" "));
    line.hidden = said.length === 0;
  });
  return line;
}

/**
 * The target among the table's columns, and the others, any of which can be left out or put back.
 * @param {Spec} spec
 * @param {Binding} target
 * @param {{ value: string }} refusal
 */
function columnMenus(spec, target, refusal) {
  const host = el("div", { className: "pair" });
  rebuild(
    () => {
      /** @type {string[]} */
      const names = (spec.value.columns ?? []).map((/** @type {any} */ { name }) => name);
      const inputs = names.filter((name) => name !== spec.value.target);
      return { names, inputs, usable: readingOf(spec)?.usable ?? names };
    },
    ({ names, inputs, usable }) => {
      host.hidden = names.length === 0;
      const options = names.map((name) => ({ value: name, label: name }));
      const changes = usable
        .filter((name) => !names.includes(name) || (inputs.length > 1 && inputs.includes(name)))
        .map((name) => ({
          value: name,
          label: `${inputs.includes(name) ? "leave out" : "add"} ${name}`,
        }));
      /** @param {string} changed */
      const use = async (changed) => {
        const chosen = usable.filter((name) => inputs.includes(name) !== (name === changed));
        const source = readingOf(spec)?.source ?? { landscape: spec.value };
        refusal.value = (await trainOnTable(source, spec.value.target, chosen))?.problem ?? "";
      };
      host.replaceChildren(
        choiceField({ label: "predict", options }, target),
        choiceField(
          { label: "from", options: [{ value: null, label: inputs.join(", ") }, ...changes] },
          { value: () => null, set: use },
        ),
      );
    },
  );
  return host;
}

/**
 * @param {Spec} spec
 * @param {Binding} target
 * @param {{ value: string }} refusal
 */
export function tableFields(spec, target, refusal) {
  const menus = columnMenus(spec, target, refusal);
  const box = pasteBox(trainOnFile, () => readingOf(spec));
  const paste = labelled("Paste a table, with its headings", box);
  const latest = () => (lastReading.value?.problem ? lastReading.value : readingOf(spec));
  const card = readingCard(latest, trainWithChoice);
  const parts = [paste, filePicker(trainOnFile), card, menus, remarks(spec)];
  const host = el("div", { className: "fields" }, ...parts);
  const dataset = computed(() => spec.value.dataset);
  effect(() => {
    wantsTable.value = dataset.value === "table";
  });
  hideWhile(host, () => !(wantsTable.value || lastReading.value?.problem));
  return host;
}
