// Everything that is not a move.

import { isJoined } from "../core/api.js";
import { canStayAwake } from "../core/awake.js";
import { h } from "../core/dom.js";
import { game, isLive, UNITS } from "../core/game.js";
import { facts, go, store, update } from "../core/store.js";
import { language, reasonText, setLanguage, t } from "../core/text.js";
import { act, actThenPlay } from "./actions.js";
import { calibrateButton } from "./calibrating.js";
import { correctionsSheet } from "./corrections.js";
import { askToEnd } from "./ending.js";
import { icon } from "./icons.js";
import { joinSheet } from "./join.js";
import { seatingSheet } from "./seats.js";
import { openSheet } from "./sheet.js";
import { button, choices, section, toggle } from "./widgets.js";

const SAYS = ["all", "verdicts", "silent"];

const tile = (picture, key, onclick) => h("button.tile", { key, onclick }, icon(picture), t(key));

export const unitChoices = (unit, pick) =>
  choices(
    UNITS.map((one) => [one, t(`unit.name_${one}`)]),
    unit,
    pick,
  );

export function menuSheet() {
  const { paused, quiet, announcer } = store.view;
  const inCharge = isJoined() && isLive();
  const speak = (chosen) =>
    setLanguage(chosen).then(
      () => update(),
      () => update({ problem: reasonText("offline") }),
    );
  return {
    title: t("menu.title"),
    anyGame: true,
    body: [
      h(
        "div.tiles",
        inCharge && [
          tile("undo", "fix.title", () => openSheet(correctionsSheet)),
          tile("pause", paused ? "pause.go_on" : "menu.pause", () => actThenPlay("pause", { on: !paused })),
          tile("edit", "menu.seats", () => openSheet(seatingSheet)),
          tile("flag", "menu.end", askToEnd),
        ],
        isJoined()
          ? tile("plus", "menu.new_game", () => go("setup"))
          : tile("plus", "join.title", () => openSheet(joinSheet)),
        isLive() && tile("table", "table.title", () => go("table")),
        game() && tile("list", "rounds.title", () => go("rounds")),
        tile("book", "games.title", () => go("games")),
      ),
      choices(
        facts.languages.map((one) => [one, t(`language.${one}`)]),
        language(),
        speak,
      ),
      inCharge &&
        section(
          t("setup.unit"),
          unitChoices(game().unit, (unit) => act("set_unit", { unit })),
        ),
      isJoined() &&
        section(
          t("menu.cup"),
          h(
            "div.field.says",
            { role: "group", "aria-label": t("menu.announcer") },
            t("menu.announcer"),
            choices(
              SAYS.map((says) => [says, t(`menu.says_${says}`)]),
              announcer,
              (says) => act("announcer", { says }),
            ),
          ),
          toggle(t("menu.quiet"), quiet, (on) => act("quiet", { on })),
          h(
            "div.row",
            button(t("owner.title"), () => go("owner")),
            calibrateButton(),
          ),
          h("p.hint", t("menu.invite", { address: location.host })),
          h("p.code", store.code),
        ),
      !canStayAwake && h("p.hint", t("menu.sleeps")),
    ],
  };
}
