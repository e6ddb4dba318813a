/** The form for the visitor's own matrix. */

import { computed, effect, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { catalog } from "../lib/catalog.js";
import { same } from "../lib/reactive.js";
import { PRIORITY, query } from "../python/ask.js";
import { storeDataset } from "../state/datasets.js";
import { finishForm } from "../state/forms.js";
import { describeAndEnter, enterLandscape } from "../state/landscape.js";
import { queueLandscapeEdit } from "../state/queues.js";
import { landscapeInfo } from "../state/scene.js";
import { Button } from "../widgets/basics.jsx";
import { Labelled, Problem } from "../widgets/field.jsx";

const [a, b, refusal] = [signal(""), signal(""), signal("")];
/** @type {unknown} The landscape that the boxes already hold, so that their text is not rewritten. */
let inBoxes = null;
/** Whether b is still the sample's, which must not stand in the way of a matrix of another size. */
const bIsSample = signal(false);

const spec = computed(() =>
  landscapeInfo.value.box === "matrix" ? landscapeInfo.value.spec : null,
);
const details = query("matrix.details", () => spec.value && { landscape: spec.value }, {
  priority: PRIORITY.panel,
  subject: ({ landscape }) => landscape,
});

effect(() => {
  const { value, args, current } = details.value;
  if (!value || !current || same(args?.landscape, inBoxes)) return;
  const isFirst = inBoxes === null;
  inBoxes = args?.landscape;
  // Typing that began before Python first sent the scene's matrix is not written over.
  if (isFirst && (a.peek() || b.peek())) return;
  [a.value, b.value, refusal.value] = [value.a, value.b, ""];
  bIsSample.value = catalog.landscapes.some(({ spec }) => same(spec, inBoxes));
});

/** @param {import("../types.js").LandscapeInfo} next */
function enter(next) {
  inBoxes = next.spec;
  enterLandscape(next);
}

const submit = () =>
  queueLandscapeEdit(async (askHere) => {
    let reply = await askHere("matrix.read", { a: a.value, b: b.value });
    if (reply.error && bIsSample.value) {
      reply = await askHere("matrix.read", { a: a.value, b: "" });
      if (reply.final && bIsSample.value) b.value = "";
    }
    const { final, error } = reply;
    refusal.value = error?.message ?? "";
    if (!final) return;
    const { dataset } = final;
    const isKept = !dataset || (await storeDataset(dataset.key, dataset.packed));
    const unkept = isKept ? "" : "This browser would not store the matrix, so a reload loses it.";
    refusal.value = (await describeAndEnter(final.spec, askHere, enter))?.message ?? unkept;
  });

async function finish() {
  await submit();
  if (!refusal.value) finishForm();
}

export function MatrixForm() {
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  // Typing replaces the sample.
  useLayoutEffect(() => {
    if (bIsSample.value && document.activeElement === box.current) box.current?.select();
  }, [bIsSample.value]);
  const shared = { spellcheck: false, "aria-describedby": "matrix-problem", onChange: submit };
  return (
    <>
      <p class="aside">f(p) = ½&nbsp;pᵀAp − bᵀp. Paste rows, or [4&nbsp;1;&nbsp;1&nbsp;3].</p>
      <Labelled label="Matrix A" class="matrix">
        {(id) => (
          <textarea
            id={id}
            ref={box}
            rows={3}
            wrap="off"
            value={a.value}
            onInput={({ currentTarget }) => (a.value = currentTarget.value)}
            {...shared}
          />
        )}
      </Labelled>
      <Labelled label="Vector b" class="formula">
        {(id) => (
          <>
            <input
              id={id}
              type="text"
              autocomplete="off"
              placeholder="0"
              value={b.value}
              onInput={({ currentTarget }) => {
                [b.value, bIsSample.value] = [currentTarget.value, false];
              }}
              {...shared}
            />
            <Button onClick={finish}>Plot</Button>
          </>
        )}
      </Labelled>
      <Problem id="matrix-problem">{refusal.value}</Problem>
      <p class="aside" role="status">
        {details.value.value?.summary}
      </p>
    </>
  );
}
