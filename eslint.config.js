import js from "@eslint/js";
import globals from "globals";
import { EXEMPT } from "./scripts/exempt.js";

export default [
  { ignores: [...EXEMPT, ".venv/", ".tools/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        { property: "outerHTML", message: "Build elements with h(), so that text stays text." },
        { property: "innerHTML", message: "Build elements with h(), so that text stays text." },
      ],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["src/**"], languageOptions: { globals: globals.node } },
];
