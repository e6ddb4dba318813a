// Starts Python as the page does but with every file at hand, runs some code, and answers with the
// files that were opened and, if the code ends in one, a string.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EMPTY_ZIP, libraryHome, writeFiles } from "../src/python/install.js";
import { startPython } from "./python.js";
import { answer } from "./tool.js";

await answer(async ({ paths, info, code }) => {
  const [home, opened] = [libraryHome(info), new Set()];
  const files = Object.entries(paths).map(([name, path]) => [name, readFileSync(path)]);

  function fsInit(FS) {
    writeFiles(FS, home, Object.fromEntries(files));
    const open = FS.open;
    FS.open = (path, ...rest) => {
      opened.add(path);
      return open(path, ...rest);
    };
  }

  const scratch = mkdtempSync(join(tmpdir(), "thalweg-"));
  const stdLibURL = join(scratch, "empty.zip");
  writeFileSync(stdLibURL, EMPTY_ZIP);
  const pyodide = await startPython({
    stdLibURL,
    lockFileContents: { info, packages: {} },
    env: { PYTHONPATH: home, PYTHONHASHSEED: "0" },
    fsInit,
  }).finally(() => rmSync(scratch, { recursive: true }));
  const value = await pyodide.runPythonAsync(`import thalweg.page.entry\n${code}`);
  const names = Object.keys(paths).filter((name) => opened.has(`${home}/${name}`));
  return { opened: names, text: typeof value === "string" ? value : null };
});
