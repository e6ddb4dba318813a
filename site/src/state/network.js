/** Putting a network on a visitor's table. */

import { computed, signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { PRIORITY, query } from "../python/ask.js";
import { storeDataset } from "./datasets.js";
import { finishForm, openForm } from "./forms.js";
import { describeAndEnter } from "./landscape.js";
import { queueLandscapeEdit } from "./queues.js";
import { landscapeInfo } from "./scene.js";
import { forPython, sourceFrom, UNOPENED, withChoice } from "./table-sources.js";

/** @import { Choice, Reading, Source } from "./table-sources.js" */

/** The scene's network, if it is on a visitor's table. */
export const networkOnTable = computed(() => {
  const { box, spec } = landscapeInfo.value;
  return box === "network" && spec.data ? spec : null;
});

/** This visit's readings, by the `data` that each gave, so that Undo brings them back. */
const accepted = signal(
  /** @type {Map<string, Reading & { remarks?: string[], usable?: string[] }>} */ (new Map()),
);

export const reading = computed(
  () => accepted.value.get(JSON.stringify(networkOnTable.value?.data)) ?? null,
);

/** The last reading, if it gave a question or a refusal. */
export const refused = signal(/** @type {Reading | null} */ (null));

export const tableFacts = query(
  "network.table_facts",
  () => networkOnTable.value && { landscape: networkOnTable.value },
  { priority: PRIORITY.panel, subject: ({ landscape }) => landscape },
);

/**
 * @param {Source} source
 * @param {string | null} target The column to predict.
 * @param {string[]} [inputs] The columns to predict it from, if not the usual ones.
 * @returns {Promise<Reading | undefined>} The reading, if it was refused.
 */
export function trainOnTable(source, target, inputs) {
  return queueLandscapeEdit(async (askHere) => {
    const asked = { source: forPython(source), target, inputs };
    const { final, error } = await askHere("network.on_table", asked);
    if (!final) return error && { source, problem: error.message };
    const { table, packed, ...said } = final;
    if (!table && !said.question) return { source, ...said };
    const found = { source, ...said };
    refused.value = table ? null : found;
    if (table) accepted.value = new Map(accepted.value).set(JSON.stringify(table.data), found);
    if (table && packed) await storeDataset(table.data, packed);
    const shape = [landscapeInfo.value, ...catalog.landscapes].find(({ box }) => box === "network");
    // A question brings no table, and is put in the network's box.
    const { held_out = 0 } = landscapeInfo.value.spec;
    const refusal = await describeAndEnter(
      { kind: "network", ...shape?.spec, held_out, ...table },
      askHere,
    );
    return refusal && { source, offered: said.offered, problem: refusal.message };
  });
}

/**
 * @param {Source | null} source A new table. It keeps the target, if it has a column of that name.
 * @param {boolean} [staysOpen] Whether the form does, even if the table is taken.
 */
async function trainOnNew(source, staysOpen) {
  const target = landscapeInfo.value.spec.target ?? null;
  const refusal = source ? await trainOnTable(source, target) : UNOPENED;
  if (refusal) refused.value = refusal;
  if (landscapeInfo.value.box !== "network") return;
  if (refused.value) openForm.value = "network";
  else if (!staysOpen) finishForm("data");
}

/** @type {(blob: Blob, text?: string, isBeingTyped?: boolean) => Promise<void>} */
export const trainOnFile = async (blob, text, isBeingTyped) =>
  trainOnNew(await sourceFrom(blob, text), isBeingTyped);

/** @type {(choice: Choice, value: unknown) => unknown} */
export function trainWithChoice(choice, value) {
  const latest = refused.value ?? reading.value;
  return latest && trainOnNew(withChoice(latest, choice, value), choice !== latest.question);
}
