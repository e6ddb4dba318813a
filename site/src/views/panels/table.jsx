/** The table of iterates. Only the rows in view exist, so its length costs nothing. */

import { computed, effect, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { sizeOf } from "../../lib/canvas.js";
import { useDrawn, useOwned } from "../../lib/hooks.js";
import { clamp } from "../../lib/numbers.js";
import { PRIORITY } from "../../python/ask.js";
import { rowsIn, wholeTable } from "../../state/iterates.js";
import { moveTo, step } from "../../state/playback.js";
import { aboutSelectedBall, selectedRunner } from "../../state/runs.js";
import { nameOf } from "../../state/scene.js";
import { CopyButton, scrollable } from "../../widgets/basics.jsx";

const ROW_PIXELS = 26;
/** Python is asked for the page of rows in view, and the one on each side of it. */
const PAGE = 100;

/** @param {number} value */
function tenDigits(value) {
  if (!Number.isFinite(value)) return "";
  return value && Math.abs(value) < 1e-3 ? value.toExponential(9) : value.toPrecision(10);
}

const rowCount = computed(() => (selectedRunner.value.run?.steps ?? -1) + 1);
const current = computed(() => Math.min(step.value, rowCount.value - 1));

async function asText() {
  const { labels, rows } = await wholeTable(selectedRunner.value.ball);
  const lines = rows.map((values, k) => [k, ...Array.from(values, tenDigits)]);
  return [["k", ...labels], ...lines].map((cells) => cells.join("\t")).join("\n");
}

export function Table() {
  const first = useSignal(0);
  const inView = useSignal(1);
  const answer = useOwned(() => {
    const pages = () => ({
      first: PAGE * Math.max(0, Math.floor(first.value / PAGE) - 1),
      count: 3 * PAGE,
    });
    return aboutSelectedBall("rolling.rows", pages, PRIORITY.panel);
  });
  const scroller = useDrawn((/** @type {HTMLDivElement} */ element) => {
    const size = sizeOf(element);
    effect(() => {
      inView.value = clamp(Math.floor(size.value.height / ROW_PIXELS) - 1, 1, PAGE);
    });
  });
  function readScroll() {
    first.value = Math.round((scroller.current?.scrollTop ?? 0) / ROW_PIXELS);
  }
  // The table follows the timeline.
  useLayoutEffect(() => {
    const top = clamp(first.value, current.value - inView.value + 1, current.value);
    scroller.current?.scrollTo({ top: top * ROW_PIXELS });
    readScroll();
  }, [current.value, inView.value, rowCount.value]);

  const { value: reply, args } = answer.value;
  const labels = reply?.labels ?? [];
  const known = reply ? rowsIn(reply) : [];
  const count = Math.min(inView.value, rowCount.value);
  const top = clamp(first.value, 0, rowCount.value - count);
  return (
    <>
      <div class="lead">
        <p class="caption">{nameOf(selectedRunner.value.ball, 0)}</p>
        <CopyButton text={asText}>Copy the table</CopyButton>
      </div>
      <div
        ref={scroller}
        class="iterates"
        {...scrollable("Iterates")}
        style={{ "--row": `${ROW_PIXELS}px` }}
        onScroll={readScroll}
      >
        <div style={{ height: `${(rowCount.value + 2) * ROW_PIXELS}px` }}>
          <table aria-rowcount={rowCount.value + 1}>
            <thead>
              <tr>
                {["step", ...labels].map((text) => (
                  <th scope="col">{text}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {Array.from({ length: count }, (_, i) => top + i).map((k) => (
                <tr
                  aria-rowindex={k + 2}
                  aria-current={k === current.value ? "step" : undefined}
                  onClick={() => getSelection()?.isCollapsed && moveTo(k)}
                >
                  <td>{k}</td>
                  {labels.map((_, column) => (
                    <td>{tenDigits(known[k - (args?.first ?? 0)]?.[column])}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
      <p class="aside">{reply?.note}</p>
    </>
  );
}
