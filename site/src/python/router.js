// The two Pythons behind one face. A request that would run a ball's code goes to the sandbox.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { RUNS_CODE } from "../generated/routes.js";
import { Engine } from "./engine.js";
import { launchWorker } from "./launch.js";
import { halt, objectionTo } from "./trust.js";

/**
 * @import { Death, Reply } from "./engine.js"
 * @import { Request } from "./scheduler.js"
 */

const DATASET = /"data":"([^"]+)"/;
const SANDBOX_PATIENCE_SECONDS = 4;

const CAUSES = {
  silence: `Your code was stopped after ${SANDBOX_PATIENCE_SECONDS} seconds without an answer. Is there a loop that never ends?`,
  memory: "Your code was stopped because it wanted more than 512 MB of memory.",
  nonsense: "Your code was stopped because it gave an answer that the page cannot use.",
  error: "The Python that runs your code stopped unexpectedly.",
};

/**
 * The code that a request would run, if any.
 * @param {Pick<Request, "name" | "args">} request
 * @returns {string | undefined}
 */
export function codeIn({ name, args }) {
  if (!RUNS_CODE.has(name) || !args.includes('"code":')) return undefined;
  return JSON.parse(args).scene?.balls[0].code;
}

export class Router {
  /** @type {typeof import("./sandbox.js") | undefined} */
  #parts;
  #sandboxIsUp = false;
  #main = new Engine(launchWorker);
  #sandbox = new Engine(() => this.#loaded().launchSandbox(), {
    patience: SANDBOX_PATIENCE_SECONDS,
    screen: (request, reply) => this.#loaded().screened(request, reply),
    onDeath: (death) => this.#recover(death),
  });

  #supplied = "";

  /** @type {Map<string, string>} The packed points of this visit's large tables, by fingerprint. */
  datasets = new Map();
  health = this.#main.health;
  /** Whether any request is unanswered. */
  busy = computed(() => this.#main.busy.value || this.#sandbox.busy.value);
  /** Whether Python has answered all that a visit asks first. Work that can wait, waits for this. */
  hasRested = signal(false);
  sandboxIsStarting = computed(
    () => this.#sandbox.busy.value && this.#sandbox.health.value.state !== "ready",
  );

  constructor() {
    effect(() => {
      if (this.health.value.state === "ready" && !this.busy.value) this.hasRested.value = true;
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
    this.supply(DATASET.exec(details.args)?.[1] ?? "");
    const code = codeIn(details);
    if (code === undefined) {
      this.#main.send(details, listen);
      return this.#sandbox.cancel(details.channel);
    }
    const error = untracked(() => objectionTo(code));
    if (error) {
      this.cancel(details.channel);
      return listen({ error });
    }
    this.#sandbox.send(details, listen);
    this.#main.cancel(details.channel);
    this.#wakeSandbox();
  }

  /**
   * Give both Pythons a table's points, ahead of the requests that name them.
   * @param {string} key
   */
  supply(key) {
    const packed = this.datasets.get(key);
    if (!packed || key === this.#supplied) return;
    this.#supplied = key;
    const args = JSON.stringify({ key, packed });
    for (const engine of [this.#main, this.#sandbox]) engine.brief("data.keep", args);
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
   * @param {Death} death
   */
  #recover({ cause = "error", message = CAUSES[cause], culprit }) {
    this.#sandboxIsUp = false;
    const blamed = new Set((culprit ? [culprit] : this.#sandbox.unanswered()).map(codeIn));
    const error = { message };
    batch(() => {
      this.#sandbox.refuse((request) => blamed.has(codeIn(request)), error);
      for (const code of blamed) halt(code ?? "", error);
    });
    if (this.#sandbox.busy.peek()) this.#wakeSandbox();
  }
}
