// Copy a move into the draft, from the gallery, a built-in game or any draft.

import { button, field, h } from "../../lib/dom.js";
import { closeSheet, openSheet, redrawSheet, sheetProblem } from "../../parts/sheet.js";
import { edit } from "../bench.js";
import { nameOf, savedDraft, savedDrafts } from "../drafts/store.js";
import { controlOf, kit, rulesOfGame, titleOf } from "../page.js";
import { ask } from "../results/study.js";
import { keyFor } from "./parts.js";
import { post } from "../server.js";

/** @import { Place } from "./schema.js" */

/** @param {Place} table The draft's moves. */
export function offerMoves(table) {
  /** @type {{rules: string, outline: any} | null} */
  let game = null;
  let picked = "";

  async function pick(/** @type {Event} */ event) {
    const id = (picked = controlOf(event).value);
    game = null;
    sheetProblem("");
    try {
      const draft = savedDraft(id);
      const rules = draft ? (draft.good ?? draft.rules) : await rulesOfGame(id);
      const read = await post("/workshop/edits", { rules });
      if (read.mistake) throw new Error("That draft has a mistake. Open it and mend that first.");
      if (id === picked) game = read;
      redrawSheet();
    } catch (error) {
      sheetProblem(/** @type {Error} */ (error).message);
    }
  }

  /** @param {string} rules @param {string} move @param {string} name */
  function copy(rules, move, name) {
    const key = keyFor(table, name);
    closeSheet();
    ask({ move: key });
    edit([{ path: ["moves", key], original: { rules, move } }]);
  }

  /** @param {{rules: string, outline: any}} game */
  function moves({ rules, outline }) {
    const all = outline.moves ?? { roll: { text: outline.premise } };
    return Object.entries(all).map(([move, { label, text }]) => {
      const name = move === "roll" ? outline.title : move;
      return h(
        "div.stack",
        button(`Copy “${label || titleOf(name)}”`, () => copy(rules, move, name)),
        text && h("p.soft", text),
      );
    });
  }

  /** @param {string} label @param {{id: string, title: string}[]} games */
  const group = (label, games) =>
    h(
      "optgroup",
      { label },
      games.map(({ id, title }) => h("option", { value: id }, title)),
    );
  const drafts = savedDrafts().map((draft) => ({ id: draft.id, title: nameOf(draft) }));
  openSheet("Copy a move", () => [
    field(
      "From",
      h(
        "select",
        { onchange: pick, "aria-label": "From" },
        h("option", { value: "", disabled: true, selected: true }, "Pick a game"),
        group("The gallery", kit.gallery),
        group("Your drafts", drafts),
        group("Built-in games", kit.games),
      ),
      "Any tracks, endings and settings that the move needs come with it.",
    ),
    game && moves(game),
  ]);
}
