// Line drawings on a 24-unit square.

import { h } from "../core/dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  book: "M12 6v14M12 6C10 4 6 4 3 5v13c3-1 7-1 9 2 2-3 6-3 9-2V5c-3-1-7-1-9 1",
  check: "M4 13l5 5L20 6",
  close: "M6 6l12 12M18 6L6 18",
  edit: "M4 20l1-5L16 4l4 4L9 19z",
  flag: "M5 21V4h14l-3 4.5L19 13H5",
  glass: "M6 3h12l-2 18H8zM7 9h10",
  help: "M8 8.5a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3M12 19.5v.1",
  list: "M9 6h11M9 12h11M9 18h11M4 6v.1M4 12v.1M4 18v.1",
  menu: "M4 6h16M4 12h16M4 18h16",
  pause: "M8 5v14M16 5v14",
  plus: "M12 5v14M5 12h14",
  table: "M7 3h10v18H7zM7 12h10M3 8v8M21 8v8",
  undo: "M8 4L3 9l5 5M3 9h11a5.5 5.5 0 0 1 0 11h-4",
  up: "M12 20V5M5 11l7-7 7 7",
  warning: "M12 3l10 18H2zM12 10v4M12 17.5v.1",
  water: "M12 3c4 5 6.5 8 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 11 8 8 12 3z",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
