/** The Share dialog: the link, the embed snippet, and everything that can be taken out. */

import { effect, signal } from "@preact/signals";
import { aside, button, el, setText, uniqueId } from "../lib/dom.js";
import { saveFile } from "../lib/files.js";
import { downloadLab } from "../offline/download-lab.js";
import { checkStoredCopy, storedCopyNote } from "../offline/stored-copy.js";
import { answerTo } from "../python/ask.js";
import { linkProblem } from "../state/address.js";
import { draftKey, drafts } from "../state/drafts.js";
import { runsAreIn, sceneIsIn, until, whyNoPath } from "../state/exporting.js";
import { goOrPause, playing } from "../state/playback.js";
import { editsAreIn } from "../state/queues.js";
import { runners } from "../state/runs.js";
import { scene } from "../state/scene.js";
import { layer } from "../state/views.js";
import { savePng, saveSvg } from "../views/slide.js";
import { link, withAnswer } from "./link.js";
import { copied, copyLink, linkSection } from "./link-section.js";
import { mapFigure, shownFigure } from "./map-figure.js";
import { savePaths } from "./paths.js";
import { openScene, saveScene } from "./scene-file.js";

const problem = signal("");
/** The clip that is being made. */
const clip = signal(/** @type {AbortController | null} */ (null));

/** @param {() => unknown} work Its failure is shown in the dialog. */
async function attempt(work) {
  problem.value = copied.value = "";
  try {
    await work();
  } catch (error) {
    problem.value = /** @type {Error} */ (error).message;
  }
}

/**
 * @param {string} heading
 * @param {Record<string, () => unknown>} offers
 */
function group(heading, offers) {
  const buttons = Object.entries(offers).map(([label, work]) => button(label, () => attempt(work)));
  return el("section", {}, el("h3", {}, heading), el("div", { className: "offers" }, ...buttons));
}

/** The 3-D view has no lines to save, so the map stands in for it. */
const flatFigure = () => (layer.value === "surface" ? mapFigure() : shownFigure());

/** @param {"thalweg" | "torch"} library */
async function saveScript(library) {
  await sceneIsIn();
  const { text } = await answerTo("export.script", { scene: scene.value, library });
  saveFile(`scene_${library}.py`, new Blob([text], { type: "text/x-python" }));
}

const progress = el("progress", { ariaLabel: "Making the clip" });

async function filmClip() {
  clip.value = new AbortController();
  const { signal: cancelled } = clip.value;
  const report = (/** @type {number} */ share) => {
    progress.value = share;
  };
  report(0);
  try {
    await (await import("./clip.js")).saveClip(report, cancelled);
  } catch (error) {
    if (!cancelled.aborted) throw error;
  } finally {
    if (clip.value?.signal === cancelled) clip.value = null;
  }
}

function cancelClip() {
  clip.value?.abort();
  clip.value = null;
}

/** Meanwhile the rest of the dialog is out of use, since the timeline is not where it was. */
function clipProgress() {
  const cancel = button("Cancel", cancelClip);
  const row = el("p", { className: "filming" }, "Making the clip", progress, cancel);
  effect(() => {
    const hadFocus = document.activeElement === cancel;
    row.hidden = !clip.value;
    for (const part of row.parentElement?.querySelectorAll("section") ?? [])
      part.inert = !row.hidden;
    if (clip.value) cancel.focus();
    else if (hadFocus) row.previousElementSibling?.querySelector("button")?.focus();
  });
  return row;
}

/** Where the exports fall short of what the page shows. */
function shortfalls() {
  const note = el("p", { className: "caveat" });
  effect(() => {
    const sentences = runners.value.flatMap((runner) => [
      whyNoPath(runner) &&
        `Ball ${runner.ball.number} has no path in the figures or the CSV: ${whyNoPath(runner)}.`,
      drafts.value.has(draftKey(runner.ball)) &&
        `Your edits to ball ${runner.ball.number}’s code are left out of everything here until you press Run.`,
    ]);
    setText(note, sentences.filter(Boolean).join(" "));
  });
  return note;
}

async function editor() {
  const loaded = await import("../decks/editor.js");
  dialog.close();
  return loaded;
}

function build() {
  const picker = el("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.onchange = () =>
    attempt(async () => {
      const [file] = picker.files ?? [];
      picker.value = "";
      if (file) await openScene(file).then(() => dialog.close());
    });
  const status = el("p", { role: "status" });
  effect(() => {
    const isCopied = copied.value && copied.value === link.value;
    setText(status, problem.value || (isCopied ? "The link is copied." : ""));
    status.className = problem.value ? "problem" : "aside";
  });
  const title = el("h2", { id: uniqueId() }, "Share");
  const close = button("×", () => dialog.close(), { className: "icon", ariaLabel: "Close" });
  const lab = aside(
    button("Download the lab", () => attempt(downloadLab)),
    " to host it yourself.",
  );
  const figures = group("Figures for slides", {
    "Picture as PNG": () =>
      runsAreIn()
        .then(() => shownFigure())
        .then(savePng),
    "Picture as SVG": () => runsAreIn().then(flatFigure).then(saveSvg),
    "Run as video": filmClip,
  });
  const dialog = el(
    "dialog",
    { className: "share" },
    el(
      "div",
      {},
      el("header", {}, title, status, close),
      linkSection(),
      shortfalls(),
      group("Lectures", {
        "Add as a slide": () => editor().then(({ addAsSlide }) => addAsSlide()),
        "My deck": () => editor().then(({ showEditor }) => showEditor()),
        "Set a task": () => editor().then(({ setTask }) => setTask()),
      }),
      figures,
      clipProgress(),
      aside("Each chart has its own “Save as PNG”."),
      group("Results and code", {
        "Paths as CSV": () => runsAreIn().then(savePaths),
        "Python script": () => saveScript("thalweg"),
        "PyTorch script": () => saveScript("torch"),
      }),
      group("Scene file", { "Save the scene": saveScene, "Open a scene": () => picker.click() }),
      picker,
      el("section", {}, el("h3", {}, "Offline"), storedCopyNote(), lab),
    ),
  );
  dialog.setAttribute("aria-labelledby", title.id);
  dialog.onclose = cancelClip;
  dialog.onclick = (event) => {
    if (event.target === dialog) dialog.close();
  };
  return document.body.appendChild(dialog);
}

const dialog = build();

/** Open the dialog, and copy the link as soon as Python has written it. */
export async function share() {
  problem.value = copied.value = "";
  withAnswer.value = false;
  // The link and the figures are of one moment.
  if (playing.value) goOrPause();
  dialog.showModal();
  checkStoredCopy();
  await editsAreIn();
  await until(() => link.value || linkProblem.value);
  await copyLink();
}
