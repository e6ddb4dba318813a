/**
 * A slide's card: the chart or tab that it shows in place of the picture, in Present and on a
 * phone. That is the one its author chose, or else the one that its views name.
 */

/** Not Checks, which is open by default, nor Step, which draws on the picture. */
export const TABS = ["theory", "tuning", "contest", "table", "code"];

/**
 * @param {string} views
 * @returns {string} One of TABS, "chart", or "" for the picture.
 */
export function cardIn(views) {
  const named = new URLSearchParams(views);
  const tab = named.get("large") ?? named.get("panels")?.split(".")[0] ?? "";
  const chosen = named.get("present");
  if (chosen !== null) return chosen === "chart" || TABS.includes(chosen) ? chosen : "";
  if (tab === "chart" || TABS.includes(tab)) return tab;
  return named.has("chart") ? "chart" : "";
}

/**
 * @param {string} views
 * @param {string} card As `cardIn` gives it.
 * @param {boolean} [isChosen] Whether to say so even if the views name that card already.
 */
export function withCard(views, card, isChosen = false) {
  if (!isChosen && cardIn(views) === card) return views;
  const named = new URLSearchParams(views);
  named.delete("large");
  named.set("present", card);
  if (TABS.includes(card)) named.set("panels", card);
  return `${named}`;
}
