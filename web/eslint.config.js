import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  js.configs.recommended,
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strict, hooks.configs["recommended-latest"]],
    rules: {
      "react-hooks/exhaustive-deps": "error",
      // Users' names must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }],
      "no-restricted-syntax": ["error", "JSXAttribute[name.name='dangerouslySetInnerHTML']"],
    },
  },
  { files: ["*.js"], languageOptions: { globals: globals.node } },
  { files: ["tests/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
