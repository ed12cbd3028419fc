// The screen that lies on the table all night.

import { isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { game, told } from "../core/game.js";
import { go } from "../core/store.js";
import { t } from "../core/text.js";
import { moves } from "../parts/moves.js";
import { logSheet, narrate } from "../parts/narration.js";
import { debts, rulesInForce } from "../parts/owed.js";
import { notice, question } from "../parts/questions.js";
import { scores } from "../parts/seats.js";
import { openSheet } from "../parts/sheet.js";
import { stage } from "../parts/stage.js";
import { openVerdicts, unsureTurn } from "../parts/unsure.js";
import { button } from "../parts/widgets.js";

export function play() {
  const last = told().at(-1);
  return h(
    "div.play",
    { class: game().question && "asked" },
    stage(),
    h("div.controls.stack", notice(), question() || (isJoined() && moves())),
    h(
      "div.tally.stack",
      openVerdicts(),
      unsureTurn(),
      debts(),
      scores(),
      game().reversed && h("p.hint", t("play.reversed")),
      game().confessions && h("p.hint", t("play.confessing")),
      rulesInForce(),
      h(
        "div.row.history",
        last &&
          h(
            "button.ticker",
            { onclick: () => openSheet(logSheet) },
            h("span.clipped", { "aria-live": "polite" }, narrate(last)),
            h("small", t("play.log")),
          ),
        game().last_round && button(t("rounds.title"), () => go("rounds")),
      ),
    ),
  );
}
