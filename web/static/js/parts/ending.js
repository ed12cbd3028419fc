// Ending the night, which is the time to ask about the rounds that have no drinker.

import { h } from "../core/dom.js";
import { game, isLive } from "../core/game.js";
import { t } from "../core/text.js";
import { actThenPlay } from "./actions.js";
import { closeSheet, openSheet } from "./sheet.js";
import { askAbout } from "./unsure.js";
import { button } from "./widgets.js";

export const askToEnd = () => openSheet(endSheet);

function endSheet() {
  if (!isLive()) return null;
  const open = game().open_verdicts;
  return {
    title: t("menu.end_sure"),
    body: [
      h("p", open.length ? t("menu.end_open", { n: open.length }) : t("menu.end_why")),
      open.map((one) => askAbout(one, askToEnd)),
      h(
        "div.row.pinned",
        button(t("app.cancel"), closeSheet),
        button(t(open.length ? "menu.end_anyway" : "menu.end"), () => actThenPlay("end"), "danger"),
      ),
    ],
  };
}
