/** The Share dialog: the link, the embed snippet, and all the exports. */

import { signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { saveFile } from "../lib/files.js";
import { until } from "../lib/reactive.js";
import { downloadLab } from "../offline/download-lab.js";
import { checkStoredCopy, StoredCopyNote } from "../offline/stored-copy.jsx";
import { answerTo } from "../python/ask.js";
import { codeOf } from "../python/trust.js";
import { linkProblem } from "../state/address.js";
import { draftKey, drafts } from "../state/drafts.js";
import { runsAreIn, sceneIsIn, whyNoPath } from "../state/exporting.js";
import { goOrPause, playing } from "../state/playback.js";
import { editsAreIn } from "../state/queues.js";
import { runners } from "../state/runs.js";
import { scene } from "../state/scene.js";
import { layer } from "../state/views.js";
import { savePng, saveSvg } from "../views/slide.js";
import { Button } from "../widgets/basics.jsx";
import { Copyable, Dialog, LongLinkNote, reporting, showDialog } from "../widgets/dialogs.jsx";
import { SwitchField } from "../widgets/field.jsx";
import { FileButton } from "../widgets/file-button.jsx";
import { autoplay, copyText, embedLink, link, tried, withAnswer } from "./link.js";
import { mapFigure, shownFigure } from "./map-figure.js";
import { savePaths } from "./paths.js";
import { openScene, saveScene } from "./scene-file.js";

const EMBEDDABLE = {
  go: "Go, Step and Reset",
  timeline: "Timeline",
  sliders: "Balls and sliders",
  landscape: "Change problem",
  panels: "Chart and open tab",
};

const embedded = signal(["go", "timeline", "sliders"]);
const problem = signal("");
/** The link that went to the clipboard. */
const copied = signal("");

/** @param {() => unknown} work */
function attempt(work) {
  copied.value = "";
  return reporting(problem, work);
}

async function copyLink() {
  const text = link.value;
  copied.value = text && (await copyText(text)) ? text : "";
}

function snippet() {
  const parts = Object.keys(EMBEDDABLE).filter((part) => embedded.value.includes(part));
  const frame = Object.assign(document.createElement("iframe"), {
    title: "Thalweg: a gradient-descent laboratory",
    allow: "clipboard-write; fullscreen",
    width: "900",
    height: parts.includes("panels") ? "720" : "560",
    src: `${embedLink.value}&embed=${["map", ...parts].join(".")}`,
  });
  frame.setAttribute("style", "border: 0; max-width: 100%");
  return embedLink.value && frame.outerHTML;
}

/** @param {{ sentences: unknown[] }} props */
const Caveat = ({ sentences }) => (
  <p class="caveat">{sentences.filter(Boolean).join(" ") || null}</p>
);

function LinkSection() {
  const { landscape, balls } = scene.value;
  const option = (/** @type {string} */ label, /** @type {{ value: boolean }} */ chosen) => (
    <SwitchField
      label={label}
      value={chosen.value}
      set={(on) => {
        chosen.value = on;
        copyLink();
      }}
    />
  );
  return (
    <section>
      <Copyable label="Link" text={link.value} />
      <LongLinkNote link={link.value} save={() => attempt(saveScene)} />
      <Caveat
        sentences={[
          tried.value && !withAnswer.value && "The link opens the question, unanswered.",
          linkProblem.value && `${linkProblem.value} Save a scene file instead.`,
          typeof landscape.data === "string" &&
            "Your data is too large for a link, so this link works only in this browser. To share the scene, save a scene file.",
          codeOf({ landscape, balls }).length > 0 &&
            "Whoever opens it sees your code, which waits until they press Run.",
        ]}
      />
      {tried.value && <div>{option("Include my answer to the question", withAnswer)}</div>}
      {option("Play when opened", autoplay)}
      <details>
        <summary>Embed in a slide or a course page</summary>
        <div class="actions">
          {Object.entries(EMBEDDABLE).map(([part, label]) => (
            <SwitchField
              label={label}
              value={embedded.value.includes(part)}
              set={(on) => {
                embedded.value = embedded.value.filter((p) => p !== part).concat(on ? part : []);
              }}
            />
          ))}
        </div>
        <Copyable label="Snippet" text={snippet()} />
      </details>
      <Caveat
        sentences={runners.value.flatMap((runner) => [
          whyNoPath(runner) &&
            `Ball ${runner.ball.number} has no path in the figures or the CSV: ${whyNoPath(runner)}.`,
          drafts.value.has(draftKey(runner.ball)) &&
            `Your edits to ball ${runner.ball.number}’s code are left out of everything here until you press Run.`,
        ])}
      />
    </section>
  );
}

/** @param {{ title: string, offers: Record<string, () => unknown>, children?: import("preact").ComponentChildren }} props */
function Group({ title, offers, children }) {
  return (
    <section>
      <h3>{title}</h3>
      <div class="offers">
        {Object.entries(offers).map(([label, work]) => (
          <Button onClick={() => attempt(work)}>{label}</Button>
        ))}
        {children}
      </div>
    </section>
  );
}

/** @param {"thalweg" | "torch"} library */
async function saveScript(library) {
  await sceneIsIn();
  const { text } = await answerTo("export.script", { scene: scene.value, library });
  saveFile(`scene_${library}.py`, new Blob([text], { type: "text/x-python" }));
}

/** @param {{ end: () => void }} props Films the run for as long as it is shown. */
function Filming({ end }) {
  const share = useSignal(0);
  const row = useRef(/** @type {HTMLParagraphElement | null} */ (null));
  useLayoutEffect(() => {
    const [filming, opener] = [new AbortController(), document.activeElement];
    const report = (/** @type {number} */ done) => (share.value = done);
    row.current?.querySelector("button")?.focus();
    attempt(async () => {
      try {
        await (await import("./clip.js")).saveClip(report, filming.signal);
      } catch (error) {
        if (!filming.signal.aborted) throw error;
      } finally {
        if (!filming.signal.aborted) end();
      }
    });
    return () => {
      filming.abort();
      queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
    };
  }, []);
  return (
    <p class="filming" ref={row}>
      Making the clip
      <progress aria-label="Making the clip" value={share} />
      <Button onClick={end}>Cancel</Button>
    </p>
  );
}

/** @param {{ close: () => void }} props */
function Share({ close }) {
  const isFilming = useSignal(false);
  const setFilming = (/** @type {boolean} */ on) => () => (isFilming.value = on);
  /** @param {"addAsSlide" | "showEditor" | "setTask"} action */
  const inEditor = (action) => async () => {
    const editor = await import("../decks/editor.jsx");
    close();
    await editor[action]();
  };
  // The 3-D view has no lines to save.
  const [flat, flatFigure] =
    layer.value === "surface" ? ["Flat map", mapFigure] : ["Picture", shownFigure];
  const isCopied = copied.value && copied.value === link.value;
  const status = (
    <p role="status" class={problem.value ? "problem" : "aside"}>
      {problem.value || (isCopied && "The link is copied.")}
    </p>
  );
  return (
    <Dialog title="Share" class="share" light close={close} status={status}>
      {/* While a clip is made, the timeline is not where the visitor left it. */}
      <div class="sections" inert={isFilming.value}>
        <LinkSection />
        <Group
          title="Lectures"
          offers={{
            "Add as a slide": inEditor("addAsSlide"),
            "My deck": inEditor("showEditor"),
            "Set a task": inEditor("setTask"),
          }}
        />
        <Group
          title="Figures for slides"
          offers={{
            "Picture as PNG": () => runsAreIn().then(async () => savePng(await shownFigure())),
            [`${flat} as SVG`]: () => runsAreIn().then(async () => saveSvg(await flatFigure())),
            "Run as video": setFilming(true),
          }}
        />
        <p class="aside">To save a chart as PNG, press “Save” beside it.</p>
        <Group
          title="Results and code"
          offers={{
            "Paths as CSV": () => runsAreIn().then(savePaths),
            "Python script": () => saveScript("thalweg"),
            "PyTorch script": () => saveScript("torch"),
          }}
        />
        <Group title="Scene file" offers={{ "Save the scene": saveScene }}>
          <FileButton
            accept=".json,application/json"
            take={(file) => attempt(() => openScene(file).then(close))}
          >
            Open a scene
          </FileButton>
        </Group>
        <section>
          <h3>Offline</h3>
          <StoredCopyNote />
          <p class="aside">
            <Button onClick={() => attempt(downloadLab)}>Download the lab</Button> to host it
            yourself.
          </p>
        </section>
      </div>
      {isFilming.value && <Filming end={setFilming(false)} />}
    </Dialog>
  );
}

/** Open the dialog, and copy the link as soon as Python has written it. */
export async function share() {
  if (document.querySelector("dialog[open]")) return;
  problem.value = copied.value = "";
  withAnswer.value = false;
  // The link and the figures are of one moment.
  if (playing.value) goOrPause();
  showDialog((close) => <Share close={close} />);
  checkStoredCopy();
  await editsAreIn();
  await until(() => link.value || linkProblem.value);
  await copyLink();
}
