// Putting one finished round right, or one drink that belongs to no round. A `row` is a round as the cup lists it.

import { h } from "../core/dom.js";
import { amount, game, likelyFirst } from "../core/game.js";
import { t } from "../core/text.js";
import { actAndClose } from "./actions.js";
import { correctDice } from "./corrections.js";
import { roundInWords } from "./narration.js";
import { offerSheet } from "./offer.js";
import { closeSheet, openSheet } from "./sheet.js";
import { button, dice, playerButtons, section } from "./widgets.js";

const NAMINGS = ["drinker_named", "shower_named", "corrected"];

// Those who have left may have lost a round before they did.
const everyone = (likely = []) =>
  likelyFirst(
    [...game().players].sort((one, other) => one.left - other.left),
    likely,
  );

// `then` runs once it has been answered.
export const openRound = (row, then = () => {}) => openSheet(roundSheet, { row, then });

export function askWhoDrank(open, then) {
  const can = open.truth === null ? ["name_drinker"] : ["name_drinker", "correct_dice"];
  const photo = open.round === game().last_round?.round ? game().photo : null;
  openRound({ ...open, open: true, drinker: null, photo, can }, then);
}

function roundSheet({ row, then }) {
  if (!game()) return null;
  const { round, can } = row;
  const name = async (type, player) => {
    const [current, word] = type === "name_drinker" ? [row.drinker, row.drinker_word] : [row.player, row.word];
    if (player === current && word === "person") return closeSheet();
    if (!(await actAndClose(type, { player, round }))) return;
    if (game().offer?.round === round) openSheet(offerSheet, { then });
    else then();
  };
  const choose = (type, current) =>
    playerButtons(everyone(row.likely), ({ id }) => name(type, id), { current, likely: row.likely });
  return {
    title: row.open ? t(`unsure.who_${row.origin}`, row) : t("play.round", { n: round }),
    isDoneBy: (event) =>
      (NAMINGS.includes(event.type) && event.round === round) || event.events?.some((one) => one.round === round),
    body: [
      h(
        "div.row.round-facts",
        h("p.hint", roundInWords(row), row.drinks > 0 && ` ${t("unsure.at_stake", { amount: amount(row.drinks) })}`),
        row.dice && dice(row.dice),
      ),
      can.includes("name_drinker") &&
        h("div.stack", !row.open && h("h2.caption", t("rounds.who_lost")), choose("name_drinker", row.drinker)),
      h(
        "div.row",
        can.includes("name_drinker") && button(t("unsure.nobody"), () => name("name_drinker", null)),
        can.includes("correct_dice") && button(t("fix.other_dice"), () => correctDice(row)),
      ),
      can.includes("name_shower") && section(t("rounds.who_showed"), choose("name_shower", row.player)),
    ],
  };
}

export function drinkSheet({ id, why, round, player: current }) {
  const move = (player) => (player === current ? closeSheet() : actAndClose("move_drink", { drink: id, player }));
  return (
    game() && {
      title: `${t(`rounds.${why}`)} · ${t("play.round", { n: round })}`,
      isDoneBy: (event) => event.drink === id || event.type === "undone",
      body: [
        section(
          t("rounds.for_whom"),
          playerButtons(everyone(), (one) => move(one.id), { current }),
        ),
        current !== null && button(t("rounds.withdraw"), () => move(null), "danger"),
      ],
    }
  );
}
