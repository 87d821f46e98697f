import { readdirSync, readFileSync } from "node:fs";
import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

/** Lowest first. A folder of src/ imports from those before it, and from no later one. */
const LAYERS = ["api", "ui", "model", "plain", "cluster", "job", "form", "models"];

const models = new URL("src/models/", import.meta.url);
const FOLDERS = readdirSync(models).filter((entry) => !entry.includes("."));
const NAMES = FOLDERS.flatMap(
  (folder) => /name: "(\w+)"/.exec(readFileSync(new URL(`${folder}/index.ts`, models)))?.[1] ?? [],
);

const RAW_HTML = "JSXAttribute[name.name='dangerouslySetInnerHTML']";
const ANY_NAME = `/\\b(${NAMES.join("|")})\\b/`;
const NAMES_A_MODEL = {
  selector: `:matches(Literal[value=${ANY_NAME}], Literal[regex.pattern=${ANY_NAME}], TemplateElement[value.raw=${ANY_NAME}], Identifier[name=${ANY_NAME}])`,
  message: "Shared code never asks which model it has; add what you need to model/model.ts.",
};

function forbid(files, names) {
  const pattern = {
    regex: `^(\\.\\.?/)+(${names.join("|")})(/|$)`,
    message: "This import points the wrong way; see LAYERS in eslint.config.js.",
  };
  return { files: [files], rules: { "no-restricted-imports": ["error", { patterns: [pattern] }] } };
}

export default typescript.config(
  js.configs.recommended,
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strict, hooks.configs["recommended-latest"]],
    rules: {
      "react-hooks/exhaustive-deps": "error",
      // Users' names must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }],
      "no-restricted-syntax": ["error", RAW_HTML],
    },
  },
  {
    files: ["src/**/*.{ts,tsx}"],
    ignores: ["src/models/**"],
    rules: { "no-restricted-syntax": ["error", RAW_HTML, NAMES_A_MODEL] },
  },
  LAYERS.slice(0, -1).map((layer, i) =>
    forbid(`src/${layer}/**`, [...LAYERS.slice(i + 1), "app", "core"]),
  ),
  forbid("src/app.tsx", ["models", "core"]),
  forbid(
    "src/main.tsx",
    FOLDERS.map((folder) => `models/${folder}`),
  ),
  // A model builds on api/, ui/ and model/ alone.
  forbid("src/models/*/**", [
    ...FOLDERS,
    "registry",
    "models",
    "cluster",
    "job",
    "\\.\\./form",
    "app",
  ]),
  { files: ["*.js"], languageOptions: { globals: globals.node } },
  { files: ["tests/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
