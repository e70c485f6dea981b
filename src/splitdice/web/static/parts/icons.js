import { h } from "../lib/dom.js";

const PATHS = {
  advice: "M9 18h6M10 22h4M9 15c0-2-3-3-3-7a6 6 0 0 1 12 0c0 4-3 5-3 7z",
  close: "M6 6l12 12M18 6 6 18",
  invite: "M2 21c0-8 14-8 14 0M9 4a4 4 0 1 0 .01 0M19 7v6M16 10h6",
  menu: "M4 6h16M4 12h16M4 18h16",
  rules: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1v14",
  seats: "M4 8h15l-4-4M20 16H5l4 4",
  tools: "M12 2l9 5v10l-9 5-9-5V7zM12 8v8M8 12h8",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
