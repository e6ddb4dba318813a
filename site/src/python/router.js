/**
 * Routes each request to one of two Pythons: the sandbox if it would run a visitor's code, and
 * otherwise the page's own worker.
 */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { RUNS_CODE } from "../generated/routes.js";
import { Engine, LONGEST_TURN_SECONDS } from "./engine.js";
import { launchWorker } from "./launch.js";
import { codeOf, halt, objectionTo } from "./trust.js";

/**
 * @import { Failure, Reply } from "./engine.js"
 * @import { Request } from "./scheduler.js"
 */

const DATASET = /"data":"([^"]+)"/;
const SANDBOX_PATIENCE_SECONDS = 4;

const CAUSES = {
  silence: `Your code was stopped after ${SANDBOX_PATIENCE_SECONDS} seconds without an answer. Is there a loop that never ends?`,
  timeout: `Your code was stopped because one step took over ${LONGEST_TURN_SECONDS} seconds.`,
  memory: "Your code was stopped because it wanted more than 512 MB of memory.",
  nonsense: "Your code was stopped because it gave an answer that the page cannot use.",
  error: "The Python that runs your code stopped unexpectedly.",
};

/**
 * The code that a request would run: a function's, a ball's, both or none.
 * @param {Pick<Request, "name" | "args">} request
 */
export function codeIn({ name, args }) {
  if (!RUNS_CODE.has(name) || !/"(code|source)":/.test(args)) return [];
  const { landscape, scene } = JSON.parse(args);
  return codeOf(scene ?? { landscape });
}

export class Router {
  /** @type {typeof import("./sandbox.js") | undefined} */
  #parts;
  #sandboxIsUp = false;
  #main = new Engine(launchWorker);
  #sandbox = new Engine(() => this.#loaded().launchSandbox(), {
    patience: SANDBOX_PATIENCE_SECONDS,
    screen: (request, reply) => this.#loaded().screened(request, reply),
    onFailure: (failure) => this.#recover(failure),
  });

  /** @type {Map<Engine, string>} The table that each was given last. */
  #supplied = new Map();
  /** @type {Set<string>} The code that the sandbox has been sent since it was new. */
  #sent = new Set();

  /** @type {Map<string, string>} The packed points of this visit's large tables, by fingerprint. */
  datasets = new Map();
  health = this.#main.health;
  /** Whether any request is unanswered. */
  busy = computed(() => this.#main.busy.value || this.#sandbox.busy.value);
  /** Whether Python has been idle since it started. Work that is not urgent waits for this. */
  hasBeenIdle = signal(false);
  sandboxIsStarting = computed(
    () => this.#sandbox.busy.value && this.#sandbox.health.value.state !== "ready",
  );

  constructor() {
    effect(() => {
      if (this.health.value.state === "ready" && !this.busy.value) this.hasBeenIdle.value = true;
    });
  }

  start() {
    this.#main.start();
  }

  /**
   * @param {Omit<Request, "id">} details
   * @param {(reply: Reply) => void} listen
   */
  send(details, listen) {
    const [sources, table] = [codeIn(details), DATASET.exec(details.args)?.[1] ?? ""];
    if (sources.length === 0) {
      this.supply(table);
      this.#main.send(details, listen);
      return this.#sandbox.cancel(details.channel);
    }
    const error = untracked(() => objectionTo(...sources));
    if (error) {
      this.cancel(details.channel);
      return listen({ error });
    }
    for (const code of sources) this.#sent.add(code);
    this.supply(table, this.#sandbox);
    this.#sandbox.send(details, listen);
    this.#main.cancel(details.channel);
    this.#wakeSandbox();
  }

  /**
   * Give a Python a table's points, ahead of the requests that name them.
   * @param {string} key
   */
  supply(key, engine = this.#main) {
    const packed = this.datasets.get(key);
    if (!packed || key === this.#supplied.get(engine)) return;
    this.#supplied.set(engine, key);
    engine.brief("data.keep", JSON.stringify({ key, packed }));
  }

  /**
   * Before another scene opens, replace the sandbox, unless it has run only that scene's code.
   * @param {Parameters<typeof codeOf>[0]} scene
   */
  changeScene(scene) {
    const own = codeOf(scene);
    const isForeign = (/** @type {string} */ code) => !own.includes(code);
    if (![...this.#sent].some(isForeign)) return;
    this.#sandbox.stop();
    this.#sandboxIsUp = false;
    this.#supplied.delete(this.#sandbox);
    const error = { message: "Another scene was opened." };
    this.#sandbox.refuse((request) => codeIn(request).some(isForeign), error);
    const remaining = this.#sandbox.unanswered();
    this.#sent = new Set(remaining.flatMap(codeIn));
    for (const { args } of remaining) this.supply(DATASET.exec(args)?.[1] ?? "", this.#sandbox);
    if (remaining.length > 0) this.#wakeSandbox();
  }

  /** @param {string} channel */
  cancel(channel) {
    this.#main.cancel(channel);
    this.#sandbox.cancel(channel);
  }

  #loaded() {
    return /** @type {typeof import("./sandbox.js")} */ (this.#parts);
  }

  async #wakeSandbox() {
    if (this.#sandboxIsUp) return;
    this.#sandboxIsUp = true;
    try {
      this.#parts = await import("./sandbox.js");
    } catch {
      return this.#recover({ message: "A part of the page could not be loaded. Reload it." });
    }
    this.#sandbox.start();
  }

  /**
   * Stop the code that is to blame, or else all that was waiting, and let the rest carry on.
   * @param {Failure} failure
   */
  #recover({ cause = "error", message = CAUSES[cause], culprit }) {
    this.#sandboxIsUp = false;
    batch(() => {
      for (const request of culprit ? [culprit] : this.#sandbox.unanswered()) {
        // A ball's code is blamed before the function, which other requests will try alone.
        const code = codeIn(request).at(-1) ?? "";
        const error = {
          message,
          in_function: request.args.includes(`"source":${JSON.stringify(code)}`),
        };
        this.#sandbox.refuse((other) => codeIn(other).includes(code), error);
        halt(code, error);
      }
    });
    if (this.#sandbox.busy.peek()) this.#wakeSandbox();
  }
}
