/** The forms for a visitor's own formula, matrix, data or network, and the functions that open them. */

import { computed } from "@preact/signals";
import { render } from "preact";
import { useRef } from "preact/hooks";
import { catalog } from "../lib/catalog.js";
import { byId } from "../lib/dom.js";
import { same } from "../lib/reactive.js";
import { place } from "../state/deck-place.js";
import { finishedForm, openForm, wantedForm } from "../state/forms.js";
import { chooseLandscape } from "../state/landscape.js";
import { allowed } from "../state/locks.js";
import { selectOwnBall } from "../state/own.js";
import { landscapeInfo } from "../state/scene.js";
import { showPanel } from "../state/views.js";
import { lazy } from "../widgets/lazy.jsx";
import { showsConditions } from "./conditions.jsx";

/** @param {Record<string, any>} spec */
const goalOf = ({ text, maximize }) => (maximize ? `maximize ${text}` : text);

/** @param {Record<string, any>} spec */
const limitsOf = ({ l1, subject_to }) =>
  [l1 && `L1 penalty ${l1}`, subject_to && `subject to ${subject_to}`].filter(Boolean);

/**
 * `line` gives the summary that shows while the form is folded.
 * @type {Record<string, { title: string, line?: (spec: any) => string, Fields: import("preact").FunctionComponent }>}
 */
const FORMS = {
  formula: {
    title: "Formula",
    line: (spec) => [goalOf(spec), ...limitsOf(spec)].join(", "),
    Fields: lazy(async () => (await import("./formula.jsx")).FormulaForm),
  },
  matrix: {
    title: "Matrix and vector",
    Fields: lazy(async () => (await import("./matrix.jsx")).MatrixForm),
  },
  code: {
    title: "Constants and data",
    line: (spec) => ["Constants and data", ...limitsOf(spec)].join(", "),
    Fields: lazy(async () => (await import("./function.jsx")).FunctionForm),
  },
  network: {
    title: "Data and layers",
    line: ({ dataset, target, hidden }) =>
      `${target ?? dataset}, ${hidden.length ? `layers ${hidden.join(", ")}` : "no hidden layer"}`,
    Fields: lazy(async () => (await import("./network.jsx")).NetworkForm),
  },
  data: {
    title: "Table and model",
    line: ({ model }) => model ?? "Use your own data",
    Fields: lazy(async () => (await import("./data.jsx")).DataForm),
  },
};

let stopWaiting = () => {};

/**
 * Focus a control as soon as it has loaded, unless the visitor has gone on to something else.
 * @param {HTMLElement} host
 * @param {string} selector
 * @param {(control: HTMLElement) => void} [then]
 */
function focusWhenThere(host, selector, then) {
  stopWaiting();
  const from = document.activeElement;
  const look = () => {
    const control = host.querySelector(selector);
    if (!(control instanceof HTMLElement) || !control.offsetParent) return;
    if (control.closest("details:not([open])")) return;
    stopWaiting();
    if (![from, document.body].includes(document.activeElement)) return;
    control.focus({ preventScroll: true });
    (control.closest(".own-form .field") ?? control).scrollIntoView({ block: "nearest" });
    then?.(control);
  };
  const observer = new MutationObserver(look);
  observer.observe(host, { childList: true, subtree: true, attributeFilter: ["hidden", "open"] });
  stopWaiting = () => observer.disconnect();
  look();
}

/** @param {string} name The form to open. Its landscape comes back as the visitor left it. */
export async function goToBox(name, selector = "textarea") {
  const samples = catalog.landscapes.filter(({ box }) => box === name);
  // The visitor's own tables are fitted by a model.
  const sample = samples.find(({ spec }) => spec.model) ?? samples[0];
  if (sample && landscapeInfo.value.box !== name) await chooseLandscape(sample);
  showsConditions.value = false;
  openForm.value = name;
  focusWhenThere(byId(name), selector, (box) => {
    // Typing replaces a sample, but never the visitor's own.
    if (box instanceof HTMLTextAreaElement && same(landscapeInfo.value.spec, sample?.spec))
      box.select();
  });
}

export const goToConstraints = () => goToBox("formula", ".constraints textarea");

export function goToEditor() {
  showPanel("code");
  byId("panel-code").focus();
  focusWhenThere(byId("panel-code"), "[contenteditable]");
  return selectOwnBall();
}

export async function goToFunction() {
  const { chooseFunction } = await import("../state/function.js");
  await chooseFunction();
  if (landscapeInfo.value.box !== "code") return;
  showsConditions.value = false;
  byId("panel-function").focus();
  focusWhenThere(byId("panel-function"), "[contenteditable]");
}

/** @param {{ name: string }} props */
function Form({ name }) {
  const { title, line, Fields } = FORMS[name];
  const { box, spec } = landscapeInfo.value;
  const isOpen = openForm.value === name;
  // A dropped table may be refused while the scene is still on another problem.
  const isShown = isOpen || box === name;
  const isLoaded = useRef(false);
  isLoaded.current = isShown && (isLoaded.current || isOpen);
  /** @param {Event} event */
  function toggle(event) {
    event.preventDefault();
    openForm.value = isOpen ? "" : name;
  }
  return (
    <details id={name} class="own-form" hidden={!isShown} open={isOpen}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: A summary is a button. */}
      <summary onClick={toggle}>
        <span>{(!isOpen && isShown && line?.(spec)) || title}</span>
      </summary>
      <fieldset class="fields" disabled={Boolean(allowed.value)}>
        {isLoaded.current && <Fields />}
      </fieldset>
    </details>
  );
}

/** Unfold a problem's form on arrival, unless it would push the answer or the sliders away. */
function unfoldOnArrival() {
  const { box, spec } = landscapeInfo.value;
  if (box === "data" && openForm.value === "data" && (spec.model || spec.x || spec.data)) return;
  const isSlide = (place.value?.kind ?? "draft") !== "draft";
  openForm.value = isSlide || box === "data" ? "" : box;
}

/** @param {string} [panel] Fold the form and show this, unless the visitor is typing again. */
function fold(panel) {
  const focused = document.activeElement;
  if (focused?.matches("textarea:not(.paste), input[type=text], [contenteditable]")) return;
  const line = focused?.closest(".own-form")?.querySelector("summary");
  openForm.value = "";
  if (panel) showPanel(panel);
  requestAnimationFrame(() => {
    if ([focused, document.body].includes(document.activeElement))
      line?.focus({ preventScroll: true });
    if (panel) byId("panels").scrollIntoView({ block: "nearest" });
  });
}

export function mountOwnProblem() {
  const kind = computed(() => landscapeInfo.value.spec.kind);
  kind.subscribe(unfoldOnArrival);
  finishedForm.subscribe((finished) => finished && fold(finished.panel));
  wantedForm.subscribe((wanted) => wanted && goToBox(wanted.name, wanted.selector));
  const forms = Object.keys(FORMS).map((name) => <Form key={name} name={name} />);
  render(forms, byId("own-problem"));
}
