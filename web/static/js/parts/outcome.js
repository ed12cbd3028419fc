// The last thing that happened to the whole table, in words: a verdict, a special, a ruleta. A phone fills its screen
// with it, and table mode turns it to every side.

import { amount, latestEvents, nameOf, shownSpecial } from "../core/game.js";
import { t } from "../core/text.js";
import { narrate, verdictWord } from "./narration.js";
import { whyOpen } from "./unsure.js";

const OUTCOMES = {
  verdict,
  open_verdict: (open) => ({
    title: open.ending || open.truth !== null ? verdictWord(open) : null,
    mood: open.truth ? "truth" : "lie",
    faces: open.dice,
    why: whyOpen(open),
    open,
  }),
  special_shown: (shown) => ({
    title: shown.text ? t("moment.special") : shownSpecial(shown),
    faces: shown.dice,
    quote: shown.text,
    why: shown.effect !== "ruleta" && t(shown.unsure ? "unsure.special" : `moment.${shown.effect}`, named(shown)),
  }),
  ruleta_spun: ({ face }) => ({ title: t("special.ruleta"), faces: [face] }),
  handed_out: (event) => ({ title: t("special.manda"), why: t("moment.from", named(event)) }),
  rule_made: (event) => ({ title: t("moment.new_rule"), quote: event.text, why: named(event).name }),
  drank: ({ why }) => why === "breach" && { title: t("moment.breach"), mood: "lie" },
};

const named = ({ player }) => ({ name: nameOf(player) });

// { cause, title, mood, faces, why, quote, drinks, notes, open }, or nothing once play has moved on.
export function outcome() {
  const events = latestEvents();
  const cause = events.find((event) => event.type in OUTCOMES);
  const words = cause && OUTCOMES[cause.type](cause);
  if (!words) return null;
  const drinks = events.filter((event) => event.type === "drank");
  const poured = drinks.filter((drink) => drink.drinks > 0);
  const letOff = drinks.filter((drink) => drink.drinks < 0).map((drink) => `${narrate(drink)}.`);
  return { cause, drinks: poured, ...words, notes: [...(words.notes ?? []), ...letOff].filter(Boolean) };
}

function verdict(judged) {
  const { truth, ending, claim, worth, misread, loser, drinks, water } = judged;
  const values = { claim, worth, claimant: nameOf(judged.claimant), rival: nameOf(judged.rival), loser: nameOf(loser) };
  const why = truth === null ? `verdict.why_${ending}` : worth ? "verdict.why" : "verdict.why_nothing";
  return {
    title: verdictWord(judged),
    mood: truth ? "truth" : "lie",
    faces: judged.dice,
    why: t(why, values) + (truth ? ` ${t("verdict.lifted", values)}` : ""),
    // A correction that leaves the loser as they were pours nothing new.
    drinks: [{ player: loser, drinks, water }],
    notes: [
      judged.duel && drinks > 1 && t("verdict.stake", { amount: amount(drinks) }),
      judged.disturbed && t("verdict.disturbed"),
      misread && t("verdict.corrected", { misread: misread.join("-") }),
    ],
  };
}
