// What fills the screen for the whole table: a verdict, a special, a ruleta. It stays until a tap or the next move.

import { isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { game, isWater, nameOf, penalty, player, roundFrom } from "../core/game.js";
import { store, update } from "../core/store.js";
import { t } from "../core/text.js";
import { canCorrectVerdict, correctVerdict } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { outcome } from "../parts/outcome.js";
import { payDebt } from "../parts/owed.js";
import { photo, showsUndersides } from "../parts/photo.js";
import { receiptForTap } from "../parts/receipt.js";
import { openRound } from "../parts/round.js";
import { wheel } from "../parts/wheel.js";
import { button, dice, die, fitted, seatColour } from "../parts/widgets.js";

const judged = ({ dice: faces }) => (faces ? [dice(faces), photo(game().photo)] : icon("flag"));

const EVIDENCE = {
  verdict: judged,
  open_verdict: (open) => (open.face ? die(open.face) : judged(open)),
  special_shown: (event) => dice(event.dice),
  ruleta_spun: ({ player: by, face }) => [wheel(roundFrom(by), game().last_round.drinker), die(face)],
  handed_out: ({ to }) => to.map(() => icon("glass")),
  drank: () => icon("warning"),
};

let felt = null;

export function moment() {
  const told = outcome();
  // The stage shows a ruleta's wheel.
  if (!told || told.cause.effect === "ruleta" || told.cause.state === store.seenMoment) return null;
  const { cause, title, mood, why, quote, notes, drinks } = told;
  const evidence = EVIDENCE[cause.type];
  const close = () => update({ seenMoment: cause.state });
  const goOn = () => {
    receiptForTap()();
    close();
  };
  if (felt !== cause.state && navigator.userActivation?.hasBeenActive)
    navigator.vibrate?.(mood === "lie" ? [200, 80, 200] : 80);
  felt = cause.state;
  return h(
    "section.moment",
    { key: cause.state, class: cause.type === "ruleta_spun" ? "spinning" : mood },
    h("div.moment-title", { role: "alert" }, fitted("h2", title.toUpperCase())),
    h(
      "div.moment-show",
      { tabindex: 0 },
      evidence && h("div.evidence", evidence(cause)),
      quote && h("p.quote", quote),
      why && h("p.why", why),
      told.row && cause.dice && photo(game().photo) && showsUndersides() && h("p.aside", t("verdict.undersides")),
      notes.length > 0 && h("p.note", notes.join(" ")),
    ),
    h("div.moment-result", drinkers(drinks)),
    h("div.moment-buttons.row", isJoined() && nextStep(told, close), button(t("moment.go_on"), goOn, "go-on")),
  );
}

const openLastRound = () => openRound({ ...game().last_round, photo: game().photo });

function nextStep({ cause, row }, close) {
  if (row?.open) return button(t(`table.who_${row.origin}`), openLastRound, "primary");
  if (row)
    return [
      button(t("fix.other_player"), openLastRound),
      canCorrectVerdict() && button(t("fix.other_dice"), correctVerdict),
    ];
  const debt = cause.type === "special_shown" && game().debts.find(({ round }) => round === game().last_round.round);
  const payNow = () => {
    close();
    payDebt(debt);
  };
  return debt && button(t(`moment.${debt.effect}_now`), payNow, "primary");
}

function drinkers(drinks) {
  return h(
    "ul.drinkers",
    { class: drinks.length > 1 && (drinks.length > 3 ? "many" : "few") },
    drinks.map((drink) =>
      h(
        "li",
        { vars: seatColour(player(drink.player)) },
        fitted("b", nameOf(drink.player)),
        h("span", isWater(drink) && icon("water"), penalty(drink)),
      ),
    ),
  );
}
