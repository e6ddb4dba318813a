// Visitors' code can forge any reply, so each is rebuilt from the parts that Python declares.

import { parse } from "valibot";
import { progress, refusal, replies } from "../generated/validators.js";

/**
 * @import { Reply } from "./engine.js"
 * @import { Request } from "./scheduler.js"
 */

/** Each draft redraws a view, so a request gets only so many. A search's drafts are only progress. */
const MOST_DRAFTS = 12;
/** @type {WeakMap<Request, number>} */
const draftsHeard = new WeakMap();

/**
 * Return a reply with only its declared fields. Throws if it does not have the declared shape.
 * @param {Request} request
 * @param {any} reply
 * @returns {Reply}
 */
export function screened(request, { draft, final, error }) {
  const options = { abortEarly: true };
  if (error) return { error: parse(refusal, error, options) };
  if (!final && !draft) return {};
  const shape = replies[request.name](JSON.parse(request.args), final || draft);
  const checked = parse(shape, final || draft, options);
  if (final) return { final: checked };
  if (request.name === "tuning.tune") return { draft: parse(progress, draft) };
  draftsHeard.set(request, (draftsHeard.get(request) ?? 0) + 1);
  return Number(draftsHeard.get(request)) <= MOST_DRAFTS ? { draft: checked } : {};
}
