/** Promises that an export waits for, and why a ball may be missing from it. */

import { until } from "../lib/reactive.js";
import { editsAreIn, stageIsChanging } from "./queues.js";
import { runners } from "./runs.js";

/** Resolves once the scene is the one that the visitor has opened and edited. */
export async function sceneIsIn() {
  await editsAreIn();
  await until(() => !stageIsChanging.value);
}

/** Resolves once every run is complete, and belongs to the scene on screen. */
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
