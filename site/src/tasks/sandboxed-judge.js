/** Runs one hand-in's code in a sandbox of its own, which is then discarded. */

import { effect } from "@preact/signals";
import { python } from "../python/ask.js";
import { Engine } from "../python/engine.js";
import { launchSandbox, screened } from "../python/sandbox.js";

const SILENT_SECONDS = 4;
const CAUSES = {
  silence: `Its code was stopped after ${SILENT_SECONDS} seconds without an answer.`,
  timeout: "Its code took too long over one step.",
  memory: "Its code wanted too much memory.",
  nonsense: "Its code gave no result.",
  error: "Its code ended the sandbox.",
};

/**
 * @param {{ scene: import("../types.js").Scene, given: object, task: object }} attempt
 * @param {number} mostSeconds Counted from when Python has started.
 * @returns {Promise<object>} A score and a text, or an error. Throws if no sandbox can be had.
 */
export async function judgeInSandbox(attempt, mostSeconds) {
  /** @type {import("../python/engine.js").Line | undefined} */
  let line;
  let [timer, stop] = [0, () => {}];
  const report = new Promise((resolve, reject) => {
    const launch = () => {
      line = launchSandbox();
      return line;
    };
    const engine = new Engine(launch, {
      patience: SILENT_SECONDS,
      screen: screened,
      onFailure: ({ cause = "error", message }) =>
        message ? reject(new Error(message)) : resolve({ error: CAUSES[cause] }),
    });
    const key = attempt.scene.landscape.data;
    const packed = python.datasets.get(key);
    if (packed) engine.brief("data.keep", JSON.stringify({ key, packed }));
    const request = { channel: "mark", name: "attempts.judge", priority: 1 };
    engine.send({ ...request, args: JSON.stringify(attempt) }, ({ final, error }) =>
      resolve(final ?? { error: error?.message }),
    );
    engine.start();
    const error = `Its code was stopped after ${mostSeconds} seconds.`;
    const unwatch = effect(() => {
      if (engine.health.value.state !== "ready") return;
      timer ||= setTimeout(resolve, 1000 * mostSeconds, { error });
    });
    stop = () => {
      unwatch();
      engine.refuse(() => true, { message: error });
    };
  });
  try {
    return await report;
  } finally {
    clearTimeout(timer);
    stop();
    line?.terminate();
  }
}
