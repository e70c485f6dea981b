// After the first view, a socket carries only what changed.

/** @import { Line, View } from "../../lib/types.js" */
/** @typedef {{op: "add" | "remove" | "replace", path: string, value?: unknown}} Operation */

const TAIL = 30;

/**
 * @param {View} before
 * @param {{patch?: Operation[], lines?: Line[]}} push A JSON Patch, and new or changed lines.
 * @returns {View}
 */
export function patched(before, { patch = [], lines = [] }) {
  const view = structuredClone(before);
  for (const { op, path, value } of patch) {
    const steps = path.split("/").slice(1);
    const names = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = names.pop() ?? "";
    const holder = names.reduce((part, name) => part[name], /** @type {any} */ (view));
    if (Array.isArray(holder)) {
      const at = last === "-" ? holder.length : Number(last);
      holder.splice(at, op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    } else if (op === "remove") delete holder[last];
    else holder[last] = value;
  }
  const byNumber = new Map(
    [...view.journal.slice(-TAIL), ...lines].map((one) => [one.number, one]),
  );
  const all = [...byNumber.values()].sort((a, b) => a.number - b.number);
  view.journal = all.slice(all.findLastIndex((one) => !byNumber.has(one.number - 1)));
  return view;
}
