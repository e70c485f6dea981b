// Put each mistake where it is in the form.

import { h } from "../../lib/dom.js";
import { bench } from "../bench.js";
import { Place, liesIn } from "./schema.js";
import { inFormWords } from "./wording.js";

/** @import { Mistake } from "../bench.js" */

/** @param {Element} root The form, as just drawn. */
export function markMistakes(root) {
  if (bench.mistake) mark(root, bench.mistake, "mistake");
  bench.doubts.forEach((doubt, n) => mark(root, doubt, `doubt-${n}`));
}

/** Beside the narrowest part of the form that holds its key. @param {Element} root @param {Mistake} mistake @param {string} id */
function mark(root, mistake, id) {
  const { key, problem } = mistake;
  const reach = (/** @type {Element} */ node) =>
    Math.max(
      0,
      .../** @type {string[]} */ (JSON.parse(node.getAttribute("data-at") ?? "[]"))
        .filter((place) => liesIn(key, place))
        .map((place) => place.length),
    );
  const nodes = [...root.querySelectorAll("[data-at]")];
  const longest = Math.max(0, ...nodes.map(reach));
  const nearest = nodes.filter((node) => longest && reach(node) === longest);
  const node = nearest.findLast((one) => one.contains(document.activeElement)) ?? nearest.at(-1);
  const words = node || !key ? inFormWords(problem) : `${key}: ${problem}`;
  const note = h("p.problem.mistake", { id, key: id }, underlined(mistake), words);
  if (!node) return root.prepend(note);
  if (node.matches(".item, .fold")) return node.firstElementChild?.after(note);
  // After the row of fields, which has room for a sentence where one narrow field has not.
  (node.closest(".fields, .sentence, .condition") ?? node).after(note);
  const control = node.matches(".entry") && node.querySelector("input, select, textarea");
  if (!control) return;
  control.setAttribute("aria-invalid", "true");
  control.setAttribute("aria-describedby", id);
}

/** A wrong expression, with the part at fault marked. @param {Mistake} mistake */
function underlined({ key, span }) {
  const steps = [...key.matchAll(/\[(\d+)\]|[^.[]+/g)].map(([name, n]) =>
    n ? Number(n) - 1 : name,
  );
  const { value } = steps.reduce((place, step) => place.child(step), Place.file());
  if (!span || typeof value !== "string") return null;
  const letters = [...value.trim()];
  const [before, wrong, after] = [
    letters.slice(0, span[0]),
    letters.slice(span[0], span[1]),
    letters.slice(span[1]),
  ];
  return h("code", before.join(""), h("mark", wrong.join("")), after.join(""));
}
