/** The dialog that marks a class's links against the instructor's own task. */

import { effect, signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { button, el, setText } from "../lib/dom.js";
import { base64Of, saveFile } from "../lib/files.js";
import { answerTo } from "../python/ask.js";
import { supplyDataset } from "../state/datasets.js";
import { deck } from "../state/decks.js";
import { labelled } from "../widgets/fields.js";
import { reportOf } from "./apart.js";
import { dialogWith, show } from "./pieces.js";

/**
 * @import { Scene } from "../types.js"
 *
 * @typedef {object} Sheet
 * @property {{ deck: import("../state/decks.js").Deck, text: string }} set What was marked.
 * @property {[number, string][]} choices The tasks, if some hand-in does not say its own.
 * @property {string} summary
 * @property {{ task: number, waiting: Partial<Scene> | null }[]} marks
 * @property {string[][]} table
 * @property {number} firstAdded The first column that is not the list's own.
 * @property {string} csv
 * @property {number} mostSeconds
 */

const sheet = signal(/** @type {Sheet | null} */ (null));
const [doing, problem] = [signal(""), signal("")];

const taskLink = el("input", { type: "text", autocomplete: "off", spellcheck: false });
const list = el("textarea", { rows: 5, spellcheck: false, wrap: "off" });
list.placeholder = "One a line, or your class’s table";

const openDeck = () => (deck.value?.slides.some(({ task }) => task) ? deck.value : null);

/** @param {number | null} slide The task of hand-ins that do not say theirs. */
async function mark(text = list.value, slide = null) {
  sheet.value = null;
  doing.value = "Marking…";
  const link = taskLink.value.trim();
  /** @type {import("../state/decks.js").Deck | null} */
  const deck = link ? JSON.parse((await answerTo("decks.read_link", { link })).text) : openDeck();
  if (!deck) throw new Error("Paste the task’s link, or open the task first.");
  for (const { scene } of Object.values(deck.scenes)) {
    if (typeof scene.landscape.data === "string") await supplyDataset(scene.landscape.data);
  }
  sheet.value = { set: { deck, text }, ...(await answerTo("marking.mark", { deck, text, slide })) };
}

/** @param {File} file */
async function markFile(file) {
  if (file.size > catalog.mostDataBytes) throw new Error("This file is too large for a list.");
  doing.value = "Reading…";
  const { text } = await answerTo("marking.read_file", { content: await base64Of(file) });
  await mark(text);
}

const withCode = () => sheet.value?.marks.flatMap(({ waiting }, at) => (waiting ? [at] : [])) ?? [];

async function runCode() {
  const rows = withCode();
  for (const [done, at] of rows.entries()) {
    const { set, marks, mostSeconds } = /** @type {Sheet} */ (sheet.value);
    if (!dialog.open) return;
    doing.value = `Running the code of ${done + 1} of ${rows.length}…`;
    const { scene: name, task } = set.deck.slides[marks[at].task - 1];
    const given = set.deck.scenes[name].scene;
    const scene = { ...given, ...marks[at].waiting };
    const report = await reportOf({ scene, given, task }, mostSeconds);
    sheet.value = { set, ...(await answerTo("marking.amend", { ...set, marks, at, report })) };
  }
}

function saveCsv() {
  // The byte-order mark is how Excel tells that the names are UTF-8.
  saveFile("marks.csv", new Blob(["\ufeff", sheet.value?.csv ?? ""], { type: "text/csv" }));
}

/** @param {() => unknown} work One at a time. Its failure is shown in the dialog. */
async function attempt(work) {
  if (doing.value) return;
  problem.value = "";
  try {
    await work();
  } catch (error) {
    problem.value = /** @type {Error} */ (error).message;
  }
  doing.value = "";
}

/** @type {(label: string, work: () => unknown, className?: string) => HTMLElement} */
const action = (label, work, className = "") => button(label, () => attempt(work), { className });

const picker = el("input", { type: "file", hidden: true });
picker.onchange = () => {
  const [file] = picker.files ?? [];
  picker.value = "";
  if (file) attempt(() => markFile(file));
};

/** @param {Sheet} shown */
function tableOf({ table, firstAdded }) {
  const [headings, ...rows] = table;
  const head = el("tr", {}, ...headings.map((text) => el("th", { scope: "col" }, text)));
  const body = rows.map((cells) => {
    const row = el("tr", {}, ...cells.map((text) => el("td", { dir: "auto" }, text)));
    headings.forEach((heading, column) => {
      // On a phone each row is a card, whose cells need their headings.
      const { dataset } = row.cells[column];
      dataset.heading = heading;
      if (column >= firstAdded && /^mark\b/.test(heading)) dataset.mark = cells[column];
    });
    return row;
  });
  return el("table", {}, el("thead", {}, head), el("tbody", {}, ...body));
}

/** @param {Sheet} shown */
function choicesOf({ set, choices }) {
  const buttons = choices.map(([slide, goal]) => action(goal, () => mark(set.text, slide)));
  const question = el("p", {}, "Some hand-ins do not say their task. Mark those against:");
  return buttons.length > 0 ? [question, el("div", { className: "offers" }, ...buttons)] : [];
}

const [run, save] = [action("Run the code", runCode), action("Save as CSV", saveCsv)];
const pick = button("Mark a file", () => picker.click());
const status = el("p", { role: "status" });
const refusal = el("p", { className: "problem", role: "alert" });
const asking = el("div", { className: "fields" });
const results = el("div", {
  className: "marks-table",
  tabIndex: 0,
  role: "group",
  ariaLabel: "Marks",
});
const dialog = dialogWith(
  "Mark hand-ins",
  "marking",
  labelled("The task’s link", taskLink),
  labelled("The links that were handed in", list, "list"),
  el("div", { className: "offers" }, action("Mark", mark, "primary"), pick, run, save),
  picker,
  refusal,
  status,
  asking,
  results,
);

effect(() => {
  const shown = sheet.value;
  results.replaceChildren(shown ? tableOf(shown) : "");
  asking.replaceChildren(...(shown ? choicesOf(shown) : []));
  results.hidden = save.hidden = !shown;
  run.hidden = withCode().length === 0;
});
effect(() => {
  const shown = sheet.value;
  const code = withCode().length > 0 ? " Code waits for you, and then runs in a sandbox." : "";
  setText(status, doing.value || (shown ? `${shown.summary}${code}` : ""));
  setText(refusal, problem.value);
});

export function showMarking() {
  taskLink.placeholder = openDeck() ? "Leave empty for the task that is open" : "";
  show(dialog);
}
