/** The box for a visitor's own table. It never leaves the browser. */

import { computed, effect } from "@preact/signals";
import { aside, el, linkButton, problemLine, setText } from "../lib/dom.js";
import { hideWhile, rebuild } from "../lib/reactive.js";
import { trainOnTable } from "../state/network.js";
import { editsAreIn } from "../state/queues.js";
import {
  choose,
  editsUnderWay,
  fitSpec,
  fitTheSample,
  hasOwnTable,
  reading,
  readTable,
  refused,
  showingProgress,
  stopFitting,
} from "../state/tables.js";
import { labelled } from "../widgets/fields.js";
import { filePicker, pasteBox, readingCard } from "../widgets/table-input.js";
import { tablePreview } from "../widgets/table-preview.js";
import { fitResult } from "./fit-result.js";
import {
  errorBarsMenu,
  lossFields,
  modelField,
  namesTaken,
  slips,
  templateMenus,
} from "./model.js";

/** Work that takes longer than this is shown, and can be stopped. */
const NOTICEABLE_MS = 400;

function actions() {
  const sample = linkButton("Use the sample points", fitTheSample);
  hideWhile(sample, () => !hasOwnTable.value);
  return filePicker(readTable, sample);
}

function lastReading() {
  const card = readingCard(() => refused.value ?? reading.value, choose);
  const stays = card.appendChild(aside("The table before it stays in use."));
  hideWhile(stays, () => !(refused.value && hasOwnTable.value));
  return card;
}

/** The scene's table: as it was read, or else the columns that the scene itself holds. */
function preview() {
  const host = el("div");
  rebuild(
    () => reading.value?.preview,
    (shown) => host.replaceChildren(...(shown ? [tablePreview(shown)] : [])),
  );
  return host;
}

function progress() {
  const status = el("span", { className: "aside", role: "status" });
  const bar = el("progress", { ariaLabel: "Fitting" });
  const stop = linkButton("Stop fitting", stopFitting);
  const host = el("div", { className: "working" }, status, bar, stop);
  const isWorking = computed(() => editsUnderWay.value > 0);
  const show = (/** @type {boolean} */ on) => {
    host.hidden = !on;
    setText(status, on ? "Reading and fitting…" : "");
  };
  effect(() => {
    show(false);
    const timer = isWorking.value ? setTimeout(() => show(true), NOTICEABLE_MS) : 0;
    return () => clearTimeout(timer);
  });
  return host;
}

function networkOffer() {
  const problem = problemLine();
  const train = async () => {
    await editsAreIn();
    if (!reading.value) return;
    const { source, chosen } = reading.value;
    const refusal = await showingProgress(trainOnTable(source, chosen?.[1] ?? null));
    setText(problem, refusal?.problem ?? "");
  };
  const offer = linkButton("Train a network on it", train);
  const host = el("div", { className: "actions" }, offer, problem);
  effect(() => {
    host.hidden = !(hasOwnTable.value && reading.value);
    setText(problem, "");
  });
  return host;
}

/** @param {HTMLElement} host */
export function mount(host) {
  const model = [modelField(), slips(), templateMenus(), errorBarsMenu(), namesTaken()];
  const fit = el("div", { className: "fields" }, ...model, fitResult(), ...lossFields());
  hideWhile(fit, () => !fitSpec.value);
  const box = pasteBox(readTable, () => reading.value);
  const paste = labelled("Paste columns from a spreadsheet", box);
  host.append(paste, actions(), progress(), lastReading(), fit, preview(), networkOffer());
}
