// What is read from across the table: whose turn it is, and what stands.

import { h } from "../core/dom.js";
import { amount, claimantName, game, player, roundFrom } from "../core/game.js";
import { RISING } from "../core/rules.js";
import { store } from "../core/store.js";
import { t } from "../core/text.js";
import { icon } from "./icons.js";
import { wheel } from "./wheel.js";
import { dice, fitted, seatColour } from "./widgets.js";

export function stage() {
  const { turn, turn_unsure, phase, thrown } = game();
  const holder = player(turn);
  return h(
    "section.stage",
    { class: phase, vars: seatColour(holder) },
    h(
      "div.holder",
      { key: turn },
      h("p.holder-line", h("span", t("play.turn")), thrown && h("span.thrown", icon("check"), t("play.thrown"))),
      fitted("h2.holder-name", turn_unsure ? `${holder.name}?` : holder.name),
    ),
    phase === "duel" ? duel() : phase === "ruleta" ? ruleta() : standing(),
  );
}

function standing() {
  const { claim, claimant, thrown, doubt } = game();
  if (!claim) return h("div.standing", fitted("p.prompt", t(thrown && !doubt ? "play.claim_now" : "play.throw_now")));
  return h(
    "div.standing",
    { key: `${claim} ${claimant}` },
    h("p.said", t("play.says", { name: claimantName() })),
    fitted("p.claim", claim.replace(RISING, "").toUpperCase()),
    claim.endsWith(RISING) && h("p.rising", icon("up"), RISING),
  );
}

function ruleta() {
  return h("div.standing", fitted("p.prompt", t("special.ruleta").toUpperCase()), wheel(roundFrom(game().turn)));
}

function duel() {
  const {
    duel: { stake, throws },
    rules,
  } = game();
  const marks = Array.from({ length: rules.duel_throws }, (_, index) => h("i", { class: index < throws && "spent" }));
  const shown = diceInTheOpen();
  return h(
    "div.standing",
    { key: `duel ${stake}` },
    h("p.said", t(game().claimant_unsure ? "duel.against_somebody" : "duel.against", { name: claimantName() })),
    fitted("p.claim", t(stake > 1 ? "duel.returned" : "duel.first")),
    h(
      "div.duel-facts",
      h("p.stake", h("small", t("duel.stake")), h("b", amount(stake))),
      shown && dice(shown),
      h("p.throws", h("small", t("duel.throws", { used: throws, all: rules.duel_throws })), h("span", marks)),
    ),
  );
}

function diceInTheOpen() {
  const last = store.view.recent.filter((event) => ["revealed", "undone", "corrected"].includes(event.type)).pop();
  return game().dice_seen && last?.dice;
}
