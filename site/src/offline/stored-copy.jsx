// Says whether the lab would work with no network, by what the browser really holds.

import { signal } from "@preact/signals";
import { Button } from "../widgets/basics.jsx";
import { askWorker, install, serviceWorkers, VERSION, whenIdle } from "./register.js";

const SENTENCES = {
  checking: "Checking this browser’s copy…",
  storing: "Storing the lab in this browser…",
  complete: "✓ The whole lab is stored in this browser, and needs no network.",
  partial: "Only part of the lab is stored, so some of it needs the network.",
  other: "This browser has stored another version of the lab. Reload the page to use it.",
  failed: "The lab could not be stored, so it needs the network.",
  insecure: "The lab needs the network: browsers store a copy only over https.",
  denied: "The lab needs the network: a private window or a frame may not store it.",
};

const state = signal(/** @type {keyof typeof SENTENCES} */ ("checking"));

/**
 * @param {boolean} wantsAll Even if the browser asks to save data.
 * @returns {Promise<keyof typeof SENTENCES>}
 */
async function inspect(wantsAll) {
  const workers = serviceWorkers();
  if (!workers) return location.protocol === "http:" && !isSecureContext ? "insecure" : "denied";
  const audit = async () => {
    const { scope, active } = (await workers.getRegistration()) ?? {};
    const isOurs = active && scope === new URL(".", location.href).href;
    if (!isOurs) return null;
    return askWorker(active, { version: VERSION, wantsAll });
  };
  let found = await audit();
  if (!found) {
    state.value = "storing";
    await whenIdle();
    await install(workers).catch(() => {});
    found = await audit();
  }
  if (found === null) return "failed";
  return found || "other";
}

let inspections = 0;

export async function checkStoredCopy(wantsAll = false) {
  const inspection = ++inspections;
  state.value = wantsAll ? "storing" : "checking";
  const found = await inspect(wantsAll).catch(() => /** @type {const} */ ("denied"));
  if (inspection === inspections) state.value = found;
}

export function StoredCopyNote() {
  return (
    <p id="stored-copy">
      <span aria-live="polite">{SENTENCES[state.value]}</span>{" "}
      {["partial", "failed"].includes(state.value) && (
        <Button class="link inline" onClick={() => checkStoredCopy(true)}>
          Store it all
        </Button>
      )}
    </p>
  );
}
