// Builds the page that the server sends: node bundle.mjs SOURCE_FOLDER OUTPUT_FOLDER. `make page` runs it.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { build } from "esbuild";

const [source, output] = process.argv.slice(2).map((path) => resolve(path));
const options = { absWorkingDir: source, bundle: true, minify: true, charset: "utf8", write: false };
const target = ["safari15", "chrome100", "firefox100"];
const names = readdirSync(source, { recursive: true }).map((name) => name.replaceAll("\\", "/"));
const matching = (pattern) => names.filter((name) => pattern.test(name)).sort();
const read = (name) => readFileSync(join(source, name), "utf8");
const files = new Map();

/** Build main.js, and a file for each module that only `import()` names. Its path must be a plain string. */
async function scripts() {
  // esbuild makes a file for each set of parts that shares some code, which would cut the first visit into dozens.
  // If every part imports main.js, all that main.js needs stays in one.
  const parts = {
    name: "parts",
    setup(plugin) {
      plugin.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return null;
        return { namespace: "part", path: relative(source, join(resolveDir, path)).replaceAll("\\", "/") };
      });
      plugin.onLoad({ filter: /./, namespace: "part" }, ({ path }) => ({
        contents: `import "./main.js"; export * from "./${path}";`,
        resolveDir: source,
      }));
    },
  };
  const splitting = { format: "esm", splitting: true, metafile: true, outdir: ".", plugins: [parts] };
  const { outputFiles, metafile } = await build({ ...options, ...splitting, target, entryPoints: ["./main.js"] });

  // esbuild's file names contain hashes, so use names that stay the same from one build to the next.
  const stableName = (file) => {
    const { inputs, entryPoint } = metafile.outputs[file];
    if ("main.js" in inputs) return "main.js";
    const sources = Object.keys(inputs).filter((input) => !input.includes("node_modules"));
    const name = entryPoint?.replace("part:", "part/") ?? `shared/${sources.sort()[0]}`;
    return name.replaceAll("/", "-");
  };
  const imported = (file) => metafile.outputs[file].imports.filter(({ kind }) => kind === "import-statement");
  const needed = (file) => [stableName(file), ...imported(file).flatMap(({ path }) => needed(path))];
  const loadedLater = (file) => JSON.stringify([...new Set(needed(file))].filter((name) => name !== "main.js"));
  for (const { path, text } of outputFiles) {
    const file = basename(path);
    // The entry point's own file only imports the one that holds its code.
    if (metafile.outputs[file].entryPoint === "main.js") continue;
    const renamed = text
      .replace(/\bimport\("\.\/([\w-]+\.js)"\)/g, (_, part) => `importPart(...${loadedLater(part)})`)
      .replace(/"\.\/(chunk-\w+\.js)"/g, (_, chunk) => `"./${stableName(chunk)}"`);
    files.set(stableName(file), renamed);
  }
}

/** A game's styles join the shared ones. Any other folder's are a file of their own. */
async function styles() {
  const joined = async (sheets) => {
    const contents = sheets.map((name) => `@import "./${name}";`).join("");
    const stdin = { contents, loader: "css", resolveDir: source };
    return (await build({ ...options, target, stdin })).outputFiles[0].text;
  };
  const shared = ["styles/index.css"];
  for (const name of matching(/^[^/]+\/styles\.css$/)) {
    if (names.includes(`${dirname(name)}/game.js`)) shared.push(name);
    else files.set(name, await joined([name]));
  }
  files.set("styles.css", await joined(shared));
}

function pictures() {
  const symbols = matching(/^pictures\/.*\.svg$|\/pictures\.svg$/).map((name) =>
    read(name).replace(/<!--.*?-->|<\/?svg\b[^>]*>/gs, ""),
  );
  const compact = symbols.join("").replace(/\s+/g, " ").replaceAll("> <", "><");
  files.set("pictures.svg", `<svg xmlns="http://www.w3.org/2000/svg">${compact}</svg>\n`);
}

/**
 * A game's texts join the shared ones. Any other folder's are fetched by `addTexts`. Returns the shared texts by
 * language.
 */
function texts() {
  const merged = {};
  for (const name of matching(/(^|\/)texts\/\w+\.json$/)) {
    const [own, language] = [JSON.parse(read(name)), basename(name, ".json")];
    const folder = dirname(dirname(name));
    if (folder === "." || names.includes(`${folder}/game.js`)) merged[language] = { ...merged[language], ...own };
    else files.set(name, JSON.stringify(own));
  }
  for (const [language, all] of Object.entries(merged)) files.set(`texts/${language}.json`, JSON.stringify(all));
  return merged;
}

/** Add the licences of the bundled libraries. */
function licences() {
  const { dependencies } = JSON.parse(read("../package.json"));
  const notice = ([name, version]) => `${name} ${version}\n\n${read(`../node_modules/${name}/LICENSE`)}`;
  files.set("licences.txt", Object.entries(dependencies).map(notice).join("\n\n"));
  files.set("main.js", `/*! The licences of its libraries are in licences.txt. */\n${files.get("main.js")}`);
}

async function standalone(name, define = {}) {
  return (await build({ ...options, target, define, entryPoints: [`./${name}`] })).outputFiles[0].text.trim();
}

await Promise.all([scripts(), styles()]);
pictures();
licences();
const words = texts();
const offline = Object.entries(words).map(([language, all]) => [language, all["connection.offline"]]);
const loader = await standalone("loader.js", { OFFLINE_TEXTS: JSON.stringify(Object.fromEntries(offline)) });
for (const name of matching(/^[^/]+\.(svg|png|webmanifest)$/)) files.set(name, readFileSync(join(source, name)));
files.set("service-worker.js", await standalone("service-worker.js"));
files.set("files.json", JSON.stringify([...files.keys()].sort()));
const page = read("index.html")
  .replace(/\s*\n\s*/g, "\n")
  .replace("CANNOT_RUN", words.en["page.cannot-run"]);
files.set(
  "index.html",
  page.replace('<script src="loader.js">', () => `<script>${loader}`),
);

rmSync(output, { recursive: true, force: true });
for (const [name, content] of files) {
  mkdirSync(dirname(join(output, name)), { recursive: true });
  writeFileSync(join(output, name), content);
}
