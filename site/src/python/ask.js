/**
 * Sending requests to Python: `ask` and `answerTo` send one, and `query` sends it again whenever
 * its arguments change. A newer request replaces an older one on the same channel.
 */

import { computed, effect, signal } from "@preact/signals";
import { useOwned } from "../lib/hooks.js";
import { standIn } from "./recording.js";
import { codeIn, Router } from "./router.js";
import { objectionTo } from "./trust.js";

/**
 * @import { ArgsOf, ReplyTo, RequestName } from "../types.js"
 * @import { Refusal, Reply } from "./engine.js"
 */

export const python = new Router();

/** What the visitor is waiting for comes first. */
export const PRIORITY = {
  edit: 6,
  ball: 5,
  picture: 4,
  panel: 3,
  longRun: 2,
  checks: 1,
  survey: 0,
};

let channelsMade = 0;

function newChannel() {
  channelsMade += 1;
  return String(channelsMade);
}

/** @type {Map<string, (reply: {}) => void>} How to end the request that waits on a channel. */
const waiting = new Map();

/**
 * Send one request. The reply is empty if the request is withdrawn, or a newer one takes its channel.
 * @template {RequestName} N
 * @param {N} name
 * @param {ArgsOf<N>} args
 * @param {{ channel?: string, priority?: number, onDraft?: (draft: ReplyTo<N>) => void }} [options]
 * @returns {Promise<{ final?: ReplyTo<N>, error?: Refusal }>}
 */
export function ask(
  name,
  args,
  { channel = newChannel(), priority = PRIORITY.edit, onDraft } = {},
) {
  waiting.get(channel)?.({});
  return new Promise((resolve) => {
    waiting.set(channel, resolve);
    python.send({ channel, name, args: JSON.stringify(args), priority }, (reply) => {
      if (waiting.get(channel) !== resolve) return;
      if (reply.draft) return onDraft?.(reply.draft);
      waiting.delete(channel);
      resolve(reply);
    });
  });
}

/** @param {string} channel Of a request that was asked once. */
export function withdraw(channel) {
  python.cancel(channel);
  waiting.get(channel)?.({});
  waiting.delete(channel);
}

/**
 * Send one request, and return its result or throw its error.
 * @template {RequestName} N
 * @param {N} name
 * @param {ArgsOf<N>} args
 */
export async function answerTo(name, args) {
  const { final, error } = await ask(name, args);
  if (error) throw new Error(error.message);
  return /** @type {ReplyTo<N>} */ (final);
}

/**
 * @template T, A
 * @typedef {object} Answer
 * @property {T | null} value
 * @property {A | null} args What `value` is the answer to.
 * @property {Refusal | null} error
 * @property {boolean} current Whether that is the request as it stands now.
 * @property {boolean} recorded Whether the value was recorded by the build, and Python has yet to give its own.
 * @property {boolean} done Whether the value is current and no draft.
 */

/**
 * Return a signal of Python's answer, asking again whenever a signal that `argsNow` reads changes.
 * The old answer stays until the new one arrives, as long as `subject` of the arguments is unchanged.
 * @template {RequestName} N
 * @template {ArgsOf<N>} A
 * @param {N} name
 * @param {() => (A & { [K in Exclude<keyof A, keyof ArgsOf<N>>]?: never }) | null} argsNow The request's arguments, or null to ask nothing.
 * @param {{ priority: number, afterDraft?: number, subject?: (args: A) => unknown }} options
 */
export function query(name, argsNow, { priority, afterDraft, subject = () => null }) {
  const channel = newChannel();
  const asked = computed(() => {
    const args = argsNow();
    return args && JSON.stringify(args);
  });
  const topic = computed(() => asked.value && JSON.stringify([subject(JSON.parse(asked.value))]));
  /** @typedef {{ objection: Refusal | null, asked: string, topic: unknown, args: A, draft?: ReplyTo<N>, final?: ReplyTo<N>, error?: Refusal, recorded?: boolean }} Received */
  const received = signal(/** @type {Received | null} */ (null));

  /** The same request is asked anew when its code is allowed to run, or stopped. */
  const objection = computed(() => objectionTo(...codeIn({ name, args: asked.value ?? "" })));

  effect(() => {
    if (!asked.value) return python.cancel(channel);
    const about = {
      objection: objection.value,
      asked: asked.value,
      topic: topic.peek(),
      args: JSON.parse(asked.value),
    };
    const request = { channel, name, args: asked.value, priority, afterDraft };
    const listen = (/** @type {Reply} */ reply) => {
      received.value = { ...about, ...reply };
    };
    python.send(
      request,
      python.health.peek().state === "ready" ? listen : standIn(request, listen),
    );
  });
  effect(() => () => python.cancel(channel));

  return computed(
    /** @returns {Answer<ReplyTo<N>, A>} */ () => {
      const last = received.value?.topic === topic.value ? received.value : null;
      const current =
        last !== null && last.asked === asked.value && last.objection === objection.value;
      return {
        value: last?.final ?? last?.draft ?? null,
        args: last?.args ?? null,
        error: (current && last.error) || null,
        current,
        recorded: last?.recorded ?? false,
        done: current && !last.draft,
      };
    },
  );
}

/** @type {typeof query} A query that lasts as long as its component. */
export const useQuery = (...given) => useOwned(() => query(...given));
