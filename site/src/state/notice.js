import { signal } from "@preact/signals";

/** A message for the banner above the lab; empty when there is none. */
export const notice = signal("");
