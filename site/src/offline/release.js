// A release is one build of the site. The build, the service worker and the zip share this file.

/**
 * @typedef {object} Release Made by scripts/building/offline.py.
 * @property {string} version As the page of this release states it.
 * @property {string} worker The service worker's code.
 * @property {Record<string, string>} files The integrity hash of each file, by its path.
 * @property {string[]} core The files without which the lab does not start.
 */

/**
 * @typedef {object} Audit Asks the service worker whether its copy is "complete" or "partial".
 * @property {string} version The page's.
 * @property {boolean} wantsAll Whether to fetch what is missing even when saving data.
 */

export const PAGE = "index.html";
export const RELEASE = "release.json";
export const SERVICE_WORKER = "service-worker.js";

/**
 * Return the texts of the two files that contain the list of hashes, and so cannot be on it.
 * @param {Release} release
 */
export function describingFiles(release) {
  const json = JSON.stringify(release);
  return {
    [RELEASE]: json,
    [SERVICE_WORKER]: `self.release = ${json};\nimportScripts(self.release.worker);\n`,
  };
}
