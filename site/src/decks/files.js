/** Saves and opens a deck as a link or a file. */

import { catalog } from "../lib/catalog.js";
import { base64Of, saveFile } from "../lib/files.js";
import { answerTo, python } from "../python/ask.js";
import { navigate } from "../state/address.js";
import { storeDataset, supplyDataset, withStorage } from "../state/datasets.js";
import { index } from "../state/deck-place.js";
import { deckLink, KEPT, KEPT_DECKS, remember } from "../state/decks.js";
import { newName } from "./draft.js";

/** @import { Deck } from "../state/decks.js" */

const MOST_KEPT = 20;

/** @param {Deck} deck */
function tablesOf({ scenes }) {
  const named = Object.values(scenes).map(({ scene }) => scene.landscape.data);
  return [...new Set(named.filter((data) => typeof data === "string"))];
}

/**
 * @param {Deck} deck
 * @returns {string | null} A fragment that opens it in any browser, if there is one.
 */
export function portableLink(deck) {
  return tablesOf(deck).length > 0 ? null : deckLink(deck);
}

/**
 * Open a deck in the player. One that is too large for a link is stored, to survive a reload.
 * @param {Deck} deck
 */
export async function openDeck(deck) {
  const link = portableLink(deck);
  if (link) return navigate(link);
  // The names sort by age.
  const id = `${KEPT}${Date.now()}${newName()}`;
  const text = JSON.stringify({ version: index.version, ...deck });
  remember(id, JSON.parse((await answerTo("decks.check", { text })).text));
  await withStorage(async ({ set, keys, delMany }, store) => {
    await set(id, text, store);
    await delMany((await keys(store)).slice(0, -MOST_KEPT), store);
  }, KEPT_DECKS);
  return navigate(`deck=${id}`);
}

/** @param {Deck} deck */
export async function saveDeck(deck) {
  const keys = tablesOf(deck);
  for (const key of keys) await supplyDataset(key);
  const tables = Object.fromEntries(keys.map((key) => [key, python.datasets.get(key) ?? ""]));
  const { text } = await answerTo("decks.write_file", { deck, tables });
  const words = deck.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["thalweg"];
  saveFile(
    `${words.join("-").slice(0, 60)}-deck.json`,
    new Blob([text], { type: "application/json" }),
  );
}

/** @param {Blob} file */
export async function openDeckFile(file) {
  if (file.size > catalog.mostDataBytes)
    throw new Error(
      `This file is larger than ${catalog.mostDataBytes >> 20} MiB, so it is no deck.`,
    );
  const { text, tables } = await answerTo("decks.read_file", { content: await base64Of(file) });
  for (const [key, packed] of Object.entries(tables)) await storeDataset(key, packed);
  await openDeck(JSON.parse(text));
}
