// Puts files into Pyodide. The build's import tracer runs this too, so it sees what the page does.

/** @import { LockfileInfo, PyodideAPI } from "pyodide" */

/**
 * Given to Pyodide as its standard library. Ours is plain files, so that a pack can add a module
 * to a package that is already imported.
 */
export const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...Array(18).fill(0));

/** @param {LockfileInfo} info */
export function libraryHome(info) {
  return `/lib/python${info.python.split(".", 2).join(".")}`;
}

/**
 * @param {PyodideAPI["FS"]} FS
 * @param {string} home
 * @param {Record<string, Uint8Array>} files By their paths under `home`.
 */
export function writeFiles(FS, home, files) {
  const folders = new Set(
    Object.keys(files).map((name) => name.slice(0, name.lastIndexOf("/") + 1)),
  );
  for (const folder of folders) FS.mkdirTree(`${home}/${folder}`);
  for (const [name, bytes] of Object.entries(files)) {
    FS.writeFile(`${home}/${name}`, bytes, { canOwn: true }); // Without a copy.
  }
}
