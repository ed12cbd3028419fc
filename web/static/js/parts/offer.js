// A cup that was a seat out in one round was likely so in its neighbours. This shows what moving them would do.

import { h } from "../core/dom.js";
import { game, nameOf, player } from "../core/game.js";
import { change } from "../core/store.js";
import { t } from "../core/text.js";
import { actAndClose } from "./actions.js";
import { icon } from "./icons.js";
import { closeSheet } from "./sheet.js";
import { button, nameTag } from "./widgets.js";

const SPARE_ROUNDS = 2; // shown beyond those chosen, for widening the choice

let declined = null;

export const offerKey = () => ["offer", game().id, game().round, game().offer.round, game().offer.seats].join(" ");
export const isDeclined = () => declined === offerKey();

export function offerSheet(draft) {
  const offer = game()?.offer;
  if (!offer) return null;
  const { first, last, then } = { ...offer, then: () => {}, ...draft };
  const isChosen = ({ round }) => first <= round && round <= last;
  const chosen = offer.rounds.filter(isChosen);
  const named = offer.round ?? Infinity;

  // The cup was out for an unbroken stretch, so a tap moves one end of it.
  const flip = ({ round }) => {
    const step = Number(isChosen({ round }));
    if (round < named) change(draft, { first: round + step, last: Math.max(last, round) });
    else change(draft, { first: Math.min(first, round), last: round - step });
  };
  const shown = [
    ...offer.rounds.filter(({ round }) => round < first).slice(-SPARE_ROUNDS),
    ...chosen,
    ...offer.rounds.filter(({ round }) => round > last && round >= first).slice(0, SPARE_ROUNDS),
  ];
  const move = async () => {
    const ends = { first: chosen[0].round, last: chosen.at(-1).round };
    if (await actAndClose("move_rounds", { ...ends, seats: offer.seats })) then();
  };
  const decline = () => {
    declined = offerKey();
    closeSheet();
    then();
  };
  return {
    title: t("offer.title"),
    about: [offer.round, offer.seats],
    body: [
      h("p.hint", t("offer.why", { n: Math.abs(offer.seats) })),
      h(
        "div.moved",
        shown.map((one) => neighbour(one, isChosen(one), () => flip(one))),
      ),
      h(
        "div.stack.pinned.result",
        h("ul", { "aria-label": t("offer.result") }, scoresAfter(chosen)),
        h(
          "div.row",
          button(t("offer.decline"), decline),
          button(t("offer.move", { n: chosen.length }), move, "primary", { disabled: !chosen.length }),
        ),
      ),
    ],
  };
}

const neighbour = ({ round, was, now }, on, onclick) =>
  h(
    "button.toggle",
    { key: round, role: "switch", "aria-checked": on, onclick },
    h("b.round-number", round),
    h(
      "span.change",
      h(on ? "s.clipped" : "span.clipped", was === null ? "?" : nameOf(was)),
      on && nameTag(player(now)),
    ),
    h("span.knob", on && icon("check")),
  );

function scoresAfter(chosen) {
  const total = (key, id) => chosen.reduce((sum, one) => sum + (one[key] === id ? one.drinks : 0), 0);
  return game().players.map((one) => {
    const after = one.drinks - total("drinker_was", one.id) + total("drinker_now", one.id);
    return after !== one.drinks && h("li", h("span.clipped", one.name), h("b", `${one.drinks} → ${after}`));
  });
}
