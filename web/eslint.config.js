import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build", "player", "site", "designer", "screenshots"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { files: ["**/*.ts"], rules: { "@typescript-eslint/explicit-function-return-type": "error" } },
  {
    files: ["{tests,bench}/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
