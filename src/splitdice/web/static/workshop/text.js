// The rules as TOML. A copy of the lines lies under the text area, to number and to mark them.

import { h } from "../lib/dom.js";
import { bench, retype } from "./bench.js";

export function textEditor() {
  const { draft } = bench;
  const mistake = bench.mistake ?? bench.doubts[0];
  const lines = draft.rules.split("\n");
  const wrong = mistake?.line && Math.min(mistake.line, lines.length);
  const note =
    mistake &&
    h(
      "p.problem.mistake",
      { id: "mistake" },
      wrong ? `Line ${wrong}: ` : mistake.key && `${mistake.key}: `,
      mistake.problem,
    );
  const line = (text, n) =>
    n + 1 === wrong
      ? h("div.wrong", text, note)
      : h("div", { class: /^\s*\[/.test(text) && "heading" }, text);
  return [
    !wrong && note,
    h(
      "div.toml",
      { key: "toml" },
      h("div.lines", { "aria-hidden": true }, lines.map(line)),
      h("textarea", {
        id: "toml",
        "aria-label": "Rules file",
        "aria-invalid": Boolean(mistake),
        "aria-describedby": mistake ? "mistake" : null,
        spellcheck: "false",
        autocapitalize: "off",
        autocorrect: "off",
        // Until the form's last change is in the text, typing here would be typing over it.
        readonly: draft.pending.length > 0,
        oninput: ({ target }) => retype(target.value),
      }),
    ),
  ];
}
