/** Fitting a model to a visitor's table, and what is known of the table that the scene holds. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { same } from "../lib/reactive.js";
import { ask, PRIORITY, python } from "../python/ask.js";
import { storeDataset, tableKey } from "./datasets.js";
import { finishForm, openForm } from "./forms.js";
import { enterLandscape, moveToLandscape, reshape } from "./landscape.js";
import { leaveLandscape, queueLandscapeEdit } from "./queues.js";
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
 * @import { Preview } from "../types.js"
 * @import { Refusal } from "../python/engine.js"
 * @import { LandscapeSpec } from "../types.js"
 * @import { AskHere } from "./queues.js"
 * @import { Choice, Reading as TableReading, Source } from "./table-sources.js"
 *
 * @typedef {{ model?: string, keep?: string, template?: string | null, x?: string, y?: string,
 *   sigma?: string | null, options?: object, names?: string[] }} Wanted
 *   As Python's `data.read` takes it.
 * @typedef {{ source: Source, wanted: Wanted }} Request
 *
 * @typedef {object} Modelled
 * @property {string} [model]
 * @property {string[]} [columns] Those that a model can use, by the names it calls them.
 * @property {string[]} [chosen] Its first feature and its target.
 * @property {string[]} [slips] Questions about parameters that look like mistyped columns.
 * @property {{ value: string, label: string }[]} [bars] The columns that could hold error bars.
 * @property {string | null} [sigma] The one that does.
 * @property {string[]} [templates]
 * @property {string | null} [template] The one that the model is.
 * @property {string[]} [classifiable] Text columns of several classes, for a network.
 * @property {Preview} [preview]
 *
 * @typedef {Request & TableReading & Modelled} Reading
 */

/** The scene's landscape, if it belongs to the data box. */
export const fitSpec = computed(() =>
  landscapeInfo.value.box === "data" ? landscapeInfo.value.spec : null,
);
export const hasOwnTable = computed(() => Boolean(fitSpec.value?.x ?? fitSpec.value?.data));

const keyOf = (/** @type {LandscapeSpec} */ spec) => `${tableKey(spec)} ${spec.model}`;
const key = computed(() => (fitSpec.value ? keyOf(fitSpec.value) : ""));

/** This visit's readings, by the table and the model that each gave. */
const accepted = signal(/** @type {Map<string, Reading>} */ (new Map()));

export const reading = computed(() => accepted.value.get(key.value) ?? null);

/** The last reading, if it gave no fit. It is dropped when the scene's table or model changes. */
export const refused = signal(/** @type {Reading | null} */ (null));

/** The reading whose columns the menus offer. */
export const lastWithColumns = computed(() =>
  refused.value?.columns ? refused.value : reading.value,
);

/** A typed model that was refused, perhaps because its table is yet to come. */
let unaccepted = "";

export const editsUnderWay = signal(0);

/**
 * @param {LandscapeSpec} spec
 * @param {Reading} found
 */
function accept(spec, found) {
  accepted.value = new Map(accepted.peek()).set(keyOf(spec), found);
}

/** @param {Request} request */
function argumentsFor({ source, wanted }) {
  const { x, y, data, ...present } = /** @type {Partial<LandscapeSpec>} */ (fitSpec.peek() ?? {});
  return { source: forPython(source), wanted, present };
}

/**
 * After a link or a reload, the scene's table has not been read in this visit.
 * @param {LandscapeSpec} spec
 */
async function catchUp(spec) {
  for (const source of [await sourceOf(spec), { landscape: spec }]) {
    const request = { source, wanted: { model: spec.model } };
    const { final } = await ask("data.read", argumentsFor(request), { priority: PRIORITY.panel });
    if (accepted.peek().has(keyOf(spec))) return;
    if (!final?.landscape) continue;
    // An earlier release may have read the file otherwise, and the scene's numbers stand.
    if (source.content && !source.isAsked && !same(final.landscape.data, spec.data)) continue;
    const { landscape, packed, ...about } = final;
    return accept(spec, { ...request, ...about, model: landscape.model });
  }
}

effect(() => {
  key.value;
  refused.value = null;
  unaccepted = "";
  untracked(() => fitSpec.value && !reading.value && catchUp(fitSpec.value));
});

/**
 * @param {Request} request
 * @param {AskHere} askHere
 * @param {(enter: () => void) => void} handOver
 * @returns {Promise<Refusal | undefined>} What is wrong with a typed model.
 */
async function read(request, askHere, handOver) {
  const { final, error } = await askHere("data.read", argumentsFor(request));
  if (!final) return error;
  const { landscape, packed, ...about } = final;
  const found = { ...request, ...about, model: landscape?.model };
  if (!landscape) {
    refused.value = found;
    return undefined;
  }
  if (packed && !(await storeDataset(landscape.data, packed))) {
    about.preview?.remarks.push("This browser would not store the rows, so a reload loses them.");
  }
  const { final: next, error: objection } = await askHere("landscape.describe", { landscape });
  if (objection && "model" in request.wanted) return objection;
  if (objection) refused.value = { ...found, problem: objection.message };
  if (!next) return undefined;
  const kept = keepSource(next.spec, request.source);
  handOver(() =>
    batch(() => {
      // A template's model is not the visitor's work, and other columns of a table lose none of it.
      const { template, source } = reading.value ?? {};
      const sets = [...(template ? ["model"] : []), ...(source === request.source ? ["data"] : [])];
      accept(next.spec, found);
      enterLandscape(next, sets);
      refused.value = null;
    }),
  );
  await kept;
  return undefined;
}

/**
 * Show that an edit is under way until it ends.
 * @template T
 * @param {Promise<T>} edit
 */
function showingProgress(edit) {
  editsUnderWay.value += 1;
  return edit.finally(() => {
    editsUnderWay.value -= 1;
  });
}

/**
 * @param {() => Promise<Request | undefined>} requestInTurn
 * @param {(enter: () => void) => void} [handOver] For a model that the visitor has just typed.
 */
function readInTurn(requestInTurn, handOver) {
  const work = async (/** @type {AskHere} */ askHere) => {
    const request = await requestInTurn();
    const error = request && (await read(request, askHere, handOver ?? ((enter) => enter())));
    if (error && !handOver) refused.value = { ...request, problem: error.message };
    return error;
  };
  return showingProgress(queueLandscapeEdit(work));
}

/** A table that was taken shows its result. A question or a refusal keeps the form open. */
function showOutcome() {
  if (!refused.value && hasOwnTable.value) finishForm("result");
}

/**
 * @param {Blob} blob A file, or pasted text in UTF-8.
 * @param {string} [text]
 * @param {boolean} [isBeingTyped]
 */
export async function readTable(blob, text, isBeingTyped) {
  openForm.value = "data";
  await readInTurn(async () => {
    const model = fitSpec.value?.model;
    const isSample = catalog.landscapes.some(({ spec }) => spec.model === model);
    const keep = unaccepted || (isSample && !hasOwnTable.value ? undefined : model);
    const source = await sourceFrom(blob, text);
    if (!source) refused.value = { ...UNOPENED, wanted: {} };
    return source ? { source, wanted: { keep } } : undefined;
  });
  if (!isBeingTyped) showOutcome();
}

/** The table that a model is meant for: the last one that had columns. */
async function sourceAtHand() {
  if (refused.value?.columns) return refused.value.source;
  return fitSpec.value && (reading.value?.source ?? sourceOf(fitSpec.value));
}

/**
 * @param {string} model
 * @param {(enter: () => void) => void} handOver
 * @param {string[]} [names] The answer to a question about its words.
 */
export async function typeModel(model, handOver, names) {
  const error = await readInTurn(async () => {
    const source = await sourceAtHand();
    return source ? { source, wanted: { model, ...(names && { names }) } } : undefined;
  }, handOver);
  unaccepted = error ? model : "";
  return error;
}

/**
 * Answer a question, or choose a sheet or an encoding.
 * @param {Choice} choice
 * @param {unknown} value
 */
export async function choose(choice, value) {
  const isAnswer = choice === refused.value?.question;
  await readInTurn(async () => {
    const latest = refused.value ?? reading.value;
    if (!latest) return undefined;
    const renamesColumns = ["sheet", "encoding"].includes(choice.keyword);
    const wanted = renamesColumns ? { keep: latest.model ?? latest.wanted.keep } : latest.wanted;
    return { source: withChoice(latest, choice, value), wanted };
  });
  if (isAnswer) showOutcome();
}

/**
 * Write a template anew. Taking the other axis's column swaps the two.
 * @param {Pick<Wanted, "template" | "x" | "y">} change
 */
export function chooseTemplate(change) {
  return readInTurn(async () => {
    const latest = lastWithColumns.value;
    if (!latest) return undefined;
    const { source, template, chosen: [x, y] = [] } = latest;
    const swapped = change.x === y || change.y === x ? { x: y, y: x } : { x, y };
    return { source, wanted: { template, ...swapped, ...change } };
  });
}

/** @param {string | null} sigma The column of error bars. */
export function chooseErrorBars(sigma) {
  return readInTurn(async () => {
    const latest = lastWithColumns.value;
    if (!latest) return undefined;
    const wanted = latest.model ? { model: latest.model } : latest.wanted;
    return { source: latest.source, wanted: { ...wanted, sigma } };
  });
}

/**
 * Set the loss, the ridge or the like. A line fit that lacks the option becomes a fit that has it.
 * @param {string} name
 * @param {unknown} value
 * @param {(enter: () => void) => void} [handOver] For a value that the visitor has just typed.
 * @returns {Promise<string>} Why not, or "".
 */
export async function setOption(name, value, handOver = (enter) => enter()) {
  const options = { [name]: value };
  const asModel = async () => {
    const source = fitSpec.value && { landscape: fitSpec.value };
    return source ? { source, wanted: { model: source.landscape.model, options } } : undefined;
  };
  const { spec, shape } = landscapeInfo.value;
  const choices = shape[name] && "options" in shape[name] ? shape[name].options : [{ value }];
  const error = await (name in spec && choices.some((choice) => choice.value === value)
    ? showingProgress(
        reshape(
          () => options,
          (next) => handOver(() => enterLandscape(next)),
        ),
      )
    : readInTurn(asModel, handOver));
  return error?.message ?? "";
}

export function fitTheSample() {
  const line = catalog.landscapes.find(({ box, spec }) => box === "data" && !spec.model);
  return line && moveToLandscape(line.spec);
}

/** Give up the edits that wait. Python cannot be interrupted within a fit, so it starts anew. */
export function stopFitting() {
  leaveLandscape();
  const data = fitSpec.value?.data;
  if (typeof data === "string") python.supply(data);
  python.start();
}
