/** The visitor's own function. */

import { computed, effect } from "@preact/signals";
import { aside, button, el, linkButton, setText } from "../lib/dom.js";
import { ask, PRIORITY, query } from "../python/ask.js";
import { enterLandscape, reshape } from "../state/landscape.js";
import { watchForDeparture } from "../state/queues.js";
import { landscapeInfo } from "../state/scene.js";
import { labelled, switchField } from "../widgets/fields.js";
import { typeset, typesetByTerms } from "../widgets/mathml.js";
import { earlierAnswer, readingButtons } from "../widgets/readings.js";
import { constraintsField, tryConstraintsAgain } from "./constraints.js";
import { nameFields, withConstants } from "./formula-names.js";
import { windowFields } from "./formula-window.js";
import { typedBox } from "./typed-box.js";

/**
 * @import { MathTree } from "../widgets/mathml.js"
 * @typedef {{ text?: string, names?: string[] | null, maximize?: boolean, constants?: Record<string, number> | null }} Changes
 */

const spec = computed(() =>
  landscapeInfo.value.box === "formula" ? landscapeInfo.value.spec : null,
);
const { box, problem, refused, send, handOver } = typedBox(
  "text",
  computed(() => spec.value?.text ?? ""),
  (text) => revise({ text, names: text === spec.value?.text ? spec.value.names : null }),
  (refusal) => [
    ...offerConstants(refusal),
    ...readingButtons(refusal.error, (answer) => revise({ text: refusal.text, ...answer })),
  ],
);

/** @type {Changes | undefined} */
let latestText;

/**
 * A refusal leaves the last good landscape.
 * @param {Changes} changes
 * @param {() => Changes} [later] More, which build on the changes that wait before these.
 * @returns {Promise<void>}
 */
async function revise(changes, later = () => ({})) {
  /** @param {import("../types.js").LandscapeInfo} next */
  const enter = (next) => handOver(changes.text, () => enterLandscape(next));
  if ("text" in changes) latestText = changes;
  const [before, hasLeft] = [latestText, watchForDeparture()];
  let error = await reshape(() => ({ ...changes, ...later() }), enter);
  if (error && (spec.value?.constants || spec.value?.center || spec.value?.subject_to)) {
    // The constants, the center or the constraints may be those of other names.
    const { names } = landscapeInfo.value;
    const landscape = { ...spec.value, ...changes, ...later() };
    const fitting = await ask("formula.carried_over", { landscape, names });
    if (latestText !== before || hasLeft() || !spec.value) return;
    error = fitting.error ?? (await reshape(() => ({ ...changes, ...fitting.final }), enter));
  }
  const { text, names } = landscapeInfo.value.spec;
  const answer = error && changes.text && earlierAnswer(error, changes.text, text, names);
  if (answer && latestText === before) return revise({ ...changes, ...answer }, later);
  // A refusal of the text in the box stands until that text is accepted.
  if (error || "text" in changes || refused.value?.text === spec.value?.text)
    refused.value = error ? { text: changes.text ?? spec.value?.text ?? "", error } : null;
  if (!error && "text" in changes) tryConstraintsAgain();
}

/** @param {import("./typed-box.js").Refused} refusal */
function offerConstants({ text, error: { undeclared } }) {
  if (!undeclared) return [];
  const offer = `Make ${undeclared.join(", ")} ${undeclared.length > 1 ? "constants" : "a constant"}`;
  const changes = { names: null, ...latestText, text };
  const accept = () => revise(changes, () => ({ constants: withConstants(undeclared) }));
  return [linkButton(offer, accept)];
}

/** @param {HTMLElement} host */
export function mount(host) {
  const echo = el("div", {
    className: "echo",
    tabIndex: 0,
    role: "group",
    ariaLabel: "As understood",
  });
  const [summary, checks] = [el("p", { className: "aside", role: "status" }), aside()];
  const maximize = switchField(
    "Maximize instead",
    () => spec.value?.maximize,
    (on) => revise({ maximize: on }),
  );
  const window = el("details", {}, el("summary", {}, "Window and checks"), windowFields(), checks);

  const details = query("formula.details", () => spec.value && { landscape: spec.value }, {
    priority: PRIORITY.panel,
    // The echo stays put while a constant is dragged.
    subject: ({ landscape }) => ({
      ...landscape,
      constants: Object.keys(landscape.constants ?? {}),
    }),
  });
  const names = nameFields(
    () => details.value.value?.defaults ?? {},
    (constants) => revise({}, () => ({ constants: constants() })),
  );
  host.append(
    labelled("Function", box, "formula", button("Plot", send), problem),
    constraintsField(),
    echo,
    ...names,
    summary,
    el("div", { className: "options" }, maximize, window),
  );

  effect(() => {
    /** @type {{ echo: MathTree, constraints: MathTree[], summary: string, checks: import("../views/panels/checks.jsx").CheckResult[] } | null} */
    const found = details.value.value;
    const limits = (found?.constraints ?? []).map((tree) => typeset(["math", tree]));
    echo.replaceChildren(
      ...(found ? typesetByTerms(found.echo) : []),
      limits.length > 0 ? el("p", {}, "subject to", ...limits) : "",
    );
    setText(summary, found?.summary ?? "");
    const results = found?.checks ?? [];
    const verdicts = results.map(
      ({ passed, claim, measured }) =>
        `${passed ? "✓" : "✗ FAILED:"} ${claim} (error ${measured}).`,
    );
    setText(checks, verdicts.join(" "));
    const failed = results.some(({ passed }) => !passed);
    checks.className = failed ? "problem" : "aside";
    window.open ||= failed;
  });
}
