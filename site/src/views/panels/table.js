/** The table of iterates. Only the rows in view exist, so its length costs nothing. */

import { computed, effect, signal } from "@preact/signals";
import { sizeOf } from "../../lib/canvas.js";
import { aside, el, setText } from "../../lib/dom.js";
import { clamp } from "../../lib/numbers.js";
import { stable } from "../../lib/reactive.js";
import { PRIORITY } from "../../python/ask.js";
import { rowsIn, wholeTable } from "../../state/iterates.js";
import { moveTo, step } from "../../state/playback.js";
import { aboutSelectedBall, selectedRunner } from "../../state/runs.js";
import { nameOf } from "../../state/scene.js";
import { copyButton } from "../../widgets/pieces.js";

const ROW_PIXELS = 26;
/** Python is asked for the page of rows in view, and the one on each side of it. */
const PAGE = 100;

/** @param {number} value */
function tenDigits(value) {
  if (!Number.isFinite(value)) return "";
  return value && Math.abs(value) < 1e-3 ? value.toExponential(9) : value.toPrecision(10);
}

const run = computed(() => selectedRunner.value.run);
const rowCount = computed(() => (run.value ? run.value.steps + 1 : 0));

async function asText() {
  const { labels, rows } = await wholeTable(selectedRunner.value.ball);
  const lines = rows.map((values, k) => [k, ...Array.from(values, tenDigits)]);
  return [["k", ...labels], ...lines].map((cells) => cells.join("\t")).join("\n");
}

/**
 * @param {number} k
 * @param {ArrayLike<number>} values
 * @param {boolean} isCurrent
 */
function row(k, values, isCurrent) {
  const cells = [`${k}`, ...Array.from(values, tenDigits)];
  const properties = { ariaRowIndex: `${k + 2}`, ariaCurrent: isCurrent ? "step" : null };
  const tr = el("tr", properties, ...cells.map((text) => el("td", {}, text)));
  tr.onclick = () => getSelection()?.isCollapsed && moveTo(k);
  return tr;
}

/**
 * @param {HTMLElement} host
 * @param {{ value: boolean }} isOpen
 */
export function mount(host, isOpen) {
  const [head, body, caption] = [el("tr"), el("tbody"), el("p", { className: "caption" })];
  const grid = el("table", {}, el("thead", {}, head), body);
  const extent = el("div", {}, grid);
  const scroller = el("div", { className: "iterates", tabIndex: 0, role: "group" }, extent);
  scroller.ariaLabel = "Iterates";
  scroller.style.setProperty("--row", `${ROW_PIXELS}px`);
  const size = sizeOf(scroller);
  const inView = computed(() => clamp(Math.floor(size.value.height / ROW_PIXELS) - 1, 1, PAGE));
  const note = aside();
  host.append(
    el("div", { className: "lead" }, caption, copyButton("Copy the table", asText)),
    scroller,
    note,
  );

  const first = signal(0);
  const readScroll = () => {
    first.value = Math.round(scroller.scrollTop / ROW_PIXELS);
  };
  scroller.onscroll = readScroll;
  const current = computed(() => Math.min(step.value, rowCount.value - 1));
  const answer = aboutSelectedBall(
    "rolling.rows",
    () =>
      isOpen.value && {
        first: PAGE * Math.max(0, Math.floor(first.value / PAGE) - 1),
        count: 3 * PAGE,
      },
    PRIORITY.panel,
  );
  const labels = stable(() => /** @type {string[]} */ (answer.value.value?.labels ?? []));
  const known = computed(() => (answer.value.value ? rowsIn(answer.value.value) : []));
  effect(() => setText(note, answer.value.value?.note ?? ""));
  const valuesAt = (/** @type {number} */ k) =>
    known.value[k - (answer.value.args?.first ?? 0)] ?? labels.value.map(() => Number.NaN);

  effect(() => {
    if (!isOpen.value) return;
    setText(caption, nameOf(selectedRunner.value.ball, 0));
    head.replaceChildren(
      ...["step", ...labels.value].map((text) => el("th", { scope: "col" }, text)),
    );
    grid.ariaRowCount = `${rowCount.value + 1}`;
    extent.style.height = `${(rowCount.value + 2) * ROW_PIXELS}px`;
  });
  effect(() => {
    if (!isOpen.value || rowCount.value === 0 || size.value.height === 0) return;
    const top = clamp(first.peek(), current.value - inView.value + 1, current.value);
    scroller.scrollTop = top * ROW_PIXELS;
    readScroll();
  });
  effect(() => {
    if (!isOpen.value) return;
    const count = Math.min(inView.value, rowCount.value);
    const top = clamp(first.value, 0, rowCount.value - count);
    body.replaceChildren(
      ...Array.from({ length: count }, (_, i) =>
        row(top + i, valuesAt(top + i), top + i === current.value),
      ),
    );
  });
}
