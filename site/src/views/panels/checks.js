/** The self-checks: their list, their badge, and the alarm if one fails. */

import { computed, effect, signal } from "@preact/signals";
import { reducedMotion } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { byId, el, setText } from "../../lib/dom.js";
import { PRIORITY, python, query } from "../../python/ask.js";
import { recording } from "../../python/recording.js";

/**
 * @typedef {object} CheckResult
 * @property {string} name
 * @property {string} claim
 * @property {boolean} passed
 * @property {string} error How far the measured value is from the expected one.
 * @property {string} measured
 * @property {string} expected
 * @property {string} tolerance
 * @property {string} detail
 */

/** The checks take less time than the eye needs, so their ticks are spaced out. */
const TICK_MS = 140;
const MARKS = { waiting: "○", running: "…", passed: "✓", failed: "✗" };

const answer = query("checks.run", () => ({ recording }), { priority: PRIORITY.checks });
const results = computed(() => /** @type {CheckResult[]} */ (answer.value.value?.results ?? []));
const running = computed(() => python.health.value.state === "ready");

/** How many of the results have had their tick. */
const ticked = signal(0);

/**
 * @param {(typeof catalog.checks)[number]} check
 * @param {number} index
 */
function item({ name, claim, link }, index) {
  const mark = el("span", { className: "mark", role: "img" });
  const [error, method] = [el("span", { className: "error" }), el("p")];
  const watch = link ? el("a", { href: `${link}&play` }, "Play it on the stage") : "";
  const unbroken = claim.replace(/ ([−+]) /g, "\u00a0$1\u00a0");
  const details = el(
    "details",
    { name: "check" },
    el("summary", {}, mark, el("span", {}, unbroken), error),
    el("div", { className: "method" }, method, watch),
  );
  const row = el("li", {}, details);
  const found = computed(() => {
    const result = results.value.find((result) => result.name === name);
    return result?.passed && index >= ticked.value && !reducedMotion.value ? undefined : result;
  });
  effect(() => {
    const result = found.value;
    const pending = running.value ? "running" : "waiting";
    const refusal = answer.value.error?.message;
    const state = result?.passed ? "passed" : result || refusal ? "failed" : pending;
    row.className = mark.ariaLabel = state;
    setText(mark, MARKS[state]);
    if (!result) return setText(method, refusal ?? "It runs as soon as Python is ready.");
    const { detail, measured, expected, tolerance } = result;
    setText(error, result.passed ? result.error : "FAILED");
    const sentence = detail[0].toUpperCase() + detail.slice(1);
    setText(
      method,
      `${sentence}. Measured ${measured}, expected ${expected}; tolerance ${tolerance}.`,
    );
    if (!result.passed) row.parentNode?.prepend(row);
  });
  return row;
}

/** @param {HTMLElement} host */
export function mount(host) {
  const headings = ["Tested in your browser, on every visit", "error"];
  const isBehind = computed(() => ticked.value < results.value.length);
  effect(() => {
    if (!isBehind.value) return;
    const timer = setInterval(() => {
      ticked.value += 1;
    }, TICK_MS);
    return () => clearInterval(timer);
  });
  host.append(
    el("p", { className: "checks-head caption" }, ...headings.map((text) => el("span", {}, text))),
    el("ul", { className: "checks" }, ...catalog.checks.map(item)),
  );
}

/** @param {() => void} showChecks */
export function mountBadge(showChecks) {
  const [badge, alarm] = [byId("checks-badge"), byId("checks-alarm")];
  badge.onclick = showChecks;
  effect(() => {
    const total = catalog.checks.length;
    const passed = results.value.filter((result) => result.passed).length;
    const { done } = answer.value;
    const failed = (done ? total : results.value.length) - passed;
    const under = running.value ? "Checks running" : "Checks waiting";
    setText(badge, done || failed ? `${passed} of ${total} checks passed` : under);
    badge.dataset.state = failed ? "failed" : done ? "passed" : "";
    alarm.hidden = !failed;
    const warning = `${failed} of ${total} self-checks failed in this browser. Do not trust its results.`;
    setText(alarm, failed ? warning : "");
  });
}
