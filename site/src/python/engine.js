import { batch, signal } from "@preact/signals";

/**
 * @import { Request } from "./scheduler.js"
 * @typedef {{ message: string } & Record<string, any>} Refusal
 * @typedef {{ draft?: any, final?: any, error?: Refusal, recorded?: boolean }} Reply
 * @typedef {{ state: "loading" | "ready" | "failed", share?: number, message?: string }} Health
 *
 * @typedef {object} Line A worker, or the sandbox's stand-in for one.
 * @property {((event: MessageEvent) => void) | null} onmessage
 * @property {((event: ErrorEvent) => void) | null} onerror
 * @property {(message: object) => void} postMessage
 * @property {() => void} terminate
 *
 * @typedef {object} Failure
 * @property {"silence" | "timeout" | "memory" | "nonsense" | "error"} [cause]
 * @property {string} [message] The worker's own error message.
 * @property {Request} [culprit] The request that it was working on.
 *
 * @typedef {object} Options
 * @property {number} [patience] The seconds of silence that a request may cause.
 * @property {(request: Request, reply: unknown) => Reply} [screen] Validates a reply, and throws if it is invalid.
 * @property {(failure: Failure) => void} [onFailure]
 */

const PATIENCE_SECONDS = 30;
/** How long one slice of a request may last, even if a visitor's function keeps sending heartbeats. */
export const LONGEST_TURN_SECONDS = 120;
const LONGEST_HOLD_MS = 120;
const DIED = "Python could not start, or stopped unexpectedly. Your scene is safe.";
const ARRAY_TYPES = {
  float64: Float64Array,
  float32: Float32Array,
  uint16: Uint16Array,
  uint8: Uint8Array,
};

/**
 * @param {string} text
 * @param {ArrayBuffer[]} buffers
 * @returns {Reply}
 */
export function decode(text, buffers) {
  return JSON.parse(text, (_key, value) => {
    if (typeof value?.$array !== "number") return value;
    return new ARRAY_TYPES[/** @type {keyof typeof ARRAY_TYPES} */ (value.type)](
      buffers[value.$array],
    );
  });
}

/** The page's side of a Python worker. It keeps what is unanswered, so a restart loses nothing. */
export class Engine {
  health = signal(/** @type {Health} */ ({ state: "loading", share: 0 }));
  /** Whether any request is unanswered. */
  busy = signal(false);
  /** @type {Map<number, { request: Request, listen: (reply: Reply) => void }>} */
  #open = new Map();
  /** @type {Map<string, Request>} */
  #briefings = new Map();
  #requestsMade = 0;
  #launch;
  #options;
  /** @type {Line | undefined} */
  #worker;
  /** @type {Request | undefined} */
  #running;
  /** True while the worker unpacks a pack or reads a briefing, which no request is blamed for. */
  #isHousekeeping = true;
  /** Whether the worker may still be stuck in a request that was cancelled. */
  #mayBeStuck = false;
  #silentSeconds = 0;
  /** Seconds since the last message that was not just a heartbeat. */
  #sliceSeconds = 0;
  #timer = 0;
  /** @type {{ request: Request, reply: Reply }[]} */
  #held = [];
  #holdTimer = 0;

  /**
   * @param {() => Line} launch
   * @param {Options} [options]
   */
  constructor(launch, options = {}) {
    this.#launch = launch;
    this.#options = options;
  }

  start() {
    this.#end();
    this.health.value = { state: "loading", share: 0 };
    this.#worker = this.#launch();
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#die({ cause: "error" });
    };
    this.#updateWatchdog();
    for (const request of this.#briefings.values())
      this.#worker.postMessage({ type: "request", request });
    for (const { request } of this.#open.values())
      this.#worker.postMessage({ type: "request", request });
  }

  /** End the worker, and forget its briefings. Open requests wait for the next start. */
  stop() {
    this.#end();
    this.#briefings.clear();
    this.health.value = { state: "loading", share: 0 };
    this.#updateWatchdog();
  }

  #end() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#running = undefined;
    this.#isHousekeeping = true;
    this.#mayBeStuck = false;
  }

  /**
   * Send a request. It supersedes earlier ones on its channel, whose replies may still be under way.
   * @param {Omit<Request, "id">} details
   * @param {(reply: Reply) => void} listen
   */
  send(details, listen) {
    this.#requestsMade += 1;
    const request = { ...details, id: this.#requestsMade };
    this.#open.set(request.id, { request, listen });
    this.#updateWatchdog();
    this.#worker?.postMessage({ type: "request", request });
  }

  /**
   * Send a briefing: a request that later ones rely on, and that is repeated after every restart.
   * @param {string} name
   * @param {string} args
   */
  brief(name, args) {
    // A channel of its own, as a request that waits may rely on the briefing before this one.
    this.#requestsMade += 1;
    const channel = `${name} ${this.#requestsMade}`;
    const request = { id: 0, channel, name, args, priority: Number.MAX_SAFE_INTEGER };
    this.#briefings.set(name, request);
    this.#worker?.postMessage({ type: "request", request });
  }

  /** @param {string} channel */
  cancel(channel) {
    if (!this.#forget(channel, Infinity)) return;
    this.#worker?.postMessage({ type: "cancel", channel });
    this.#mayBeStuck = true;
    this.#updateWatchdog();
  }

  unanswered() {
    return [...this.#open.values()].map(({ request }) => request);
  }

  /**
   * Answer some open requests with an error.
   * @param {(request: Request) => boolean} isMeant
   * @param {Refusal} error
   */
  refuse(isMeant, error) {
    for (const { request, listen } of [...this.#open.values()]) {
      if (!isMeant(request)) continue;
      this.#open.delete(request.id);
      listen({ error });
    }
    this.#updateWatchdog();
  }

  /** Run the watchdog only while a reply is due, so that an idle page has no timer. */
  #updateWatchdog() {
    const owed = this.#open.size > 0 || this.#mayBeStuck;
    if (owed && this.health.peek().state === "ready") {
      this.#timer ||= setInterval(() => this.#checkAlive(), 1000);
    } else {
      clearInterval(this.#timer);
      this.#timer = 0;
      this.#silentSeconds = this.#sliceSeconds = 0;
    }
    this.busy.value = this.#open.size > 0;
  }

  /** Counts ticks and not the clock, which also runs while a device sleeps. */
  #checkAlive() {
    const patience = (!this.#isHousekeeping && this.#options.patience) || PATIENCE_SECONDS;
    this.#silentSeconds += 1;
    this.#sliceSeconds += 1;
    const culprit = this.#running;
    const isWanted =
      culprit === this.unanswered().findLast(({ channel }) => channel === culprit?.channel);
    if (this.#silentSeconds > patience) this.#die({ cause: "silence", culprit });
    else if (this.#sliceSeconds > LONGEST_TURN_SECONDS) this.#die({ cause: "timeout", culprit });
    // Python cannot be interrupted, and the visitor has gone on to something else.
    else if (this.#sliceSeconds > 2 * patience && !isWanted) this.start();
    else this.#worker?.postMessage({ type: "ping" });
  }

  /**
   * @param {string} channel
   * @param {number} before
   */
  #forget(channel, before) {
    const outdated = [...this.#open.values()].filter(
      ({ request }) => request.channel === channel && request.id < before,
    );
    for (const { request } of outdated) this.#open.delete(request.id);
    return outdated.length > 0;
  }

  /** @param {any} message */
  #receive(message) {
    this.#silentSeconds = 0;
    if (message.type !== "beat") this.#sliceSeconds = 0;
    if (message.type === "progress") this.health.value = { state: "loading", share: message.share };
    if (message.type === "ready") this.health.value = { state: "ready" };
    if (message.type === "pong") this.#mayBeStuck = false;
    if (message.type === "turn") {
      this.#running = this.#open.get(message.id)?.request;
      this.#isHousekeeping = message.id === 0;
    }
    if (message.type === "failed") this.#die({ message: message.message });
    if (message.type === "died") this.#die({ cause: message.cause, culprit: this.#running });
    if (message.type === "reply") this.#take(message);
    this.#updateWatchdog();
  }

  /** @param {{ id: number, text: string, buffers: ArrayBuffer[] }} message */
  #take(message) {
    const entry = this.#open.get(message.id);
    if (!entry) return;
    let reply;
    try {
      reply = decode(message.text, message.buffers);
      reply = this.#options.screen?.(entry.request, reply) ?? reply;
    } catch {
      return this.#die({ cause: "nonsense", culprit: entry.request });
    }
    if (!(reply.final || reply.error || reply.draft)) return;
    this.#held.push({ request: entry.request, reply });
    // The balls of a race are answered one by one. Drawing all for each would take a core from Python.
    const moreIsComing = this.unanswered().some(
      ({ name, channel }) =>
        this.#held.some(({ request }) => request.name === name) &&
        this.#held.every(({ request }) => request.channel !== channel),
    );
    // Pressing a button submits the box that had the focus, and the reply could move the button.
    const isPressing = document.querySelector("button:active") !== null;
    if (reply.draft || !(moreIsComing || isPressing)) this.#deliver();
    else this.#holdTimer ||= setTimeout(() => this.#deliver(), LONGEST_HOLD_MS);
  }

  #deliver() {
    clearTimeout(this.#holdTimer);
    this.#holdTimer = 0;
    batch(() => {
      for (const { request, reply } of this.#held.splice(0)) {
        const entry = this.#open.get(request.id);
        this.#forget(request.channel, request.id + Number(!reply.draft));
        entry?.listen(reply);
      }
    });
    this.#updateWatchdog();
  }

  /** @param {Failure} failure */
  #die(failure) {
    this.#deliver();
    this.#end();
    this.health.value = { state: "failed", message: failure.message ?? DIED };
    this.#updateWatchdog();
    this.#options.onFailure?.(failure);
  }
}
