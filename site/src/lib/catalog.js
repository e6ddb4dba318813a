import { byId } from "./dom.js";

/** @import { ContourLabel, LandscapeInfo, Scene } from "../types.js" */

/**
 * @typedef {object} Method
 * @property {string} title
 * @property {string} family
 * @property {[string, string] | null} alias A setting, and the method's name while that is zero.
 * @property {string[]} mathml The lines of its rule.
 *
 * @typedef {{ shape: string, length: number, warmup: number, final: number, power: number }} Schedule
 * @typedef {{ title: string, thumbnail: Record<"light" | "dark", string> }} Tile
 */

/**
 * What Python described at build time.
 * @type {{
 *   scene: Scene,
 *   opening: { contours: (number | null)[], labels: ContourLabel[] },
 *   landscapes: LandscapeInfo[],
 *   exampleFunction: LandscapeInfo["spec"],
 *   methods: Record<string, Method>,
 *   groups: { title: string, tiles: (Tile & { kind: string })[] }[],
 *   ready: (Tile & { link: string })[],
 *   schedules: Record<string, { title: string, settings: string[] }>,
 *   noSchedule: Schedule,
 *   whyNoSchedule: string,
 *   costRule: string,
 *   stops: Record<string, string>,
 *   checks: { name: string, claim: string, leads: boolean, link: string | null }[],
 *   colors: Record<"light" | "dark", string[]>,
 *   mostDataBytes: number,
 *   link: { version: number, mostCharacters: number, mostBytes: number, mostSpelledOut: number },
 *   contents: Record<string, string>,
 *   mostBalls: number,
 * }}
 */
export const catalog = JSON.parse(byId("catalog").textContent ?? "");
