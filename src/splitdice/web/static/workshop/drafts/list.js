// The list of one's drafts: open, rename, duplicate, delete, and save or restore them all.

import { button, h, submitted } from "../../lib/dom.js";
import { saveFile } from "../links.js";
import { filePicker, redraw } from "../page.js";
import * as store from "./store.js";

/** @import { Draft } from "./store.js" */

const list = {
  renaming: "",
  /** Those deleted since the page was loaded, the latest last. @type {Draft[]} */
  deleted: [],
  news: "",
  problem: "",
};

/** @param {Partial<typeof list>} facts */
function show(facts) {
  Object.assign(list, { news: "", problem: "" }, facts);
  redraw();
}

/** @param {number} time */
const when = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {Draft} draft */
export function downloadNote({ downloaded, seen }) {
  if (!downloaded) return "Never downloaded";
  return `Downloaded ${when(downloaded)}${seen > downloaded ? ", and changed since" : ""}`;
}

/** @param {(draft: Draft) => void} begin Is given the draft that is picked. */
export function draftList(begin) {
  const drafts = store.savedDrafts();
  const gone = list.deleted.at(-1);
  const saveAll = () => {
    saveFile("splitdice-drafts.json", store.backUp(), "application/json");
    show({});
  };
  return h(
    "section.card.stack",
    { key: "drafts" },
    h("h2", "Your drafts"),
    drafts.length > 0 &&
      h(
        "ul.bare.drafts",
        drafts.map((draft) => row(draft, begin)),
      ),
    gone &&
      h(
        "p.notice.row.spread",
        { key: "deleted", role: "status" },
        `Deleted “${store.nameOf(gone)}”.`,
        button("Undo", undelete, { class: "small" }),
      ),
    h(
      "p.soft",
      "Drafts live in this browser, which may clear them: Safari does after seven days without a visit. Keep a file of any that matter.",
    ),
    h(
      "div.row",
      drafts.length > 0 && button("Save all drafts", saveAll),
      filePicker("Restore drafts", restoreFrom),
    ),
    list.news && h("p", { key: "news", role: "status" }, list.news),
    h("p.problem", { key: "problem", role: "alert" }, list.problem),
  );
}

/** @param {Draft} draft @param {(draft: Draft) => void} begin */
function row(draft, begin) {
  const name = store.nameOf(draft);
  /** @param {string} verb @param {() => void} act */
  const action = (verb, act) =>
    button(verb, act, { class: "quiet small once", "aria-label": `${verb} ${name}` });
  function startRenaming() {
    show({ renaming: draft.id });
    /** @type {HTMLInputElement} */ (document.getElementById("draft-name")).select();
  }
  function discard() {
    const latest = store.savedDraft(draft.id) ?? draft;
    store.deleteDraft(draft.id);
    show({ deleted: [...list.deleted, latest] });
  }
  function duplicate() {
    store.newDraft({ ...draft, name: `${name} (copy)` });
    show({});
  }
  return h(
    "li",
    { key: draft.id },
    list.renaming === draft.id
      ? renamer(draft)
      : button(name, () => begin(store.savedDraft(draft.id) ?? draft), { class: "opener" }),
    h("p.soft", `Changed ${when(draft.seen)}. ${downloadNote(draft)}.`),
    h(
      "div.row",
      action("Rename", startRenaming),
      action("Duplicate", duplicate),
      action("Delete", discard),
    ),
  );
}

/** @param {Draft} draft */
function renamer(draft) {
  const rename = (/** @type {FormData} */ data) => {
    store.amendDraft(draft, { name: String(data.get("name")).trim() });
    show({ renaming: "" });
  };
  return h(
    "form.adder",
    { onsubmit: submitted(rename) },
    h("input", {
      id: "draft-name",
      name: "name",
      value: store.nameOf(draft),
      maxlength: 80,
      "aria-label": "Name of the draft",
    }),
    h("button", "Save"),
  );
}

function undelete() {
  const draft = /** @type {Draft} */ (list.deleted.pop());
  // A tab that still had it open may have saved it again since.
  if (store.savedDraft(draft.id)) store.newDraft(draft);
  else store.saveDraft(draft);
  show({});
}

/** @param {File} file */
async function restoreFrom(file) {
  try {
    const { added, held } = store.restore(await file.text());
    show({ news: `Drafts restored: ${added}.${held ? ` Already here: ${held}.` : ""}` });
  } catch (error) {
    show({ problem: /** @type {Error} */ (error).message });
  }
}
