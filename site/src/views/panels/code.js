/** The selected ball's code: a built-in method's to read, or the visitor's own to edit. */

import { computed, effect } from "@preact/signals";
import { catalog } from "../../lib/catalog.js";
import { button, el, linkButton } from "../../lib/dom.js";
import { whenFirst } from "../../lib/lazy.js";
import { rebuild } from "../../lib/reactive.js";
import { PRIORITY, query } from "../../python/ask.js";
import { trust } from "../../python/trust.js";
import { draftKey, drafts, keepDraft } from "../../state/drafts.js";
import { cursor } from "../../state/playback.js";
import { addOwnBall, hasRoom } from "../../state/race.js";
import { frozenAt, landscapeInfo, scene, sceneIsKnown, selectedBall } from "../../state/scene.js";
import { highlighted } from "./highlight.js";

const isOwn = computed(() => selectedBall.value.code !== undefined);

/**
 * @param {{ value: boolean }} isOpen
 * @param {() => void} onCopy
 */
function builtIn(isOpen, onCopy) {
  const rule = el("div", { className: "rule" });
  rebuild(
    () => catalog.methods[selectedBall.value.method]?.mathml ?? [],
    // This markup comes from the build, never from a visitor.
    (lines) => rule.replaceChildren(...lines.map((innerHTML) => el("div", { innerHTML }))),
  );
  const answer = query(
    "code.source",
    () => (isOpen.value && !isOwn.value ? { method: selectedBall.value.method } : null),
    { priority: PRIORITY.panel, subject: (args) => args },
  );
  const listing = el("pre", { className: "listing", tabIndex: 0, role: "group" });
  listing.ariaLabel = "Source";
  effect(() => listing.replaceChildren(...highlighted(answer.value.value?.source ?? "")));

  const copy = button("Edit a copy", () => {
    const template = answer.value.value?.template ?? "";
    trust(template);
    addOwnBall(template, frozenAt(selectedBall.value, cursor.value));
    onCopy();
  });
  const caption = el("p", { className: "caption" });
  effect(() => {
    copy.disabled = !answer.value.value || !hasRoom.value;
    caption.textContent = hasRoom.value
      ? "The rule, and the Python that runs it"
      : "The race is full. Remove a ball to edit a copy.";
  });
  return el(
    "div",
    { className: "code" },
    el("div", { className: "code-bar lead" }, caption, copy),
    rule,
    listing,
  );
}

/** @param {{ value: boolean }} isOpen */
function passes(isOpen) {
  const isThere = computed(() => landscapeInfo.value.box === "network");
  const answer = query("network.source", () => (isOpen.value && isThere.value ? {} : null), {
    priority: PRIORITY.panel,
  });
  const title = "The network’s forward and backward passes";
  const listing = el("pre", { className: "listing", tabIndex: 0, role: "group", ariaLabel: title });
  const host = el("div", { className: "code" }, el("p", { className: "caption" }, title), listing);
  const goThere = () => {
    listing.focus({ preventScroll: true });
    host.scrollIntoView({ block: "nearest" });
  };
  const link = linkButton("Backpropagation is below", goThere);
  const pointer = el("div", { className: "actions" }, link);
  effect(() => {
    host.hidden = pointer.hidden = !isThere.value;
    listing.replaceChildren(...highlighted(answer.value.value?.source ?? ""));
  });
  return { host, pointer };
}

/** Drafts whose ball has gone, as when a link was opened. */
function strayDrafts() {
  const list = el("div", { className: "strays" });
  /** @param {[string, string]} draft */
  const row = ([key, text]) => {
    const title = /title = "(.{1,40})"|class (\w{1,40})\(Optimizer/.exec(text);
    const loop = /^def (\w{1,40})/m.exec(text);
    const restore = () => {
      addOwnBall(text);
      keepDraft(key, null);
    };
    return el(
      "div",
      { className: "actions" },
      el(
        "span",
        { className: "aside" },
        `Your earlier draft of ${title?.[1] ?? title?.[2] ?? loop?.[1] ?? "a method"}`,
      ),
      linkButton("Restore", restore, { disabled: !hasRoom.value }),
      linkButton("Discard", () => keepDraft(key, null)),
    );
  };
  effect(() => {
    const present = scene.value.balls.map(draftKey);
    const strays = [...drafts.value].filter(([key]) => !present.includes(key));
    list.hidden = strays.length === 0 || !sceneIsKnown.value;
    list.replaceChildren(...strays.map(row));
  });
  return list;
}

/**
 * @param {HTMLElement} host
 * @param {{ value: boolean }} isOpen
 */
export function mount(host, isOpen) {
  const writing = el("div", { className: "code", tabIndex: -1 });
  // The button is hidden by its own click, and the focus must not be lost with it.
  const reading = builtIn(isOpen, () => {
    writing.focus({ preventScroll: true });
    writing.dispatchEvent(new Event("copied"));
  });
  const network = passes(isOpen);
  reading.firstElementChild?.after(network.pointer);
  host.append(reading, writing, network.host, strayDrafts());
  effect(() => {
    reading.hidden = isOwn.value;
    writing.hidden = !isOwn.value;
  });
  whenFirst(
    () => isOwn.value,
    writing,
    async () => (await import("./workbench.js")).mount(writing, isOpen),
  );
}
