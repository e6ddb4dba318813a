/** The lab in another page's frame: which parts it shows, and its "Back to the scene" button. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { byId } from "../lib/dom.js";
import { matches } from "../lib/reactive.js";
import { codeOf } from "../python/trust.js";
import { fragment, openFragment } from "../state/address.js";
import { notice } from "../state/notice.js";
import { scene, sceneIsKnown } from "../state/scene.js";
import { writeViews } from "../state/view-parameters.js";
import { embedded, namedPanels, showPanel } from "../state/views.js";

const BESIDE_STAGE = ["sliders", "landscape", "panels", "tabs"];
const NO_TABS =
  "This page allows no new tab. Close this, then right-click or hold the link to copy it.";

const hasCode = computed(() => codeOf(scene.value).length > 0);

/** The parts that the link names, and "tabs" if there is a panel to show. */
const parts = computed(() => {
  const named = embedded.value;
  // Code waits for Run, so it is shown with that button whatever else is left out.
  const hasTabs =
    hasCode.value ||
    (named?.includes("panels") && /[#&]panels=(?!charts(&|$))/.test(location.hash));
  return named && hasTabs ? [...named, "tabs"] : named;
});

export function mountEmbed() {
  effect(() => {
    const { body } = document;
    if (parts.value) body.dataset.embed = parts.value.join(" ");
    else delete body.dataset.embed;
    const isAlone = parts.value?.every((part) => !BESIDE_STAGE.includes(part));
    body.toggleAttribute("data-alone", Boolean(isAlone));
  });
  effect(() => {
    if (!embedded.value || !hasCode.value || !sceneIsKnown.value) return;
    if (!embedded.value.includes("panels") || namedPanels.peek().length === 0)
      untracked(() => showPanel("source" in scene.value.landscape ? "function" : "code"));
  });
  const fullLab = byId("full-lab", HTMLAnchorElement);
  effect(() => {
    fullLab.href = `${location.pathname}#${fragment.value ?? ""}`;
  });
  fullLab.onclick = (event) => {
    if (origin !== "null") return;
    // A sandboxed frame may forbid new tabs. A link would then do nothing, and say nothing.
    event.preventDefault();
    if (!open(fullLab.href)) notice.value = NO_TABS;
  };

  const shown = computed(() => ({
    scene: scene.value,
    // An open panel or a selected ball is easy to change back, so it does not count.
    views: writeViews().match(/\b(zoom|layer)=[^&]*/g) ?? [],
  }));
  const original = signal(/** @type {unknown} */ (null));
  effect(() => {
    original.value = embedded.value && sceneIsKnown.value ? shown.peek() : null;
  });
  const back = byId("embed-back");
  effect(() => {
    back.hidden = !original.value || matches(shown.value, original.value);
  });
  // An embed never rewrites its address.
  back.onclick = () => openFragment(new URLSearchParams(location.hash.slice(1)), location.hash);
}
