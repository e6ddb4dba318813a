/** The dialog that marks a class's links against the instructor's own task. */

import { signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { base64Of, saveFile } from "../lib/files.js";
import { answerTo } from "../python/ask.js";
import { supplyDataset } from "../state/datasets.js";
import { deck } from "../state/decks.js";
import { Button, scrollable } from "../widgets/basics.jsx";
import { Dialog, reporting, showDialog, TextField } from "../widgets/dialogs.jsx";
import { boundTo, Problem } from "../widgets/field.jsx";
import { FileButton } from "../widgets/file-button.jsx";
import { judgeInSandbox } from "./sandboxed-judge.js";

/**
 * @import { Sheet } from "../types.js"
 *
 * @import { Deck } from "../state/decks.js"
 * @typedef {Sheet & { set: { deck: Deck, text: string } }} Marked With what was marked.
 */

// These outlast the dialog, so that closing it loses nothing.
const sheet = signal(/** @type {Marked | null} */ (null));
const [taskLink, list, doing, problem] = ["", "", "", ""].map((text) => signal(text));

const openDeck = () => (deck.value?.slides.some(({ task }) => task) ? deck.value : null);

/** @param {number | null} slide The task of hand-ins that do not say theirs. */
async function mark(text = list.value, slide = null) {
  sheet.value = null;
  doing.value = "Marking…";
  const link = taskLink.value.trim();
  /** @type {Deck | null} */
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
    const { set, marks, mostSeconds } = /** @type {Marked} */ (sheet.value);
    if (!document.querySelector("dialog.marking")) return;
    doing.value = `Running the code of ${done + 1} of ${rows.length}…`;
    const { scene: name, task } = set.deck.slides[marks[at].task - 1];
    const given = set.deck.scenes[name].scene;
    const scene = { ...given, ...marks[at].waiting };
    const report = await judgeInSandbox({ scene, given, task }, mostSeconds);
    sheet.value = { set, ...(await answerTo("marking.amend", { ...set, marks, at, report })) };
  }
}

function saveCsv() {
  // The byte-order mark is how Excel tells that the names are UTF-8.
  saveFile("marks.csv", new Blob(["\ufeff", sheet.value?.csv ?? ""], { type: "text/csv" }));
}

/** @param {() => unknown} work It is skipped while other work is under way. */
async function attempt(work) {
  if (doing.value) return;
  await reporting(problem, work);
  doing.value = "";
}

/** @param {{ sheet: Marked }} props */
function Marks({ sheet: { set, choices, table, firstAdded } }) {
  const [headings, ...rows] = table;
  const isMark = headings.map((heading, column) => column >= firstAdded && /^mark\b/.test(heading));
  return (
    <>
      {choices.length > 0 && (
        <div class="fields">
          <p>Some hand-ins do not say their task. Mark those against:</p>
          <div class="offers">
            {choices.map(([slide, goal]) => (
              <Button onClick={() => attempt(() => mark(set.text, slide))}>{goal}</Button>
            ))}
          </div>
        </div>
      )}
      <div class="marks-table" {...scrollable("Marks")}>
        <table>
          <thead>
            <tr>
              {headings.map((text) => (
                <th scope="col">{text}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells) => (
              <tr>
                {/* On a phone each row is a card, whose cells need their headings. */}
                {cells.map((text, at) => (
                  <td dir="auto" data-heading={headings[at]} data-mark={isMark[at] ? text : null}>
                    {text || null}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

/** @param {{ close: () => void }} props */
function Marking({ close }) {
  const [shown, hasCode] = [sheet.value, withCode().length > 0];
  const code = hasCode ? " Code waits for you, and then runs in a sandbox." : "";
  return (
    <Dialog title="Mark hand-ins" class="share marking" close={close}>
      <TextField
        label="The task’s link"
        {...boundTo(taskLink)}
        spellcheck={false}
        placeholder={openDeck() ? "Leave empty for the task that is open" : ""}
      />
      <TextField
        label="The links that were handed in"
        {...boundTo(list)}
        rows={5}
        wrap="off"
        spellcheck={false}
        placeholder="One a line, or your class’s table"
      />
      <div class="offers">
        <Button class="primary" onClick={() => attempt(mark)}>
          Mark
        </Button>
        <FileButton take={(file) => attempt(() => markFile(file))}>Mark a file</FileButton>
        {hasCode && <Button onClick={() => attempt(runCode)}>Run the code</Button>}
        {shown && <Button onClick={() => attempt(saveCsv)}>Save as CSV</Button>}
      </div>
      <Problem>{problem.value}</Problem>
      <p role="status">{doing.value || (shown && `${shown.summary}${code}`)}</p>
      {shown && <Marks sheet={shown} />}
    </Dialog>
  );
}

export const showMarking = () => showDialog((close) => <Marking close={close} />);
