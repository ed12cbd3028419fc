// What the holder can do now.

import { h } from "../core/dom.js";
import { can, game, isWorking, nameOf, receiver, targets } from "../core/game.js";
import { store } from "../core/store.js";
import { language, t } from "../core/text.js";
import { act, actAndClose } from "./actions.js";
import { keysHint } from "./keys.js";
import { ladder } from "./ladder.js";
import { openSheet } from "./sheet.js";
import { button, faceButtons, playerButtons, shortened } from "./widgets.js";

export function moves() {
  const { phase, thrown, claims, duel, rules, doubt } = game();
  if (phase === "ruleta") {
    return h(
      "div.stack",
      h("p.hint", t(isWorking("camera") ? "ruleta.throw" : "ruleta.tap")),
      faceButtons(t("ruleta.die"), (face) => act("ruleta", { face })),
    );
  }
  const byHand = (!isWorking("camera") || store.view.view === "above") && can("throw");
  const isOpen = duel && rules.open_duel;
  const lastThrow = duel && !isOpen && duel.throws >= rules.duel_throws;
  const hint = lastThrow ? (rules.free_pairs ? "duel.last_but_pair" : "duel.last") : isOpen ? "duel.open" : null;
  return h(
    "div.stack",
    hint && h("p.hint", t(hint, { throws: throwsInWords(rules) })),
    h(
      "div.row.main-moves",
      !thrown && can("lift") && button(t("play.lift"), () => act("lift"), "lift big"),
      byHand && (!thrown || duel || doubt) && button(t("play.i_threw"), () => act("throw"), "primary big"),
    ),
    !thrown && claims.length > 0 && h("p.hint", t("play.or_pass")),
    ladder(),
    h(
      "div.row.side-moves",
      can("show") && button(t("play.show"), () => act("show")),
      byHand &&
        thrown &&
        duel &&
        !isOpen &&
        rules.free_pairs &&
        button(t("duel.after_pair"), () => act("throw", { after_pair: true })),
      // After a throw, it means that a claim went unheard.
      thrown && !isOpen && button(t("play.next_lifts", { name: shortened(nameOf(receiver()), 6) }), () => act("lift")),
      can("redirect") && button(t("duel.redirect"), () => openSheet(redirectSheet)),
      can("own_up") && button(t("play.own_up"), () => act("own_up")),
      can("give_up") && button(t("duel.give_up"), () => act("give_up")),
    ),
    store.view.view === "above" && keysHint(),
  );
}

const throwsInWords = ({ kinitos }) => new Intl.ListFormat(language(), { type: "disjunction" }).format(kinitos);

function redirectSheet() {
  if (!game() || !can("redirect")) return null;
  const others = targets().filter(({ id }) => game().claimant_unsure || id !== game().claimant);
  return {
    title: t("play.kinito_for"),
    about: [game().round, game().turn],
    body: playerButtons(others, ({ id }) => actAndClose("redirect", { target: id })),
  };
}
