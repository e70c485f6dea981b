// The drafts that this browser keeps. Starting or opening one never replaces another.

import { requestId } from "../lib/api.js";
import { recall, remember } from "../lib/keys.js";

const ids = () => recall("drafts") ?? [];

/**
 * `{id, title, rules, pending, good, pinned, strategy, aim, seen}`. `pending` holds the form's
 * changes that are not yet in `rules`, and `good` is the last text that had no mistake.
 */
export const savedDraft = (id) => recall(`draft.${id}`);

/** The latest first. */
export const savedDrafts = () =>
  ids()
    .map(savedDraft)
    .filter(Boolean)
    .sort((a, b) => b.seen - a.seen);

export function saveDraft(draft) {
  remember(`draft.${draft.id}`, Object.assign(draft, { seen: Date.now() }));
  if (!ids().includes(draft.id)) remember("drafts", [...ids(), draft.id]);
  remember("open-draft", draft.id, "sessionStorage");
}

export function deleteDraft(id) {
  remember(`draft.${id}`, null);
  remember(
    "drafts",
    ids().filter((other) => other !== id),
  );
}

/** The one that this tab had open, or else the latest. */
export const lastDraft = () =>
  savedDraft(recall("open-draft", "sessionStorage")) ?? savedDrafts()[0];

/** A new draft, unless one has these very rules. */
export const draftOf = (rules) =>
  savedDrafts().find((draft) => draft.rules === rules && !draft.pending.length) ?? {
    id: requestId(),
    title: "Untitled",
    rules,
    pending: [],
    strategy: "total",
    aim: "",
  };
