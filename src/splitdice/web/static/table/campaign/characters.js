// A character's sheet. Each field and entry is saved by itself, so that two people's edits merge.

import { download } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { NAME_LENGTH, NOTE_LENGTH } from "../../lib/limits.js";
import { siteUrl } from "../../lib/site.js";
import { openSheet } from "../../parts/sheet.js";
import { amendDraft } from "../answering/forms.js";
import { attempt, useTool } from "../moves.js";
import { mayWriteOn, rankText } from "../sheets.js";
import { character, query, route, table, watching } from "../state.js";
import { listedTools, openForm, toolsFor } from "./tools.js";

/** @import { Character, Entry, Field, Prompt, SheetField, Values } from "../../lib/types.js" */

const MOST = 1_000_000;
/** The version of a field or an entry that is not yet written. */
const NEW = "new";

/** @type {(type: Field["type"], id: string, label: string, more?: Partial<Field>) => Field} */
const formField = (type, id, label, more) =>
  /** @type {Field} */ ({ type, id, label, default: "", limit: NAME_LENGTH, ...more });
/** @param {SheetField} field */
const range = ({ rule }) => ({ min: rule.min ?? -MOST, max: rule.max ?? MOST });

/**
 * The view leaves out the two fields that everyone has, until they are written.
 * @param {number} seat
 * @returns {SheetField[]}
 */
function sheetOf(seat) {
  const sheet = character(seat)?.sheet ?? [];
  const blanks = Object.entries({ description: "Description", notes: "Notes" })
    .filter(([id]) => !sheet.some((field) => field.id === id))
    .map(([id, label]) => ({ id, label, value: "", seen: NEW, rule: { type: "text" } }));
  return [...sheet, ...blanks];
}

/**
 * @param {number} seat
 * @param {SheetField} field
 * @param {string} id The tool that saves it.
 * @param {object} edit
 * @param {Field[]} edit.fields
 * @param {(field: SheetField) => string} edit.seen The version of what is being edited.
 * @param {string} [edit.was] An entry's name until now.
 * @param {unknown} [edit.beside]
 */
function openEdit(seat, field, id, { fields, seen, was, beside }) {
  const version = formField("text", "seen", "", { default: seen(field), unasked: true });
  const form = { id, subject: `${seat} ${field.id} ${was ?? ""}`, fields: [...fields, version] };
  /** @param {Values} values */
  async function save(values) {
    const texts = Object.entries(values).map(([name, value]) => [name, `${value}`]);
    const whose = { who: `${seat}`, field: field.id, ...(was && { was }) };
    if (await useTool(id, { ...Object.fromEntries(texts), ...whose })) {
      openCharacter(seat);
      return true;
    }
    // After a clash has been shown, saving again is a decision to write over the other's.
    const now = sheetOf(seat).find((one) => one.id === field.id);
    if (now) amendDraft(form, { seen: seen(now) });
    return false;
  }
  openForm(`${character(seat)?.name}: ${field.label}`, form, save, () => ({
    below: field.rule.help && h("p.soft", field.rule.help),
    beside: [button("Back", () => openCharacter(seat)), beside],
  }));
}

/** @type {(seat: number, field: SheetField) => void} */
function editValue(seat, field) {
  const start = { default: /** @type {string | number} */ (field.value) };
  const box =
    field.rule.type === "number"
      ? formField("number", "value", field.label, { ...start, ...range(field) })
      : formField("text", "value", field.label, { ...start, limit: NOTE_LENGTH });
  openEdit(seat, field, "edit-sheet", { fields: [box], seen: ({ seen }) => seen });
}

/** @param {SheetField} field */
const entriesOf = ({ value }) => /** @type {Entry[]} */ (value);

/** @type {(field: SheetField, entry?: Entry) => Field[]} */
function rankField(field, entry) {
  const ranks = Object.values(field.rule.ranks ?? {});
  if (ranks.length) {
    const options = ranks.map((rank) => ({ key: `${rank}`, label: rankText(field, rank) }));
    return [formField("pick", "rank", "Rank", { options, default: entry?.rank ?? null })];
  }
  const { min, max } = range(field);
  const start = entry?.rank ?? Math.min(max, Math.max(min, 0));
  return field.rule.ranked
    ? [formField("number", "rank", "Rank", { min, max, default: start })]
    : [];
}

/** @type {(seat: number, field: SheetField, entry?: Entry) => void} */
function editEntry(seat, field, entry) {
  const name = formField("text", "name", "Name", { default: entry?.name ?? null });
  async function remove() {
    const value = { who: `${seat}`, field: field.id, name: entry?.name ?? "" };
    if (await useTool("remove-entry", value)) openCharacter(seat);
  }
  openEdit(seat, field, "edit-entry", {
    fields: [name, ...rankField(field, entry)],
    seen: (now) =>
      now.seen_entries?.[entriesOf(now).findIndex(({ name }) => name === entry?.name)] ?? NEW,
    was: entry?.name,
    beside: entry && button("Remove", remove, { class: "danger" }),
  });
}

/** @type {(seat: number, field: SheetField, writes: boolean) => unknown} */
function list(seat, field, writes) {
  /** @param {Entry} entry */
  function row(entry) {
    const { name, rank, ticked } = entry;
    const words = [h("span", name), rank != null && h("span.soft", ` ${rankText(field, rank)}`)];
    const value = { who: `${seat}`, field: field.id, name, was: name };
    const tick = h("input", {
      type: "checkbox",
      checked: ticked,
      disabled: !writes,
      "aria-label": `${name}: ${field.rule.tick}`,
      "data-controlled": true,
      onchange: () => useTool("edit-entry", { ...value, ticked: ticked ? "no" : "yes" }),
    });
    return h(
      "li",
      { key: name },
      writes ? button(words, () => editEntry(seat, field, entry)) : h("p", words),
      field.rule.tick && h("label.check", tick, h("small", field.rule.tick)),
    );
  }
  const entries = entriesOf(field);
  return entries.length ? h("ul.bare.entries", entries.map(row)) : h("p.soft", field.rule.help);
}

/** @type {(seat: number, field: SheetField, writes: boolean) => unknown} */
function section(seat, field, writes) {
  const { id, label, value, rule } = field;
  const isList = rule.type === "list";
  const edit = button(
    isList ? "Add" : "Edit",
    () => (isList ? editEntry : editValue)(seat, field),
    {
      class: "quiet",
      "aria-label": `${isList ? "Add to" : "Edit"} ${label}`,
    },
  );
  return (
    (writes || `${value}`) &&
    h(
      "section.sheet-field",
      { key: id },
      h(
        "header",
        h("h3", label, rule.secret && h("small.soft", " secret")),
        rule.type === "number" && h("b", `${value}`),
        writes && edit,
      ),
      isList && list(seat, field, writes),
      rule.type === "text" && (value ? h("p.written", value) : h("p.soft", rule.help)),
    )
  );
}

/** @param {Character} one */
function carrying({ seat, name }) {
  const save = () =>
    download(route(`/characters/${seat}${query()}`), `${name}.json`, { key: table.held.key });
  const href = siteUrl(`/sheet?table=${table.id}&character=${seat}`);
  return [
    h("a.button", { href, target: "_blank", rel: "opener" }, "Print"),
    button("Save as a file", attempt(save)),
  ];
}

/** @param {number} seat The character's number. */
export function openCharacter(seat) {
  /** @param {Prompt[]} tools */
  function draw(tools) {
    const one = character(seat);
    if (!one) return h("p", "This character has left the story.");
    const all = [...table.view.prompts.filter(({ place }) => place === "menu"), ...tools];
    const blank = mayWriteOn(one) && one.sheet.every(({ value }) => !value || !`${value}`);
    const ready = all.filter(
      ({ fields }) => blank && fields?.some(({ samples }) => Object.keys(samples ?? {}).length),
    );
    const rest = all.filter((tool) => !ready.includes(tool));
    return [
      toolsFor(ready, "who", `${seat}`),
      h(
        "div",
        sheetOf(seat).map((field) => section(seat, field, mayWriteOn(one))),
      ),
      h("div.menu", toolsFor(rest, "who", `${seat}`), carrying(one)),
    ];
  }
  openSheet(character(seat)?.name, draw, async () => (watching() ? [] : listedTools()));
}
