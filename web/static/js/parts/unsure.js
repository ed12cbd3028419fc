// What the cup would like to be told, while play goes on: who drank, and whose turn it is.

import { h } from "../core/dom.js";
import { game, player } from "../core/game.js";
import { go } from "../core/store.js";
import { t } from "../core/text.js";
import { turnSheet } from "./corrections.js";
import { icon } from "./icons.js";
import { askWhoDrank } from "./round.js";
import { openSheet } from "./sheet.js";

export const askButton = (label, onclick) =>
  h("button.debt.unsure", { key: label, onclick }, h("span", label), icon("edit"));

export const askAbout = (open, then) => askButton(t(`unsure.who_${open.origin}`, open), () => askWhoDrank(open, then));

export function openVerdicts() {
  const [latest, ...older] = [...game().open_verdicts].reverse();
  return h(
    "div.stack",
    latest && askAbout(latest),
    older.length > 0 && askButton(t("unsure.older", { n: older.length }), () => go("rounds")),
  );
}

export const unsureTurn = () =>
  game().turn_unsure && askButton(t("unsure.turn", player(game().turn)), () => openSheet(turnSheet));
