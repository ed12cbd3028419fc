// The list of past games.

import { h } from "../core/dom.js";
import { game, shownName } from "../core/game.js";
import { dateOf } from "../core/night.js";
import { rulesName } from "../core/rules.js";
import { go } from "../core/store.js";
import { list, t } from "../core/text.js";
import { withFetched } from "../parts/fetched.js";

export const games = () =>
  withFetched("/api/v1/games", ({ games: all }) =>
    h(
      "div.page",
      h("h2.page-title", t("games.title")),
      !all.length && h("p.hint", t("games.none")),
      h(
        "ul.games",
        all.map(({ id, started, rules, players, ended }) => {
          const status = ended ? "games.ended" : id === game()?.id ? "games.current" : "games.unfinished";
          return h(
            "li",
            h(
              "button",
              { onclick: () => go(`games/${id}`) },
              h("b", list(players.map(shownName))),
              h("small", [dateOf(started), rulesName(rules), t(status)].join(" · ")),
            ),
          );
        }),
      ),
    ),
  );
