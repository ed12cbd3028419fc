// Putting the cup right.

import { h } from "../core/dom.js";
import { can, game, isLive, likelyFirst, player, present, roundFrom } from "../core/game.js";
import { go, store } from "../core/store.js";
import { t } from "../core/text.js";
import { actAndClose } from "./actions.js";
import { photo, showsUndersides } from "./photo.js";
import { openSheet } from "./sheet.js";
import { button, dicePicker, playerButtons } from "./widgets.js";

// What a correction of the round is made against. Dice that land meanwhile change none of it.
const standing = () => [game().round, game().turn, game().claim, game().claimant];

export const correctDice = ({ round, dice, photo: src }) =>
  openSheet(diceSheet, { round, src, first: dice?.[0], second: dice?.[1] });

export const correctVerdict = () => correctDice({ ...game().last_round, photo: game().photo });
export const canCorrectVerdict = () => game().last_round?.can.includes("correct_dice");

export function correctionsSheet() {
  return (
    isLive() && {
      title: t("fix.title"),
      about: store.view.state,
      body: [
        button(t("fix.undo"), () => actAndClose("undo"), "", { disabled: !can("undo") }),
        button(t("fix.give_turn"), () => openSheet(turnSheet)),
        game().claim && present().length > 2 && button(t("fix.other_claimant"), () => giveTurn(player(game().turn))),
        button(t("fix.rounds"), () => go("rounds")),
        button(t("fix.unseen_throw"), () => actAndClose("throw"), "", { disabled: !can("throw") }),
        button(t("fix.void"), () => actAndClose("void")),
      ],
    }
  );
}

export function turnSheet() {
  if (!isLive()) return null;
  const { likely } = game();
  const body = playerButtons(likelyFirst(present(), likely), giveTurn, { likely });
  return { title: t("fix.whose_turn"), about: [game().round, game().claim], body };
}

// A cup that had the turn wrong may have the claimant wrong too, and only the table knows.
export function giveTurn({ id }) {
  const others = roundFrom(id).slice(1).reverse();
  if (!game().claim) actAndClose("give_turn", { player: id });
  else if (others.length === 1) actAndClose("give_turn", { player: id, claimant: others[0].id });
  else openSheet(claimantSheet, { id });
}

const claimantSheet = ({ id }) =>
  isLive() && {
    title: t("fix.who_claimed", game()),
    about: standing(),
    body: [
      h("p.hint", t("fix.who_claimed_why", player(id))),
      playerButtons(roundFrom(id).slice(1).reverse(), (one) =>
        actAndClose("give_turn", { player: id, claimant: one.id }),
      ),
    ],
  };

// For the dice of the draft's `round`, or with none for those under the cup.
export function diceSheet(draft) {
  const { round, src } = draft;
  if (!game() || !(round || can("enter_dice"))) return null;
  const submit = (dice) => (round ? actAndClose("correct_dice", { dice, round }) : actAndClose("enter_dice", { dice }));
  return {
    title: t("fix.which_dice"),
    about: round ?? store.view.state,
    isDoneBy: (event) => (event.type === "corrected" && event.round === round) || event.type === "undone",
    body: [
      h("p.hint", t("dice.top_faces")),
      dicePicker(draft, submit),
      photo(src) && h("div.row.beside-photo", photo(src), h("p.hint", showsUndersides() && t("verdict.opposites"))),
    ],
  };
}
