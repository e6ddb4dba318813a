// The types of what Python sends and takes are declared in py/thalweg/page/schema.py. scripts/lint and
// the build generate them, as does: PYTHONPATH=scripts .venv/bin/python -m building.boundary
export * from "./generated/types.js";

/**
 * @import { Requests } from "./generated/types.js"
 * @typedef {keyof Requests} RequestName
 * @typedef {{ bearing: number, tilt: number, zoom: number }} Pose Of the 3-D camera, in radians.
 */
/**
 * @template {RequestName} N
 * @typedef {Requests[N]["args"]} ArgsOf
 */
/**
 * @template {RequestName} N
 * @typedef {Requests[N]["reply"]} ReplyTo
 */
