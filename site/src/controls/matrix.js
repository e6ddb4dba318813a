/** The visitor's own matrix. */

import { effect, signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { aside, button, el, problemLine, setText } from "../lib/dom.js";
import { same } from "../lib/reactive.js";
import { PRIORITY, query } from "../python/ask.js";
import { storeDataset } from "../state/datasets.js";
import { describeAndEnter, enterLandscape } from "../state/landscape.js";
import { queueLandscapeEdit } from "../state/queues.js";
import { landscapeInfo } from "../state/scene.js";
import { labelled } from "../widgets/fields.js";

/** @param {HTMLElement} host */
export function mount(host) {
  const a = el("textarea", { rows: 3, spellcheck: false, wrap: "off" });
  const b = el("input", { type: "text", spellcheck: false, autocomplete: "off", placeholder: "0" });
  const summary = el("p", { className: "aside", role: "status" });
  const problem = problemLine(a, b);
  const refusal = signal("");
  /** @type {unknown} The landscape that the boxes spell already, in the visitor's own way. */
  let typed = null;
  /** Whether b is still the sample's, which must not stand in the way of a matrix of another size. */
  let bIsSample = false;
  /** Typing that began before Python first spelled the scene's matrix out is not written over. */
  let isTouched = false;
  a.oninput = b.oninput = ({ target }) => {
    isTouched = true;
    bIsSample &&= target === a;
  };

  /** @param {import("../types.js").LandscapeInfo} next */
  const enter = (next) => {
    typed = next.spec;
    enterLandscape(next);
  };
  const use = () =>
    queueLandscapeEdit(async (askHere) => {
      let reply = await askHere("matrix.read", { a: a.value, b: b.value });
      if (reply.error && bIsSample) {
        reply = await askHere("matrix.read", { a: a.value, b: "" });
        if (reply.final && bIsSample) b.value = "";
      }
      const { final, error } = reply;
      refusal.value = error?.message ?? "";
      if (!final) return;
      const { key = "", packed = "" } = final.dataset ?? {};
      const isKept = !key || (await storeDataset(key, packed));
      const unkept = isKept ? "" : "This browser would not store the matrix, so a reload loses it.";
      refusal.value = (await describeAndEnter(final.spec, askHere, enter))?.message ?? unkept;
    });
  a.onchange = b.onchange = use;

  host.append(
    aside("f(p) = ½\u00a0pᵀAp − bᵀp. Paste rows, or [4\u00a01;\u00a01\u00a03]."),
    labelled("Matrix A", a, "matrix"),
    labelled("Vector b", b, "formula", button("Plot", use)),
    problem,
    summary,
  );

  const details = query(
    "matrix.details",
    () => {
      const { spec, box } = landscapeInfo.value;
      return box === "matrix" ? { landscape: spec } : null;
    },
    { priority: PRIORITY.panel, subject: ({ landscape }) => landscape },
  );
  effect(() => {
    const { value, args, current } = details.value;
    setText(summary, value?.summary ?? "");
    if (!value || !current || same(args?.landscape, typed)) return;
    const isFirst = typed === null;
    typed = args?.landscape;
    if (isFirst && isTouched) return;
    [a.value, b.value, refusal.value] = [value.a, value.b, ""];
    bIsSample = catalog.landscapes.some(({ spec }) => same(spec, typed));
    if (bIsSample && document.activeElement === a) a.select();
  });
  effect(() => setText(problem, refusal.value));
}
