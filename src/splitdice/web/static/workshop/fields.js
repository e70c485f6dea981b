// The form's controls. Each stands for a path in the rules file, and shows its own mistakes.

import { button, h } from "../lib/dom.js";
import { bench, change } from "./bench.js";

const same = (a, b) => String(a).toLowerCase() === String(b).toLowerCase();

/** A table's entry, by a name in any letter case. */
export const entry = (table, name) =>
  table?.[Object.hasOwn(table, name) ? name : Object.keys(table).find((key) => same(key, name))];

export const written = (path) =>
  path.reduce(
    (node, step) => (node && typeof node === "object" ? entry(node, step) : undefined),
    bench.outline,
  );

/** A path as a mistake names it: `bands[2].to`. */
const keyOf = (path) =>
  path
    .map((step) => (typeof step === "number" ? `[${step + 1}]` : `.${step}`))
    .join("")
    .slice(1);

/** The setting that a value such as `-$goal` follows, and the number that this comes to. */
function followed(value) {
  const [, sign, name] = /^(-?)\$(.+)$/.exec(value) ?? [];
  const setting = name && bench.outline.settings?.[name];
  return setting && { name, number: (sign ? -1 : 1) * setting.default };
}

export const numberAt = (path, usual) => followed(written(path))?.number ?? written(path) ?? usual;

/** Props for an element beside which mistakes at or below `path` are shown. */
export const at = (path, also) => ({
  "data-at": JSON.stringify([keyOf(path), also].filter(Boolean)),
});

function labelled(label, path, control, help, also) {
  return h(
    "div.entry",
    { key: keyOf(path), ...at(path, also) },
    h("label.field", h("span", label), control),
    help,
  );
}

const hint = (text) => text && h("p.soft", text);

/** `empty` is what a cleared field writes. Without it, clearing the field changes nothing. */
export function number(label, path, { usual = "", empty, placeholder, help, name, zero = 0 } = {}) {
  const link = followed(written(path));
  const value = numberAt(path, usual);
  const control = h("input", {
    type: "number",
    placeholder,
    "aria-label": name,
    "data-value": Number.isFinite(value) ? value : "",
    oninput: ({ target }) =>
      target.value !== "" && change(path, Number(target.value) || (link ? 0 : zero)),
    onchange: ({ target }) => target.value === "" && empty !== undefined && change(path, empty),
  });
  const untie = () => change(path, link.number, true);
  const tie =
    link &&
    h(
      "p.soft.tie",
      `Tied to “${link.name}” `,
      button("Untie", untie, { "aria-label": `Untie ${name ?? label}` }),
    );
  return labelled(label, path, control, tie || hint(help), link && `settings.${link.name}`);
}

/** A `whole` value is sent when the field is left, where its parts would be mistakes on the way. */
export function text(label, path, options = {}) {
  const { value = written(path) ?? "", read = (typed) => (typed.trim() ? typed : null) } = options;
  const { rows, whole, placeholder, help, name, most } = options;
  const control = h(rows ? "textarea" : "input", {
    rows,
    placeholder,
    maxlength: most,
    autocomplete: "off",
    "aria-label": name,
    "data-value": value,
    [whole ? "onchange" : "oninput"]: ({ target }) => change(path, read(target.value)),
  });
  return labelled(label, path, control, hint(help));
}

/** A list, with one entry to a line. */
export function lines(label, path, options) {
  const read = (typed) => (typed.trim() ? typed.split("\n").filter((line) => line.trim()) : null);
  return text(label, path, { rows: 3, value: (written(path) ?? []).join("\n"), read, ...options });
}

/** `choices` are `[value, words]`, and the first is what an absent key means. */
export function pick(label, path, choices, help) {
  const chosen = choices.findIndex(([value]) => same(value, written(path)));
  const control = h(
    "select",
    {
      "data-value": Math.max(chosen, 0),
      onchange: ({ target }) => change(path, choices[target.value][0]),
    },
    choices.map(([, words], n) => h("option", { value: n }, words)),
  );
  return labelled(label, path, control, hint(help));
}

export function flag(label, path, name) {
  const box = h("input", {
    type: "checkbox",
    "aria-label": name,
    "data-value": written(path) ? "on" : "",
    onchange: ({ target }) => change(path, target.checked || null),
  });
  return h("div.entry.flag", { key: keyOf(path), ...at(path) }, h("label.check", box, label));
}

export const remove = (what, path, value = null) =>
  button("Remove", () => change(path, value), {
    class: "quiet danger small",
    "aria-label": `Remove ${what}`,
  });

export const section = (title, props, about, ...children) =>
  h(
    "details.card.part",
    { key: title, open: true, ...props },
    h("summary", h("h2", title)),
    h("div.stack", hint(about), children),
  );

/** Show each control's value, except in the one that is being typed in. */
export function fillControls(root) {
  for (const control of root.querySelectorAll("[data-value]")) {
    const { value } = control.dataset;
    const typing = control === document.activeElement && control.tagName !== "SELECT";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (!typing && control.value !== value) control.value = value;
  }
}

const FORM_WORDS = [
  [/^This key is missing\. /, ""],
  ["Write something between the quotes.", "Fill it in."],
  ["an at_max or an at_min", "an ending at its top or its bottom"],
  ["at_min or at_max", "track"],
  ["Use per_die or per_pip.", "Score for each die or pip instead."],
  ["Add a line such as hit = 4 under [dice].", "Say under Dice what counts as one."],
  ["arc --best longest shows", "The map of best play for the longest story shows"],
  ["Use tune", "Move the endings"],
  [/(above|between min and) max\b/, "$1 the top"],
  [/(above|below|between) min\b/, "$1 the bottom"],
];

/** A message about the file, in the words that the form uses for the same things. */
export const inFormWords = (message) =>
  FORM_WORDS.reduce((said, [from, to]) => said.replace(from, to), message);

/** Put a mistake beside the narrowest part of the form that holds its key. */
export function placeMistake(root, { key, problem }) {
  const holds = (place) =>
    same(place, key.slice(0, place.length)) && ["", ".", "["].includes(key.charAt(place.length));
  const reach = (node) =>
    Math.max(
      0,
      ...JSON.parse(node.dataset.at)
        .filter(holds)
        .map((place) => place.length),
    );
  const nodes = [...root.querySelectorAll("[data-at]")];
  const longest = Math.max(0, ...nodes.map(reach));
  const nearest = nodes.filter((node) => longest && reach(node) === longest);
  const node = nearest.find((one) => one.contains(document.activeElement)) ?? nearest.at(-1);
  const note = h(
    "p.problem.mistake",
    { id: "mistake", key: "mistake" },
    node || !key ? inFormWords(problem) : `${key}: ${problem}`,
  );
  if (!node) return root.prepend(note);
  // After the row of fields, which has room for a sentence where one narrow field has not.
  const row = node.matches(".entry") && node.closest(".fields");
  if (row) row.after(note);
  else if (node.matches("details")) node.firstChild.after(note);
  else node.append(note);
  for (let shut = node.closest("details"); shut; shut = shut.parentNode.closest("details"))
    shut.open = true;
  const control = node.matches(".entry") && node.querySelector("input, select, textarea");
  if (!control) return;
  control.setAttribute("aria-invalid", true);
  control.setAttribute("aria-describedby", "mistake");
}
