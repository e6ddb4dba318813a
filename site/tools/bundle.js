// Bundles the page, its workers and its styles. Answers with their URLs and the npm packages in them.
import { readFile } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { answer } from "./tool.js";

const site = fileURLToPath(new URL("..", import.meta.url));
const common = {
  absWorkingDir: site,
  bundle: true,
  minify: true,
  logLevel: "warning",
  jsx: "automatic",
  jsxImportSource: "preact",
};
const BROWSERS = ["chrome112", "firefox121", "safari16.4"];

async function inline(entry, target) {
  const { outputFiles } = await build({ ...common, entryPoints: [entry], target, write: false });
  return outputFiles[0].text.trim();
}

/**
 * esbuild makes a chunk for each set of importers: dozens of tiny files, all needed at start-up.
 * If every lazy part imports the entry itself, whatever the entry uses lands in one chunk.
 */
async function oneEagerChunk(entry) {
  const { metafile } = await build({
    ...common,
    entryPoints: [entry],
    packages: "external",
    format: "esm",
    write: false,
    metafile: true,
  });
  const importsOf = (path, kind) =>
    metafile.inputs[path].imports.filter((i) => i.kind === kind && !i.external).map((i) => i.path);
  const eager = new Set([entry]);
  for (const path of eager) for (const next of importsOf(path, "import-statement")) eager.add(next);
  const lazy = Object.keys(metafile.inputs)
    .flatMap((path) => importsOf(path, "dynamic-import"))
    .filter((path) => !eager.has(path))
    .map((path) => resolve(site, path));

  async function load({ path }) {
    if (!lazy.includes(path)) return null;
    const source = await readFile(path, "utf8");
    return { contents: `import ${JSON.stringify(resolve(site, entry))};${source}`, loader: "jsx" };
  }
  return { name: "one-eager-chunk", setup: ({ onLoad }) => onLoad({ filter: /\.jsx?$/ }, load) };
}

await answer(async ({ out }) => {
  const url = (path) => relative(out, resolve(site, path)).replaceAll(sep, "/");
  const packages = new Set();

  async function bundle(entry, options) {
    const { metafile } = await build({
      ...common,
      entryPoints: [entry],
      outdir: resolve(out, "assets"),
      entryNames: "[name]-[hash]",
      format: "esm",
      target: BROWSERS,
      metafile: true,
      ...options,
    });
    for (const input of Object.keys(metafile.inputs)) {
      const name = input.match(/^node_modules\/((?:.*node_modules\/)?(?:@[^/]+\/)?[^/]+)/)?.[1];
      if (name) packages.add(name);
    }
    const [path, { imports }] = Object.entries(metafile.outputs).find(
      ([, output]) => output.entryPoint === entry,
    );
    const eager = imports.filter(({ kind }) => kind === "import-statement");
    return { url: url(path), imports: eager.map(({ path }) => url(path)) };
  }

  const [main, worker, serviceWorker, styles, policy, guard, headStart] = await Promise.all([
    bundle("src/main.js", { splitting: true, plugins: [await oneEagerChunk("src/main.js")] }),
    // Pyodide imports these only under Node.
    bundle("src/python/worker.js", { external: ["node:*", "ws"] }),
    bundle("src/offline/service-worker.js", { format: "iife" }),
    bundle("styles/main.css", { loader: { ".woff2": "file", ".svg": "dataurl" } }),
    inline("src/policy.js", "es5"),
    inline("src/unsupported.js", "es5"),
    inline("src/python/head-start.js", BROWSERS),
  ]);
  return {
    main: main.url,
    imports: main.imports,
    worker: worker.url,
    serviceWorker: serviceWorker.url,
    styles: styles.url,
    packages: [...packages],
    policy,
    guard,
    headStart,
  };
});
