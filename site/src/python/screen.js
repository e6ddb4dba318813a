// Visitors' code can forge any reply, so each is rebuilt from the parts that Python declares.

import { parse } from "valibot";
import { progress, refusal, replies } from "../generated/validators.js";

/**
 * @import { Reply } from "./engine.js"
 * @import { Order } from "./scheduler.js"
 */

/** Each draft redraws a view, so an order gets only so many. The search's are a mere number. */
const MOST_DRAFTS = 12;
/** @type {WeakMap<Order, number>} */
const draftsHeard = new WeakMap();

/**
 * The reply as the views may see it. Throws if it is not what the order asks for.
 * @param {Order} order
 * @param {any} reply
 * @returns {Reply}
 */
export function screened(order, { draft, final, error }) {
  const options = { abortEarly: true };
  if (error) return { error: parse(refusal, error, options) };
  if (!final && !draft) return {};
  const shape = replies[order.name](JSON.parse(order.args), final || draft);
  const checked = parse(shape, final || draft, options);
  if (final) return { final: checked };
  if (order.name === "tuning.tune") return { draft: parse(progress, draft) };
  draftsHeard.set(order, (draftsHeard.get(order) ?? 0) + 1);
  return Number(draftsHeard.get(order)) <= MOST_DRAFTS ? { draft: checked } : {};
}
