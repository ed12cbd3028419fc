// A game's summary in words, for its page and for its picture.

import { amount, withShownName } from "./game.js";
import { rulesName } from "./rules.js";
import { language, list, t } from "./text.js";

export const withShownNames = (night) => ({ ...night, ranking: night.ranking.map(withShownName) });

export const playerOf = ({ ranking }, id) => ranking.find((one) => one.id === id) ?? { name: "?", colour: "#888888" };

export const stayersFirst = ({ ranking }) => [...ranking].sort((one, other) => one.left - other.left);

export function dateOf(started) {
  const date = new Date(started);
  return isNaN(date.getTime()) ? "" : date.toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}

export const nightInBrief = (night) =>
  [
    dateOf(night.started),
    rulesName(night.rules),
    t("summary.rounds", { n: night.rounds }),
    night.voided > 0 && t("summary.voided", { n: night.voided }),
    night.seconds >= 60 && `${Math.round(night.seconds / 60)} min`,
  ]
    .filter(Boolean)
    .join(" · ");

export const bluffInWords = ({ claim, worth }) => t(worth ? "summary.lie" : "summary.lie_nothing", { claim, worth });

// Each is { title, winners: [{ names, detail }] }.
export function awardsOf(night) {
  const { best_catchers, best_liars, longest_duels, confessions, unit } = night;
  const names = (ids) => list([...new Set(ids)].map((id) => playerOf(night, id).name));
  const award = (key, ids, detail) => ({ title: t(key), winners: [{ names: names(ids), detail }] });
  const bluffs = (id) => confessions.filter((lie) => lie.player === id).length;
  const catches = (id) => playerOf(night, id).catches;
  // Tied duels between the same players take one line.
  const sidesOf = ({ players }) => String([...players].sort());
  const duel = (sides) => {
    const fought = longest_duels.filter((one) => sidesOf(one) === sides);
    const losers = names(fought.map(({ loser }) => loser));
    const detail = t("summary.duel", { amount: amount(fought[0].stake, unit), name: losers });
    return { names: names(fought[0].players), detail };
  };
  return [
    best_liars?.length > 0 && award("summary.best_liar", best_liars, t("summary.bluffs", { n: bluffs(best_liars[0]) })),
    best_catchers.length > 0 &&
      award("summary.best_catcher", best_catchers, t("summary.catches", { n: catches(best_catchers[0]) })),
    longest_duels.length > 0 && {
      title: t("summary.longest_duel", { n: longest_duels.length }),
      winners: [...new Set(longest_duels.map(sidesOf))].map(duel),
    },
  ].filter(Boolean);
}
