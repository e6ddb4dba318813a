/** What an export of the runs must wait for, and what it must own up to. */

import { effect } from "@preact/signals";
import { editsAreIn, stageIsChanging } from "./queues.js";
import { runners } from "./runs.js";

/**
 * Resolves once something is so.
 * @param {() => unknown} condition
 */
export async function until(condition) {
  let stop = () => {};
  await new Promise((resolve) => {
    stop = effect(() => void (condition() && resolve(null)));
  });
  stop();
}

/** Resolves once the scene is the one that the visitor has opened and edited. */
export async function sceneIsIn() {
  await editsAreIn();
  await until(() => !stageIsChanging.value);
}

/** Resolves once every run is whole, and is that of the scene on screen. */
export async function runsAreIn() {
  await sceneIsIn();
  await until(() => runners.value.every(({ run, current }) => current && (!run || run.ending)));
}

/**
 * Why a ball has no path, or "".
 * @param {import("./runs.js").Runner} runner
 */
export function whyNoPath({ error, waits, codeFailed }) {
  if (waits) return "its code has not been run";
  return codeFailed ? "its code failed" : error.replace(/\.$/, "");
}
