import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { siteUrl } from "../lib/site.js";
import { prose } from "./grid.js";
import { openSheet } from "./sheet.js";

/** A game's rules. `query` tells the printable sheet which game or table they are for. */
export function openManual(path, query, key) {
  const print = () =>
    h("a.button", { href: siteUrl(`/sheet?${query}`), target: "_blank" }, "Print");
  openSheet(
    "Rules",
    (blocks) => [prose(blocks), h("p", print())],
    () => api(path, { key }),
  );
}
