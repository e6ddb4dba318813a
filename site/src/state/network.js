/** Putting a network on a visitor's table. */

import { signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { storeDataset } from "./datasets.js";
import { describeAndEnter } from "./landscape.js";
import { queueLandscapeEdit } from "./queues.js";
import { landscapeInfo } from "./scene.js";
import { forPython, sourceFrom, UNOPENED, withChoice } from "./table-sources.js";

/** @import { Choice, Reading, Source } from "./table-sources.js" */

/** What the reader said of the last table, with its remarks on the `data` that it gave. */
export const lastReading = signal(
  /** @type {(Reading & { data?: unknown, remarks?: string[], usable?: string[] }) | null} */ (
    null
  ),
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
    lastReading.value = { source, data: table?.data, ...said };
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

/** @param {Source | null} source A new table. It keeps the target, if it has a column of that name. */
async function trainOnNew(source) {
  const target = landscapeInfo.value.spec.target ?? null;
  const refused = source ? await trainOnTable(source, target) : UNOPENED;
  if (refused) lastReading.value = refused;
}

/** @type {(blob: Blob, text?: string) => Promise<void>} */
export const trainOnFile = (blob, text) => sourceFrom(blob, text).then(trainOnNew);

/** @type {(choice: Choice, value: unknown) => unknown} */
export const trainWithChoice = (choice, value) =>
  lastReading.value && trainOnNew(withChoice(lastReading.value, choice, value));
