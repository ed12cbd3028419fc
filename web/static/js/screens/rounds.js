// Every round and every loose drink of this game, the newest first. A tap on one puts it right.

import { h } from "../core/dom.js";
import { amount, game, isWater, player } from "../core/game.js";
import { t } from "../core/text.js";
import { withFetched } from "../parts/fetched.js";
import { icon } from "../parts/icons.js";
import { roundInBrief } from "../parts/narration.js";
import { drinkSheet, openRound } from "../parts/round.js";
import { openSheet } from "../parts/sheet.js";
import { nameTag } from "../parts/widgets.js";

export const rounds = () =>
  withFetched(`/api/v1/games/${game().id}/rounds`, ({ rounds: rows, drinks }) => {
    const newestFirst = [...rows, ...drinks].sort((one, other) => one.round - other.round).reverse();
    return h(
      "div.page",
      h("div.page-title", h("h2", t("rounds.title")), h("p.hint", t(newestFirst.length ? "rounds.how" : "games.none"))),
      h(
        "ol.rounds",
        newestFirst.map((one) => (one.why ? drinkLine(one) : roundLine(one))),
      ),
    );
  });

const line = (key, props, number, what, detail, who) =>
  h(
    "li",
    { key },
    h("button", props, h("b.round-number", number), h("span.what", h("b", what), h("small", detail)), who),
  );

function roundLine(row) {
  const { round, kind, open, drinks, can } = row;
  const id = can.includes("name_drinker") ? row.drinker : row.player;
  const unnamed = open || !can.includes("name_drinker") ? "rounds.unknown" : "unsure.nobody";
  const [what, detail] = roundInBrief(row);
  const who = [
    kind !== "void" && (id === null ? h("span.unnamed", t(unnamed)) : nameTag(player(id))),
    drinks > 0 && h("small", isWater(row) && icon("water"), amount(drinks)),
  ];
  const props = { class: open && "open", disabled: !can.length, onclick: () => openRound(row) };
  return line(`round ${round}`, props, round, what, detail, h("span.whose", who));
}

function drinkLine(drink) {
  const who = drink.player === null ? h("span.unnamed", t("rounds.withdrawn")) : nameTag(player(drink.player));
  const props = { class: "loose", onclick: () => openSheet(drinkSheet, drink) };
  return line(`drink ${drink.id}`, props, "+", t(`rounds.${drink.why}`), null, h("span.whose", who));
}
