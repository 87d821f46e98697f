// Usage: node bundle.js DIR
// Bundles src/ with the packages in DIR/node_modules, and writes the pages to DIR/bundle.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const source = join(dirname(fileURLToPath(import.meta.url)), "src");
const folder = resolve(process.argv[2]);
const packages = join(folder, "node_modules");
const esbuild = createRequire(join(folder, "package.json"))("esbuild");

/** The licences of the packages that went into the bundle. */
function notices(inputs) {
  const names = inputs.flatMap(
    (path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
  );
  const texts = [...new Set(names)].sort().map((name) => {
    const file = readdirSync(join(packages, name)).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    return `${name}\n\n${readFileSync(join(packages, name, file), "utf8").trim()}`;
  });
  return texts.join("\n\n---\n\n");
}

const { outputFiles, metafile } = await esbuild.build({
  entryPoints: { app: join(source, "main.tsx") },
  absWorkingDir: folder,
  nodePaths: [packages],
  outdir: "bundle",
  bundle: true,
  minify: true,
  target: "es2022",
  legalComments: "none",
  metafile: true,
  write: false,
});

const files = Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.text]));
const used = Object.entries(metafile.outputs["bundle/app.js"].inputs);
const licences = notices(used.filter(([, use]) => use.bytesInOutput > 0).map(([path]) => path));
files["licences.txt"] = licences;
files["app.js"] += `/*! Bundled libraries\n\n${licences.replaceAll("*/", "* /")}\n*/\n`;
if (/<!--|<\/script/i.test(files["app.js"])) throw new Error("the script cannot stand in a page");

const page = readFileSync(join(source, "page.html"), "utf8");
const filled = (head, body) =>
  page.replace("<!-- head -->", () => head).replace("<!-- body -->", () => body);
files["index.html"] = filled(
  '<link rel="stylesheet" href="app.css" />',
  '<script src="app.js"></script>',
);
const policy =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
files["report.html"] = filled(
  `<meta http-equiv="Content-Security-Policy" content="${policy}" /><style>${files["app.css"]}</style>`,
  `<script id="answers" type="application/json">@ANSWERS@</script><script>${files["app.js"]}</script>`,
);

mkdirSync(join(folder, "bundle"), { recursive: true });
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, "bundle", name), text);
