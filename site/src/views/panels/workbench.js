/** The visitor's own method: the editor, Run, its errors and what it prints. */

import { computed, effect, signal } from "@preact/signals";
import { aside, button, el, linkButton, setText } from "../../lib/dom.js";
import { python } from "../../python/ask.js";
import { draftKey, drafts, keepDraft } from "../../state/drafts.js";
import { runCode } from "../../state/own.js";
import { aboutSelectedBall, selectedRunner } from "../../state/runs.js";
import { selectedBall } from "../../state/scene.js";
import { comparison } from "./compare.js";
import { createEditor } from "./editor.js";

const WARNING =
  "This code has not been run. Read it, then press Run. It runs in a sandbox, without the network " +
  "or your stored data.";
const LOOP_HELP =
  "x is the start, a NumPy array, and each yield is one step. A default such as lr=0.05 becomes a " +
  "slider. A parameter named hess gets the Hessian, and project the nearest point within the " +
  "constraints. A loop that ends, ends the run. Comparing adds the built-in method to the race.";
const CLASS_HELP =
  "step gets the position p and returns the next one with its state. land.grad(p) is the gradient, " +
  "and k counts from 1. Each field, such as lr: float = 0.05, becomes a slider; step_size and " +
  "stride fit theirs to the landscape. Comparing adds the built-in method to the race.";

const code = computed(() => selectedBall.value.code);
const draft = computed(() => drafts.value.get(draftKey(selectedBall.value)));
const isEdited = computed(() => draft.value !== undefined);

function progress() {
  const { current, error, waits } = selectedRunner.value;
  if (draft.value !== undefined) return "Edited since the last run";
  if (waits) return "Not run yet";
  if (python.sandboxIsStarting.value) return "Starting the sandbox…";
  if (!current) return "Running…";
  return error ? "" : "In the race";
}

/** @param {{ value: boolean }} isShown */
function output(isShown) {
  const answer = aboutSelectedBall("code.printed", () => isShown.value && {});
  const lines = el("pre", { className: "listing printed", tabIndex: 0, role: "group" });
  lines.ariaLabel = "Printed output";
  const caption = el("p", { className: "caption" });
  const box = el("div", {}, caption, lines);
  effect(() => {
    setText(caption, isEdited.value ? "Printed before your edits" : "Printed");
    setText(lines, (answer.value.current && answer.value.value?.text) || "");
    box.hidden = !lines.textContent;
  });
  return box;
}

/**
 * @param {HTMLElement} host
 * @param {{ value: boolean }} isOpen
 */
export function mount(host, isOpen) {
  const isShown = computed(() => isOpen.value && code.value !== undefined);
  const warning = el("p", { className: "code-note" }, WARNING);
  const sheet = el("div", { className: "editor" });
  const problem = el("p", { className: "code-note failed", role: "alert" });
  const state = el("p", { className: "caption", role: "status" });
  const refusal = signal("");

  async function run() {
    refusal.value = await runCode(selectedBall.value.number, draft.value ?? code.value ?? "");
  }
  const revert = linkButton("Revert", () => editor.replace(code.value ?? ""));
  const go = button("Run", run, { className: "primary", title: "Ctrl+Enter" });
  const keys = el("span", { className: "keys" }, " Ctrl+Enter runs; Ctrl+] and Ctrl+[ indent.");
  const help = el("span");
  // Told from the text, as code that fails needs its help most.
  effect(() =>
    setText(
      help,
      /^class .*(Optimizer|Method)\)/m.test(draft.value ?? code.value ?? "")
        ? CLASS_HELP
        : LOOP_HELP,
    ),
  );
  host.append(
    el("div", { className: "code-bar lead" }, state, revert, go),
    warning,
    problem,
    sheet,
    output(isShown),
    comparison(isShown, isEdited, run),
    aside(help, keys),
  );

  const editor = createEditor(sheet, {
    onRun: run,
    // The editor cannot be touched while it reports an edit, and the effects below touch it.
    onEdit(text) {
      const ball = selectedBall.value;
      queueMicrotask(() => {
        refusal.value = "";
        keepDraft(draftKey(ball), text === ball.code ? null : text);
      });
    },
  });
  const number = computed(() => selectedBall.value.number);
  const faultyLine = computed(() => (draft.value === undefined ? selectedRunner.value.line : null));
  effect(() => {
    if (code.value === undefined) return;
    editor.show(number.value, draft.value ?? code.value);
    editor.mark(faultyLine.value);
  });
  // A refusal is of one ball's text.
  effect(() => {
    number.value;
    code.value;
    refusal.value = "";
  });
  effect(() => {
    const { error, waits } = selectedRunner.value;
    warning.hidden = !waits;
    revert.hidden = draft.value === undefined;
    setText(state, progress());
    const failure = error && !waits ? `${isEdited.value ? "Before your edits: " : ""}${error}` : "";
    setText(problem, refusal.value || failure);
    problem.hidden = !problem.textContent;
  });
  // The first "Edit a copy" comes before this module does, and leaves the focus on the host.
  const begin = () => {
    go.focus({ preventScroll: true });
    editor.showEnd();
    host.scrollIntoView({ block: "nearest" });
  };
  host.addEventListener("copied", begin);
  if (document.activeElement === host) begin();
}
