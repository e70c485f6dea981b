// Second thoughts about a line of one's own.

import { button, h } from "../../lib/dom.js";
import { NOTE_LENGTH } from "../../lib/limits.js";
import { closeSheet, openSheet } from "../../parts/sheet.js";
import { entryText } from "../journal/entries.js";
import { useTool } from "../moves.js";
import { keyTo, table } from "../state.js";
import { openForm } from "./tools.js";

/** @import { Field, Line, Values } from "../../lib/types.js" */

/** @param {Line} line */
export function openLine(line) {
  const { writing = "", may = [], seat = 0 } = line;
  /** @type {(tool: string, more?: Values) => Promise<boolean>} */
  async function revise(tool, more) {
    const author = seat === table.view.seat ? table.held : keyTo(seat);
    const done = await useTool(tool, { writing, ...more }, author);
    if (done) closeSheet();
    return Boolean(done);
  }
  const others = [
    may.includes("reveal") && button("Reveal to everyone", () => revise("reveal-line")),
    may.includes("remove") && button("Remove", () => revise("remove-line"), { class: "danger" }),
  ];
  if (!may.includes("edit")) return openSheet("Your line", () => [h("p", entryText(line)), others]);
  const start = line.source ?? line.text;
  const text = { type: "text", id: "text", label: "Text", default: start, limit: NOTE_LENGTH };
  const form = {
    id: "edit-line",
    subject: `${line.number}`,
    fields: [/** @type {Field} */ (text)],
  };
  openForm(
    "Your line",
    form,
    (values) => revise("edit-line", values),
    () => ({ below: h("div.menu", others) }),
  );
}
