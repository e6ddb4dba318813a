// The worker's side of starting Python: download.js gets the bytes, boot.js runs them.

import { bootPython, PACKAGE_PACKS, packLoader } from "./boot.js";
import { download } from "./download.js";

/** @import { LockfileInfo, PyodideAPI } from "pyodide" */
/** @import { RuntimeFile } from "./download.js" */

/** @typedef {"glue" | "wasm" | "stdlib" | "numpy" | "thalweg"} BootFile */
/**
 * @typedef {object} Manifest Written by scripts/building/runtime.py.
 * @property {string} worker
 * @property {string} frame The document of the sandbox's frame.
 * @property {LockfileInfo} info
 * @property {number} touchPoints The page's `navigator.maxTouchPoints`.
 * @property {boolean} opensLink Whether the page's address has a fragment.
 * @property {Record<BootFile, RuntimeFile>} files
 * @property {Record<string, RuntimeFile>} packs
 */
/** @typedef {(loadedBytes: number, totalBytes: number) => void} OnProgress */
/** @typedef {{ pyodide: PyodideAPI, loadPack: (name: string) => Promise<void> }} Python */

const PROGRESS_MS = 100;

/**
 * Resolves once `thalweg.page.entry` is imported. If a file cannot be had, rejects with a
 * sentence for the visitor.
 * @param {Manifest} manifest
 * @param {OnProgress} onProgress
 * @returns {Promise<Python>}
 */
export async function startPython(manifest, onProgress) {
  let starting = true;
  const parts = downloadBootFiles(manifest.files, (loaded, total) => {
    // When one file fails the others keep arriving, which is no longer progress.
    if (starting) onProgress(loaded, total);
  });
  const packs = packSource(manifest);
  if (manifest.opensLink) {
    // A formula or a fit needs both. They travel while the imports keep this thread busy.
    parts.thalweg = Promise.all([parts.thalweg, parts.numpy]).then(([bytes]) => {
      for (const name of PACKAGE_PACKS) packs.fetchAhead(name);
      return bytes;
    });
  }
  try {
    const [pyodide] = await Promise.all([bootPython(manifest, parts), ...Object.values(parts)]);
    return { pyodide, loadPack: packLoader(pyodide, packs.take) };
  } finally {
    starting = false;
  }
}

/** @param {Manifest} manifest */
function packSource({ packs }) {
  /** @type {Map<string, ReturnType<typeof download>>} */
  const ahead = new Map();
  return {
    /** @param {string} name */
    fetchAhead(name) {
      const bytes = download(packs[name]);
      ahead.set(name, bytes);
      bytes.catch(() => ahead.delete(name));
    },
    /** @param {string} name */
    take(name) {
      const bytes = ahead.get(name) ?? download(packs[name]);
      ahead.delete(name);
      return bytes;
    },
  };
}

/**
 * @param {Manifest["files"]} files
 * @param {OnProgress} onProgress
 */
function downloadBootFiles(files, onProgress) {
  const total = Object.values(files).reduce((sum, file) => sum + file.size, 0);
  let loaded = 0;
  let reportedAt = 0;

  /** @param {RuntimeFile} file */
  function get(file) {
    let counted = 0;
    return download(file, (received) => {
      loaded += received - counted;
      counted = received;
      // Each report repaints the page, which takes a core from the start on a small machine.
      if (loaded < total && performance.now() - reportedAt < PROGRESS_MS) return;
      reportedAt = performance.now();
      onProgress(loaded, total);
    });
  }

  const core = { wasm: get(files.wasm), glue: get(files.glue), stdlib: get(files.stdlib) };
  // The interpreter gets the bandwidth first, so that it can start while NumPy downloads.
  const later = (/** @type {RuntimeFile} */ file) => core.wasm.then(() => get(file));
  return { ...core, numpy: later(files.numpy), thalweg: later(files.thalweg) };
}
