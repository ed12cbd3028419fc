// The last thing that happened to the whole table, in words: a verdict, a special, a ruleta. A phone fills its screen
// with it, and table mode turns it to every side.

import { amount, game, latestEvents, nameOf, shownSpecial } from "../core/game.js";
import { t } from "../core/text.js";
import { narrate, roundInWords, verdictWord } from "./narration.js";

// Those that end a round are told from the round as it stands, so that they follow any name that is given later.
const OUTCOMES = {
  verdict: (_, row) => judged(row),
  open_verdict: (_, row) => (row.kind === "special" ? ruleta(row) : judged(row)),
  ruleta_spun: (_, row) => ruleta(row),
  special_shown: special,
  handed_out: ({ player }) => ({
    title: t("special.manda"),
    why: player && t("moment.from", { name: nameOf(player) }),
  }),
  rule_made: ({ player, text }) => ({ title: t("moment.new_rule"), quote: text, why: player && nameOf(player) }),
  drank: ({ why }) => ["breach", "fine"].includes(why) && { title: t(`moment.${why}`), mood: "lie" },
};

// { cause, title, mood, faces, why, quote, drinks, notes, row }, or nothing once play has moved on.
export function outcome() {
  const events = latestEvents();
  const cause = events.find((event) => event.type in OUTCOMES);
  const words = cause && OUTCOMES[cause.type](cause, game().last_round);
  if (!words) return null;
  const drinks = events.filter((event) => event.type === "drank");
  const poured = drinks.filter((drink) => drink.drinks > 0);
  const letOff = drinks.filter((drink) => drink.drinks < 0).map((drink) => `${narrate(drink)}.`);
  return { cause, drinks: poured, ...words, notes: [...(words.notes ?? []), ...letOff].filter(Boolean) };
}

export const drinksOf = ({ drinker, drinks, water }) => (drinker === null ? [] : [{ player: drinker, drinks, water }]);

// A round that the table settled by itself has nothing to show, and play has gone on.
function judged(row) {
  const { truth, ending, misread, drinks } = row;
  if (truth === null && !ending) return null;
  return {
    row,
    title: verdictWord(row),
    mood: truth ? "truth" : "lie",
    faces: row.dice,
    why: roundInWords(row),
    drinks: drinksOf(row),
    notes: [
      row.duel && drinks > 1 && t("verdict.stake", { amount: amount(drinks) }),
      game().verdict?.round === row.round && game().verdict.disturbed && t("verdict.disturbed"),
      !row.open && row.drinker === null && `${t("event.drinker_named_nobody", row)}.`,
      misread && t("verdict.corrected", { misread: misread.join("-") }),
    ],
  };
}

function ruleta(row) {
  const why = row.open && roundInWords(row);
  return row.face && { row, title: t("special.ruleta"), faces: [row.face], why, drinks: drinksOf(row) };
}

function special(shown, row) {
  const { effect, text, dice } = shown;
  const by = effect === "ruleta" ? null : row.player;
  return {
    title: text ? t("moment.special") : shownSpecial(shown),
    faces: dice,
    quote: text,
    why: by === null ? t("unsure.special") : t(`moment.${effect}`, { name: nameOf(by) }),
  };
}
