// Zips the site in the browser, so that the server needs no archive and this works offline too.

import { strToU8, zipSync } from "fflate";
import { saveFile } from "../lib/files.js";
import { describingFiles, RELEASE } from "./release.js";

const NAME = "thalweg-lab";
const NOTE = `Thalweg: a gradient-descent laboratory

This folder is the whole lab. It needs no network, but it does need a web server:
browsers do not start it from a double click on index.html.

On your own computer, run this in the folder, and open http://localhost:8000/

    python3 -m http.server 8000 --bind 127.0.0.1

For a class, put the folder on any static host, under any path. Over https, the lab
keeps working with no network after one visit.

The licenses of Thalweg and of all that it bundles are in licenses.txt.
`;

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function bytesAt(path, options) {
  const response = await fetch(path, options)
    .catch(() => fetch(path, { ...options, cache: "reload" }))
    .catch(() => null);
  if (!response?.ok) throw new Error(`The file ${path} could not be downloaded. Try again later.`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Save the whole site as a zip file. Rejects with a sentence if a file is missing or damaged. */
export async function downloadLab() {
  /** @type {import("./release.js").Release} */
  const release = await new Response(await bytesAt(RELEASE, { cache: "no-cache" })).json();
  /** @type {import("fflate").Zippable} */
  const folder = {};
  for (const [path, text] of Object.entries({ "README.txt": NOTE, ...describingFiles(release) })) {
    folder[path] = strToU8(text);
  }
  await Promise.all(
    Object.entries(release.files).map(async ([path, integrity]) => {
      const bytes = await bytesAt(path, { cache: "force-cache", integrity });
      folder[path] = [bytes, { level: path.endsWith(".bin") ? 0 : 6 }]; // Those are gzipped.
    }),
  );
  const zip = /** @type {Uint8Array<ArrayBuffer>} */ (zipSync({ [NAME]: folder }));
  saveFile(`${NAME}.zip`, new Blob([zip], { type: "application/zip" }));
}
