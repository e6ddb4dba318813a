/** The model to fit, how its names were understood, and its loss. */

import { computed, effect } from "@preact/signals";
import { aside, button, el, problemLine, setText } from "../lib/dom.js";
import { rebuild, watch } from "../lib/reactive.js";
import { details } from "../state/fit-details.js";
import {
  chooseErrorBars,
  chooseTemplate,
  fitSpec,
  reading,
  refused,
  setOption,
  typeModel,
} from "../state/tables.js";
import { choiceField, labelled, numberField, switchField } from "../widgets/fields.js";
import { typeset } from "../widgets/mathml.js";
import { earlierAnswer, readingButtons } from "../widgets/readings.js";
import { typedBox } from "./typed-box.js";

const latest = computed(() => (refused.value?.columns ? refused.value : reading.value));

export function modelField() {
  const accepted = computed(() => fitSpec.value?.model ?? reading.value?.model ?? "");
  /** @type {(text: string, names?: string[]) => Promise<void>} */
  const submit = async (text, names) => {
    const error = await typeModel(text, (enter) => typed.handOver(text, enter), names);
    const answer = error && earlierAnswer(error, text, accepted.value, fitSpec.value?.names);
    if (answer) return submit(text, answer.names);
    typed.refused.value = error ? { text, error } : null;
  };
  const typed = typedBox("text", accepted, submit, ({ text, error }) =>
    readingButtons(error, ({ names }) => submit(text, names)),
  );
  return labelled("Model", typed.box, "formula", button("Fit", typed.send), typed.problem);
}

function boundsField() {
  const accepted = computed(() => fitSpec.value?.subject_to ?? "");
  const typed = typedBox("subject_to", accepted, async (text) => {
    const bounds = text.trimEnd();
    const message = await setOption("subject_to", bounds || null, (enter) =>
      typed.handOver(bounds, enter),
    );
    typed.refused.value = message ? { text, error: { message } } : null;
  });
  effect(() => {
    typed.box.placeholder = `such as ${details.value?.parameters.at(-1) ?? "b"} ≥ 0`;
  });
  return labelled("Bounds", typed.box, "formula constraints", typed.problem);
}

export function errorBarsMenu() {
  const host = el("div");
  rebuild(
    () => latest.value?.bars ?? [],
    (bars) => {
      const menu = choiceField(
        { label: "Error bars", options: [{ value: null, label: "none" }, ...bars] },
        { value: () => latest.value?.sigma ?? null, set: chooseErrorBars },
      );
      host.hidden = bars.length === 0;
      host.replaceChildren(menu);
    },
  );
  return host;
}

export function slips() {
  const host = el("p", { className: "slips", role: "status" });
  effect(() => setText(host, reading.value?.slips?.join(" ") ?? ""));
  return host;
}

/** A template, and while the model is one, the columns that it is written in. */
export function templateMenus() {
  const host = el("div", { className: "templates" });
  const listed = (/** @type {string[]} */ names) => names.map((value) => ({ value, label: value }));
  rebuild(
    () => ({ templates: latest.value?.templates ?? [], columns: latest.value?.columns ?? [] }),
    ({ templates, columns }) => {
      const template = choiceField(
        { label: "Template", options: [{ value: null, label: "as typed" }, ...listed(templates)] },
        {
          value: () => latest.value?.template ?? null,
          set: (to) => chooseTemplate({ template: to }),
        },
      );
      const axes = ["x", "y"].map((name, axis) =>
        choiceField(
          { label: `${name} column`, options: listed(columns) },
          {
            value: () => latest.value?.chosen?.[axis],
            set: (to) => chooseTemplate({ [name]: to }),
          },
        ),
      );
      // The menu stays in place, as its keys would otherwise go to the page's shortcuts.
      watch(() => {
        const [own, isOwn] = [template.querySelector("option"), !latest.value?.template];
        Object.assign(own ?? {}, { hidden: !isOwn, disabled: !isOwn });
        for (const axis of axes) axis.hidden = isOwn && !refused.value;
      });
      host.replaceChildren(...(templates.length > 0 ? [template, ...axes] : []));
    },
  );
  return host;
}

/** The columns, parameters and rows that the model uses. */
export function namesTaken() {
  const host = el("dl", { className: "taken" });
  const name = (/** @type {string} */ text) => el("var", {}, text);
  const joined = (/** @type {(Node | string)[][]} */ items) =>
    el("dd", {}, ...items.flatMap((item, i) => [i ? ", " : "", ...item]));
  rebuild(
    () => details.value && { ...details.value, conditioning: null },
    (fit) => {
      if (!fit) return host.replaceChildren();
      const columns = fit.columns.map((c) => [name(c.name), c.about && ` (${c.about})`]);
      host.replaceChildren(
        ...[el("dt", {}, "Columns"), joined(columns)],
        ...[el("dt", {}, "Parameters"), joined(fit.parameters.map((p) => [name(p)]))],
        ...[el("dt", {}, "Rows"), el("dd", {}, fit.rows)],
      );
    },
  );
  return host;
}

/**
 * @param {string} name
 * @param {unknown} usual
 */
function option(name, usual) {
  return {
    value: () => fitSpec.value?.[name] ?? usual,
    propose: (/** @type {unknown} */ value) => setOption(name, value),
  };
}

export function lossFields() {
  const [menu, written] = [el("div"), el("div", { className: "written" })];
  const [legend, kappa] = [aside(), aside()];
  const problem = problemLine();
  const set = async (/** @type {string} */ name, /** @type {unknown} */ value) =>
    setText(problem, await setOption(name, value));
  rebuild(
    () => details.value?.losses ?? [],
    (options) => {
      const binding = {
        ...option("loss", options[0]?.value),
        set: (/** @type {unknown} */ to) => set("loss", to),
      };
      menu.replaceChildren(choiceField({ label: "Loss", options }, binding));
    },
  );
  rebuild(
    () => details.value?.loss ?? [],
    (parts) => written.replaceChildren(...parts.map((part) => typeset(["math", part]))),
  );
  const scaling = switchField(
    "Scale the features",
    () => (fitSpec.value?.scaling ?? "raw") !== "raw",
    (on) => set("scaling", on ? "standardized" : "raw"),
  );
  effect(() => {
    setText(legend, details.value?.legend ?? "");
    setText(kappa, details.value?.conditioning ?? "");
    setText(problem, "");
  });
  const numbers = el(
    "div",
    { className: "pair" },
    numberField("ridge", option("ridge", 0)),
    numberField("held-out share", option("held_out", 0)),
  );
  const scale = el("div", { className: "scaling" }, scaling, kappa);
  return [boundsField(), scale, menu, problem, written, legend, numbers];
}
