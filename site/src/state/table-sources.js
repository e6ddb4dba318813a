/** Whole tables. A scene holds only the columns in use, and the rest stays in this browser. */

import { catalog } from "../lib/catalog.js";
import { base64Of } from "../lib/files.js";
import { tableKey, withStorage } from "./datasets.js";

/**
 * @import { LandscapeSpec } from "../types.js"
 * @typedef {{ keyword: string, label: string, options: { value: any, label: string }[] }} Choice
 *
 * @typedef {object} Source A file or a paste, or else a scene's own columns.
 * @property {string} [content] In base64.
 * @property {boolean} [pasted]
 * @property {string} [text] What was typed or pasted, if the box is to show it.
 * @property {Record<string, any>} [choices] Keywords of Python's reader.
 * @property {boolean} [isAsked] Absent from tables stored before the reader asked about codes and colons.
 * @property {Choice[]} [answered] The questions that some of the choices answer.
 * @property {LandscapeSpec} [landscape]
 *
 * @typedef {object} Reading What the reader said of a source.
 * @property {Source} source
 * @property {(Choice & { value: any })[]} [offered] The sheet and the encoding, where they apply.
 * @property {string} [problem]
 * @property {Choice} [question]
 *
 * @typedef {{ id: string, size: number, keys: string[] }} Entry A table, and what scenes took of it.
 */

const DATABASE = "thalweg-tables";
const MOST_TABLES = 12;
const MOST_CHARACTERS = 100_000_000;

/** @type {WeakMap<Source, string>} */
const ids = new WeakMap();

export const UNOPENED = { source: {}, problem: "That file could not be opened." };

/**
 * @param {Blob} blob A file, or pasted text in UTF-8.
 * @param {string} [text]
 * @returns {Promise<Source | null>} Null if it cannot be opened.
 */
export function sourceFrom(blob, text) {
  // One byte over the limit is enough for Python to refuse it.
  return base64Of(blob.slice(0, catalog.mostDataBytes + 1)).then(
    (content) => ({ content, text, isAsked: true, pasted: !(blob instanceof File) }),
    () => null,
  );
}

/** @param {Source} source The result leaves out the fields that only the page needs. */
export const forPython = ({ text, answered, ...source }) => source;

/**
 * A reading's source with its question answered, or with a sheet or an encoding chosen.
 * @type {(reading: Reading, choice: Choice, value: unknown) => Source}
 */
export function withChoice({ source, question }, { keyword }, value) {
  // Another sheet is another table, of which earlier answers say nothing.
  if (keyword === "sheet") return { ...source, choices: { sheet: value }, answered: [] };
  const asked = question?.keyword === keyword ? [question] : [];
  const answered = [...(source.answered ?? []), ...asked];
  return { ...source, choices: { ...source.choices, [keyword]: value }, answered };
}

/** @param {Entry[]} entries Newest first. */
function surplus(entries) {
  let characters = 0;
  return entries.filter(({ size }, rank) => {
    characters += size;
    return rank >= MOST_TABLES || (rank > 0 && characters > MOST_CHARACTERS);
  });
}

/**
 * @param {LandscapeSpec} spec
 * @param {Source} source The table that its columns came from.
 */
export function keepSource(spec, source) {
  const id = ids.get(source) ?? `${Date.now()} ${Math.random()}`;
  ids.set(source, id);
  return withStorage(async ({ get, set, delMany }, store) => {
    /** @type {Entry[]} */
    const earlier = (await get("recent", store)) ?? [];
    const known = earlier.find((entry) => entry.id === id);
    const keys = [...new Set([...(known?.keys ?? []), tableKey(spec)])];
    const entry = { id, size: source.content?.length ?? 0, keys };
    const entries = [entry, ...earlier.filter((other) => other !== known)];
    const dropped = surplus(entries);
    await delMany(
      dropped.map((other) => other.id),
      store,
    );
    if (!known) await set(id, source, store);
    await set(
      "recent",
      entries.filter((other) => !dropped.includes(other)),
      store,
    );
  }, DATABASE);
}

/**
 * The whole table, if this browser has it, and otherwise the scene's columns.
 * @param {LandscapeSpec} spec
 * @returns {Promise<Source>}
 */
export async function sourceOf(spec) {
  const key = tableKey(spec);
  const stored = await withStorage(async ({ get }, store) => {
    /** @type {Entry[]} */
    const entries = (spec.data && (await get("recent", store))) || [];
    const id = entries.find(({ keys }) => keys.includes(key))?.id;
    const source = id && (await get(id, store));
    if (!source) return undefined;
    if (!source.isAsked) source.choices = { missing: [], colon: "h:m", ...source.choices };
    ids.set(source, id);
    return source;
  }, DATABASE);
  return stored ?? { landscape: spec };
}
