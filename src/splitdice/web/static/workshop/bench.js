// The draft on the bench, kept in step with the server's reading of it.
//
// The text is the one source of truth. The form sends changes, the server writes them into the
// text, and both the form and the charts are drawn from its reply. Nothing waits on a timer: one
// edit is in flight at a time, and those made meanwhile go together in the next.

import { api, requestId } from "../lib/api.js";
import { saveDraft, savedDraft } from "./drafts.js";

const RETRY_MS = 1500;
const MOST_CHANGES = 200;
const MOST_UNDONE = 100;

/** The server cancels this tab's older job when a newer one comes under the same name. */
export const client = requestId();

export const bench = { draft: null, redraw() {} };

let unread = false;
let sending = null;
let latestStudy = 0;
let lastTouched = null;

export function open(draft) {
  const blank = {
    outline: null,
    mistake: null,
    problem: "",
    study: null,
    refusal: "",
    studied: "",
  };
  Object.assign(bench, blank, { draft, history: [], studying: false, read: false });
  lastTouched = null;
  latestStudy += 1;
  touch();
}

/** Put `value` at `path` in the rules. Null removes what is there. */
export function change(path, value, detach = false) {
  // Typing in one field is one step to undo, but each removal is its own.
  remember(value === null ? null : path.join("."));
  bench.draft.pending.push({ path, value, detach });
  touch();
}

export function tune(rolls) {
  remember(null);
  bench.draft.pending.push({ rolls });
  touch();
}

export function retype(rules, kind = "text") {
  remember(kind);
  Object.assign(bench.draft, { rules, pending: [] });
  touch();
}

export function undo() {
  lastTouched = null;
  Object.assign(bench.draft, bench.history.pop());
  touch();
}

/** Change the strategy, the aim or the pinned rules. */
export function ask(wishes) {
  saveDraft(Object.assign(bench.draft, wishes));
  if (!sending) study();
  bench.redraw();
}

/** Resolves once the server has read every edit so far. */
export const settled = () => sending;

/** The text with every change in it. This needs no server unless a change is still on its way. */
export async function wholeText() {
  if (bench.draft.pending.length) await sending;
  return bench.draft.rules;
}

export const isBusy = () => Boolean(sending) || bench.studying;

function remember(kind) {
  const { rules, pending } = bench.draft;
  if (kind === null || kind !== lastTouched) bench.history.push({ rules, pending: [...pending] });
  bench.history.splice(0, bench.history.length - MOST_UNDONE);
  lastTouched = kind;
}

function touch(save = true) {
  if (save) saveDraft(bench.draft);
  unread = true;
  sending ??= send();
  bench.redraw();
}

async function send() {
  while (unread) {
    unread = false;
    await sendEdits(bench.draft);
  }
  sending = null;
  study();
  bench.redraw();
}

async function sendEdits(draft) {
  const { rules, pending, strategy } = draft;
  // Tuning goes alone, so that a refusal of it takes no other change with it.
  const tuning = pending.findIndex((one) => one.rolls);
  const taken = pending.slice(0, tuning < 0 ? MOST_CHANGES : Math.min(tuning || 1, MOST_CHANGES));
  const changes = taken.filter((one) => one.path);
  const body = {
    client,
    rules,
    changes,
    rolls: taken.at(-1)?.rolls,
    strategy: bench.study?.strategy ?? strategy,
  };
  const reply = await api("/workshop/edits", { body }).catch((error) => error);
  if (draft !== bench.draft || pending !== draft.pending) return;
  const failed = reply instanceof Error;
  const passing =
    failed && (reply.status === 0 || [409, 429].includes(reply.status) || reply.status > 500);
  bench.problem = failed && reply.status !== 409 ? reply.message : "";
  if (passing) {
    unread = true;
    bench.redraw();
    return new Promise((resume) => setTimeout(resume, reply.status === 409 ? 0 : RETRY_MS));
  }
  pending.splice(0, taken.length);
  unread ||= pending.length > 0;
  if (failed && !taken.length)
    Object.assign(bench, {
      outline: null,
      mistake: { problem: reply.message, key: "" },
      problem: "",
    });
  if (!failed) {
    Object.assign(bench, { outline: reply.outline, mistake: reply.mistake });
    Object.assign(draft, {
      rules: reply.rules,
      title: String(reply.outline?.title || draft.title),
    });
    if (!reply.mistake) draft.good = reply.rules;
  }
  bench.read = true;
  // Merely reading must not write over what another tab has saved since.
  if (taken.length || savedDraft(draft.id)?.rules === rules) saveDraft(draft);
}

async function study() {
  const { good, pinned, strategy, aim } = bench.draft;
  const body = { client, rules: good, pinned, strategy, aim };
  const question = JSON.stringify(body);
  const mine = ++latestStudy;
  bench.studying = Boolean(good) && question !== bench.studied;
  if (!bench.studying) return;
  const reply = await api("/workshop/studies", { body }).catch((error) => error);
  if (mine !== latestStudy) return;
  if (reply.code === "superseded") return sending || study();
  const failed = reply instanceof Error;
  Object.assign(
    bench,
    failed
      ? { refusal: reply.message, studied: "" }
      : { study: reply, refusal: "", studied: question },
  );
  bench.studying = false;
  bench.redraw();
}

// Another tab has changed this draft, and carrying on from the old text would undo its work.
addEventListener("storage", () => {
  const theirs = bench.draft && savedDraft(bench.draft.id);
  if (
    !theirs ||
    theirs.pending.length ||
    theirs.seen <= bench.draft.seen ||
    theirs.rules === bench.draft.rules
  )
    return;
  remember(null);
  bench.draft = theirs;
  touch(false);
});
