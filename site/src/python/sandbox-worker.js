/** Starts Python inside the sandbox. It has no network, so the page sends it every file. */

import { bootPython, PACKAGE_PACKS, packLoader } from "./boot.js";

/** @import { Bytes } from "./boot.js" */
/** @import { BootFile, Manifest, Python } from "./runtime.js" */

const MOST_BYTES = 512 * 2 ** 20;

/** @type {Map<string, (bytes: Bytes) => void>} */
const awaited = new Map();

/** @param {{ name: string, bytes: Bytes }} pack */
export function receivePack({ name, bytes }) {
  awaited.get(name)?.(bytes);
}

/** Test for the frame's policy. It forbids `eval`, which unlike a request is harmless to try. */
function refusesEval() {
  try {
    new Function("");
    return false;
  } catch {
    return true;
  }
}

/** Whether this worker has an opaque origin, has inherited the policy, and can load Pyodide. */
export async function isFitSandbox() {
  if (self.origin !== "null" || !refusesEval()) return false;
  const url = URL.createObjectURL(new Blob([], { type: "text/javascript" }));
  return import(url).then(Boolean, () => false);
}

/**
 * Python's heap could grow to gigabytes, and take the tab with it on a phone.
 * @param {() => void} onFull
 */
function capMemory(onFull) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 65536 <= MOST_BYTES) return grow.call(this, pages);
    onFull();
    throw new RangeError("Out of memory");
  };
}

/**
 * @param {Pick<Manifest, "info" | "touchPoints"> & { parts: Record<BootFile, Bytes> }} message
 * @param {(message: object) => void} post
 * @returns {Promise<Python>}
 */
export async function startSandbox(message, post) {
  if (self.origin !== "null") throw new Error("Visitors’ code needs an opaque origin.");
  const pyodide = await bootPython(message, message.parts);
  pyodide.setStdin({ stdin: () => null });
  capMemory(() => post({ type: "full" }));

  /** @param {string} name */
  async function fetchPack(name) {
    post({ type: "pack", text: name });
    const bytes = await new Promise((resolve) => awaited.set(name, resolve));
    post({ type: "turn", id: 0 });
    return bytes;
  }
  const loadPack = packLoader(pyodide, fetchPack);
  // A visitor's code may import any part of the package, and catch what that raises.
  await Promise.all(PACKAGE_PACKS.map(loadPack));
  pyodide.pyimport("thalweg.page.entry").become_sandbox(() => post({ type: "beat" }));
  return { pyodide, loadPack };
}
