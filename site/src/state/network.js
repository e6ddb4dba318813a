/** Training a network on a visitor's table. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { same } from "../lib/reactive.js";
import { ask, PRIORITY, query } from "../python/ask.js";
import { storeDataset, tableKey } from "./datasets.js";
import { askForForm, finishForm, openForm } from "./forms.js";
import { describeAndEnter } from "./landscape.js";
import { queueLandscapeEdit } from "./queues.js";
import { landscapeInfo } from "./scene.js";
import {
  forPython,
  keepSource,
  sourceFrom,
  sourceOf,
  UNOPENED,
  withChoice,
} from "./table-sources.js";

/**
 * @import { Choice, Reading, Source } from "./table-sources.js"
 * @typedef {{ target: string | null, inputs?: string[], classes?: boolean }} ColumnRoles
 *   Which columns to use, as Python's `network.on_table` takes them.
 */

/** The scene's network, if it is on a visitor's table. */
export const networkOnTable = computed(() => {
  const { box, spec } = landscapeInfo.value;
  return box === "network" && spec.data ? spec : null;
});

/** This visit's readings, by the table that each gave, so that Undo brings them back. */
const accepted = signal(
  /** @type {Map<string, Reading & { remarks?: string[], usable?: string[] }>} */ (new Map()),
);

const key = computed(() => (networkOnTable.value ? tableKey(networkOnTable.value) : ""));
export const reading = computed(() => accepted.value.get(key.value) ?? null);

/** @type {(spec: any, found: Reading) => void} */
function accept(spec, found) {
  accepted.value = new Map(accepted.peek()).set(tableKey(spec), found);
}

/** @type {(spec: any) => ColumnRoles & { inputs: string[] }} */
export const columnRolesOf = ({ target, columns, classes }) => ({
  target,
  inputs: columns.map((/** @type {{ name: string }} */ { name }) => name),
  classes,
});

/**
 * After a reload, find the whole table again, so that a column that was left out can be put back.
 * @param {any} spec
 */
async function catchUp(spec) {
  const source = await sourceOf(spec);
  const asked = { source: forPython(source), ...columnRolesOf(spec) };
  const { final } = await ask("network.on_table", asked, { priority: PRIORITY.panel });
  const { table, packed, ...about } = final ?? {};
  if (same(table?.data, spec.data) && !accepted.peek().has(tableKey(spec))) {
    accept(spec, { source, ...about });
  }
}

effect(() => {
  if (key.value) untracked(() => reading.value || catchUp(networkOnTable.value));
});

/** The last reading, if it gave a question or a refusal. */
export const refused = signal(/** @type {Reading & { roles?: ColumnRoles } | null} */ (null));

export const tableFacts = query(
  "network.table_facts",
  () => networkOnTable.value && { landscape: networkOnTable.value },
  { priority: PRIORITY.panel, subject: ({ landscape }) => landscape },
);

/**
 * @param {Source} source
 * @param {ColumnRoles} roles
 * @returns {Promise<Reading | undefined>} The reading, if it was refused.
 */
export function trainOnTable(source, roles) {
  return queueLandscapeEdit(async (askHere) => {
    const asked = { source: forPython(source), ...roles };
    const { final, error } = await askHere("network.on_table", asked);
    if (!final) return error && { source, problem: error.message };
    const { table, packed, ...about } = final;
    if (!table && !about.question) return { source, ...about };
    const found = { source, ...about };
    refused.value = table ? null : { ...found, roles };
    if (table) accept(table, found);
    if (table && packed) await storeDataset(table.data, packed);
    const shape = [landscapeInfo.value, ...catalog.landscapes].find(({ box }) => box === "network");
    // A question brings no table, and is put in the network's box.
    const { held_out = 0 } = landscapeInfo.value.spec;
    const refusal = await describeAndEnter(
      { kind: "network", ...shape?.spec, held_out, ...table },
      askHere,
    );
    if (table && !refusal) await keepSource({ kind: "network", ...table }, source);
    return refusal && { source, offered: about.offered, problem: refusal.message };
  });
}

/**
 * @param {Source | null} source A new table.
 * @param {boolean} [staysOpen] Whether the form does, even if the table is taken.
 * @param {ColumnRoles} [roles] By default the target is kept, if the table has a column of that name.
 */
async function trainOnNew(source, staysOpen, roles) {
  const target = landscapeInfo.value.spec.target ?? null;
  const refusal = source ? await trainOnTable(source, roles ?? { target }) : UNOPENED;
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
  if (!latest) return undefined;
  const { roles } = refused.value ?? {};
  if (roles && choice.keyword === "classes") {
    return trainOnNew(latest.source, false, { ...roles, classes: Boolean(value) });
  }
  const isAnswer = choice === latest.question;
  return trainOnNew(withChoice(latest, choice, value), !isAnswer, isAnswer ? roles : undefined);
}

/**
 * Leave a fit for a network on its table.
 * @type {(source: Source, target: string | null) => Promise<string>} Why not, or "".
 */
export async function trainInstead(source, target) {
  const refusal = await trainOnTable(source, { target });
  if (!refusal) askForForm("network", ".columns select, [role=alert] button");
  return refusal?.problem ?? "";
}
