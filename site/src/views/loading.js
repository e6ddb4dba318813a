/** Shows Python's start-up: its progress, a failure, and the recording that plays meanwhile. */

import { effect } from "@preact/signals";
import { byId } from "../lib/dom.js";
import { python } from "../python/ask.js";
import { awaitsPython, cursor, goOrPause, playing } from "../state/playback.js";
import { unfinishedEdits } from "../state/queues.js";
import { length, selectedRunner } from "../state/runs.js";
import { sceneIsKnown } from "../state/scene.js";

export function mountLoading() {
  byId("retry").onclick = () => python.start();
  // Repeat an early press of Go, but only after the address is read, since that stops playback.
  if ("pressedEarly" in byId("go").dataset) setTimeout(goOrPause);
  const stopWatching = effect(() => {
    if (!(cursor.value > 0 && length.value > 0)) return;
    performance.mark("thalweg:moved");
    queueMicrotask(() => stopWatching());
  });
  effect(() => {
    const { state, share = 1, message = "" } = python.health.value;
    if (state === "ready") performance.mark("thalweg:ready");
    document.body.dataset.python = state;
    byId("loading").hidden = state !== "loading";
    byId("progress", HTMLProgressElement).value = share;
    byId("load-error").hidden = state !== "failed";
    byId("load-error-text").textContent = message;
  });
  effect(() => {
    const doing = (python.health.value.share ?? 1) < 1 ? "Loading Python" : "Starting Python";
    const isHeld = playing.value && awaitsPython.value;
    byId("loading-text").textContent = isHeld ? `${doing}, then the ball rolls` : doing;
  });
  effect(() => {
    const { recorded, run } = selectedRunner.value;
    byId("recorded").hidden = !(recorded && run && cursor.value > 0);
  });
  effect(() => {
    // An edit may wait for the browser's storage while Python is idle.
    document.body.toggleAttribute("data-busy", python.busy.value || unfinishedEdits.value > 0);
    // An edit made now would be lost when the link's scene arrives. Go is kept.
    for (const part of document.querySelectorAll(".setup, .race, #map")) {
      part.toggleAttribute("inert", !sceneIsKnown.value);
    }
  });
}
