// A form's fields. What is typed is kept as a draft, so that no update can lose it.

import { button, field, h } from "../lib/dom.js";
import { fileText } from "../lib/files.js";
import { answer, report } from "./moves.js";
import { changed, table } from "./state.js";

const LINE_LENGTH = 300;
const MOST_RADIOS = 6;
const MOST_STEPPED = 200;
const drafts = new Map();

const draftName = (prompt) => `${table.view.seat} ${prompt.id}`;

function values(prompt) {
  const draft = drafts.get(draftName(prompt)) ?? {};
  return Object.fromEntries(prompt.fields?.map((one) => [one.id, value(one, draft[one.id])]) ?? []);
}

function value({ type, options, default: usual }, drafted) {
  const open = options?.filter((option) => !option.barred).map((option) => option.key);
  if (type === "pick-many") return (drafted ?? usual ?? []).filter((key) => open.includes(key));
  if (type !== "pick") return drafted ?? usual ?? "";
  return [drafted, usual, open.length === 1 && open[0]].find((key) => open.includes(key)) ?? "";
}

export function fields(prompt) {
  const now = values(prompt);
  return prompt.fields?.map((one) => {
    const set = (value) => {
      drafts.set(draftName(prompt), { ...drafts.get(draftName(prompt)), [one.id]: value });
      changed();
    };
    return h("div", { key: one.id }, CONTROLS[one.type](one, now[one.id], set));
  });
}

export async function submitForm(prompt, form) {
  const name = draftName(prompt);
  if (!(await answer(prompt, values(prompt)))) return;
  drafts.delete(name);
  changed();
  form.reset();
}

const typed = (one, set) => ({
  name: one.id,
  required: one.default == null,
  autocomplete: "off",
  oninput: (event) => set(event.target.value),
});

function text(one, value, set) {
  const props = { ...typed(one, set), maxlength: one.limit };
  const long = one.limit > LINE_LENGTH;
  return field(
    [one.label, one.default === "" && !one.label.includes("(") && h("span.soft", " (optional)")],
    long ? h("textarea", { ...props, rows: 4 }, value) : h("input", { ...props, value }),
  );
}

function number(one, value, set) {
  const { min, max, label } = one;
  const input = h("input", {
    ...typed(one, set),
    type: "number",
    min,
    max,
    value,
    "aria-label": label,
  });
  const step = (by, sign, name) =>
    button(
      sign,
      ({ currentTarget }) => {
        const box = currentTarget.parentNode.querySelector("input");
        box.value = Math.min(max, Math.max(min, Number(box.value) + by));
        set(box.value);
      },
      { "aria-label": `${name}: ${label}` },
    );
  const span =
    max - min <= MOST_STEPPED && !label.includes("(") && h("span.soft", ` (${min} to ${max})`);
  return h(
    "div.field",
    h("span", label, span),
    h("div.stepper", step(-1, "−", "Less"), input, step(1, "+", "More")),
  );
}

function checks(one, type, isOn, onchange, hint) {
  const check = ({ key, label, detail, barred }) =>
    h(
      "label.check",
      { key },
      h("input", {
        type,
        name: one.id,
        value: key,
        checked: isOn(key),
        disabled: Boolean(barred),
        required: type === "radio",
        onchange,
      }),
      h("span", label, (barred || detail) && h("small", barred || detail)),
    );
  return h(
    "fieldset.field",
    h("legend", one.label, hint && h("span.soft", hint)),
    h("div.row", one.options.map(check)),
  );
}

function pick(one, value, set) {
  const onchange = (event) => set(event.target.value);
  if (one.options.length <= MOST_RADIOS)
    return checks(one, "radio", (key) => key === value, onchange);
  const option = ({ key, label, detail, barred }) =>
    h(
      "option",
      { key, value: key, selected: key === value, disabled: Boolean(barred) },
      label,
      detail && ` (${detail})`,
    );
  const blank = one.default == null && h("option", { value: "" }, "Choose…");
  return field(
    one.label,
    h(
      "select",
      { name: one.id, required: Boolean(blank), onchange },
      blank,
      one.options.map(option),
    ),
  );
}

function pickMany(one, value, set) {
  const onchange = ({ target }) => set(new FormData(target.form).getAll(one.id));
  const count = one.min === one.max ? one.min : `${one.min} to ${one.max}`;
  return checks(one, "checkbox", (key) => value.includes(key), onchange, ` (pick ${count})`);
}

function file(one, value, set) {
  const samples = Object.keys(one.samples ?? {});
  async function onchange({
    target: {
      files: [chosen],
    },
  }) {
    if (chosen) await fileText(chosen).then(set, (error) => report(error.message));
  }
  const sample = (name) => button(name, () => set(name), { "aria-pressed": name === value });
  return h(
    "fieldset.stack",
    h("legend", h("b", one.label)),
    h("div.row", samples.map(sample)),
    field(
      samples.length ? "Or a file of your own" : "File",
      h("input", { type: "file", onchange }),
    ),
  );
}

const CONTROLS = { text, number, pick, "pick-many": pickMany, file };
