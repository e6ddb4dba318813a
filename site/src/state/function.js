/** The visitor's own function: running its code, and the table that it is given. */

import { batch, computed, signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { same } from "../lib/reactive.js";
import { ask } from "../python/ask.js";
import { codeOf, objectionTo, trust } from "../python/trust.js";
import { storeDataset } from "./datasets.js";
import { drafts, keepDraft, OF_FUNCTION } from "./drafts.js";
import { apply } from "./edits.js";
import { openForm } from "./forms.js";
import { chooseLandscape, describeAndEnter, enterInPlace, enterLandscape } from "./landscape.js";
import { declarationOf } from "./own.js";
import { queueLandscapeEdit } from "./queues.js";
import { landscapeInfo, scene } from "./scene.js";
import { forPython, keepSource, sourceFrom, sourceOf, UNOPENED } from "./table-sources.js";
import { showPanel } from "./views.js";

/**
 * @import { Refusal } from "../python/engine.js"
 * @import { Reading, Source } from "./table-sources.js"
 */

/** The scene's landscape, if it is a function. */
export const functionSpec = computed(() =>
  landscapeInfo.value.box === "code" ? landscapeInfo.value.spec : null,
);

export const draftName = computed(() => OF_FUNCTION + functionSpec.value?.source);

/** What the editor shows. */
export const functionText = computed(
  /** @returns {string} */ () =>
    drafts.value.get(draftName.value) ?? functionSpec.value?.source ?? "",
);

/** Whether any of the scene's code has yet to be shown to the visitor, and allowed. */
export const awaitsRun = computed(() =>
  codeOf(scene.value).some((code) => objectionTo(code)?.waits),
);

/** The text that is being run, or that was refused, in which case the scene kept its function. */
export const attempt = signal(/** @type {{ source: string, error?: Refusal } | null} */ (null));

/** Run was pressed, with the editor's text and any ball's code that waits in view. */
export function runFunction() {
  const [source, waited] = [functionText.value, awaitsRun.value];
  const waiting = codeOf({ balls: scene.value.balls }).filter((code) => objectionTo(code)?.waits);
  batch(() => [source, ...waiting].forEach(trust));
  // A scene that has just arrived is run as it was stored.
  if (waited && source === functionSpec.value?.source) return;
  const own = { source };
  attempt.value = own;
  return queueLandscapeEdit(async (askHere) => {
    const error = await takeSource(source, askHere);
    if (attempt.value === own) attempt.value = error ? { source, error } : null;
  });
}

/**
 * @param {string} source
 * @param {import("./queues.js").AskHere} askHere
 */
async function takeSource(source, askHere) {
  const old = functionSpec.value;
  if (!old) return undefined;
  const { final, error } = await askHere("functions.read", { landscape: { ...old, source } });
  if (!final) return error;
  // A slider stays where it is, unless its default was edited.
  for (const name of Object.keys(final.constants)) {
    if (declarationOf(name, source) === declarationOf(name, old.source))
      final.constants[name] = old.constants?.[name] ?? final.constants[name];
  }
  const { stop, ...facts } = final;
  return describeAndEnter({ ...old, ...facts, source }, askHere, (next) =>
    batch(() => {
      // Typing may have gone on meanwhile.
      const [latest, before] = [functionText.value, draftName.value];
      enterLandscape(next);
      if (functionSpec.value?.source !== source) return;
      // With too many variables for a Hessian, no minimum is found to measure a distance from.
      if (scene.value.stop === "distance" && stop !== "distance")
        apply({ change: (now) => ({ ...now, stop, tolerance: null }), followsUp: true });
      keepDraft(before, null);
      keepDraft(draftName.value, latest === source ? null : latest);
    }),
  );
}

/**
 * Go to the function as the visitor left it, or else to the example.
 * @param {string} [definition] A def to complete, and run in its place.
 */
export async function chooseFunction(definition) {
  if (!functionSpec.value) {
    const landscape = catalog.exampleFunction;
    trust(landscape.source);
    const { final } = await queueLandscapeEdit((here) => here("landscape.describe", { landscape }));
    if (final) await chooseLandscape(final);
  }
  if (functionSpec.value) showPanel("function");
  const { final } = definition ? await ask("functions.completed", { text: definition }) : {};
  if (!final || !functionSpec.value) return;
  keepDraft(draftName.value, final.source);
  if (!awaitsRun.value) runFunction();
}

/** @type {import("@preact/signals").Signal<(Reading & { usable?: string[], remarks?: string[] }) | null>} */
export const tableReading = signal(null);

/** The table that `tableReading` belongs with, so that another scene's is not offered. */
let readFor = /** @type {unknown} */ (null);

/**
 * Read a table, and give the function the ticked columns. The others stay in this browser.
 * @param {Source} source
 * @param {(ticked: string[]) => string[]} [change]
 */
export function tickColumns(source, change = (ticked) => ticked) {
  return queueLandscapeEdit(async (askHere) => {
    const ticked = change(functionSpec.value?.columns ?? []);
    const { final, error } = await askHere("functions.columns", {
      source: forPython(source),
      ticked,
    });
    if (!functionSpec.value || !(final || error)) return;
    const { table, packed, ...about } = final ?? { problem: error?.message };
    if (table && packed) await storeDataset(table.data, packed);
    const landscape = { ...functionSpec.value, ...table };
    readFor = landscape.data;
    const refusal = await describeAndEnter(landscape, askHere, (next) =>
      enterInPlace(next, ["landscape"]),
    );
    tableReading.value = { source, ...about, ...(refusal && { problem: refusal.message }) };
    if (table?.data && source.content) await keepSource(landscape, source);
  });
}

/**
 * @param {Blob} blob A file, or pasted text in UTF-8.
 * @param {string} [text]
 */
export async function readFunctionTable(blob, text) {
  openForm.value = "code";
  const source = await sourceFrom(blob, text);
  if (source) await tickColumns(source);
  else tableReading.value = UNOPENED;
}

// After a link, a reload or Undo, the scene has columns that were not ticked here.
functionSpec.subscribe(async (spec) => {
  if (same(spec?.data ?? null, readFor)) return;
  readFor = spec?.data ?? null;
  tableReading.value = null;
  if (!spec?.data) return;
  const source = await sourceOf(spec);
  const { final } = await ask("functions.columns", { source: forPython(source), ticked: [] });
  if (same(spec.data, readFor)) tableReading.value = { source, usable: final?.usable };
});
