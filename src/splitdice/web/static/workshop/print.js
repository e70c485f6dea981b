// The sheet for pencil play of a table's game, a built-in game or a draft.

import { fit } from "/sheet.js";
import { api } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { bestKey } from "../lib/keys.js";
import { savedDraft } from "./drafts.js";

function wanted() {
  const {
    table,
    draft,
    game = "classic",
  } = Object.fromEntries(new URLSearchParams(location.search));
  if (table) {
    const key = bestKey(table);
    if (!key)
      throw new Error(
        "This browser has no link to that table. Open the table first, then press Print there.",
      );
    return api(`/tables/${encodeURIComponent(table)}/sheet`, { key });
  }
  if (draft && !savedDraft(draft))
    throw new Error("That draft is not in this browser. Open it in the workshop first.");
  return api("/sheets", { body: draft ? { rules: savedDraft(draft).rules } : { game } });
}

try {
  const { title, html } = await wanted();
  document.title = title;
  // The server has escaped everyone's text in it.
  byId("main").innerHTML = html;
  byId("status").textContent = fit(byId("main").firstElementChild)
    ? "One page, on A4 or Letter."
    : "These rules are too long for one page, so the sheet runs on.";
  Object.assign(byId("print"), { hidden: false, onclick: () => print() });
} catch (error) {
  byId("status").textContent = error.message;
}
