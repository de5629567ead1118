import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["page/**/*.js", "site/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // What users type must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
  { files: ["tests/**/*.js", "*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
