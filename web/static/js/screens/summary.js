// The end of the night.

import { isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { amount, game, isLive } from "../core/game.js";
import { awardsOf, bluffInWords, nightInBrief, playerOf, stayersFirst, withShownNames } from "../core/night.js";
import { go } from "../core/store.js";
import { t } from "../core/text.js";
import { act, actThenPlay } from "../parts/actions.js";
import { chart } from "../parts/chart.js";
import { withFetched } from "../parts/fetched.js";
import { icon } from "../parts/icons.js";
import { sharePicture } from "../parts/sharing.js";
import { confirmFirst, replacingLiveGame } from "../parts/sheet.js";
import { button, dice, nameTag, seatColour, section } from "../parts/widgets.js";
import { sameAgainButton } from "./setup.js";

export const summary = (id) =>
  withFetched(`/api/v1/games/${id}`, (told) => {
    const night = withShownNames(told);
    const who = (playerId) => playerOf(night, playerId);
    return h(
      "div.page.summary",
      h(
        "div.page-title",
        h("h2", t(night.ended ? "summary.title" : "summary.so_far")),
        h("p.hint", nightInBrief(night)),
      ),
      h(
        "div.stack",
        button(t("picture.title"), () => sharePicture(night)),
        ranking(night),
        night.open_verdicts.length > 0 && h("p.hint", t("summary.open", { n: night.open_verdicts.length })),
        id === game()?.id && button(t("fix.rounds"), () => go("rounds")),
        night.drinks.length > 0 && section(t("summary.chart"), chart(night)),
      ),
      h(
        "div.stack",
        awards(night),
        confessions(night, who),
        night.table_rules.length > 0 &&
          section(
            t("summary.rules"),
            h(
              "ul.cards",
              night.table_rules.map(({ text, by }) => h("li", h("p", h("b", text), h("small", by && who(by).name)))),
            ),
          ),
        afterwards(night),
      ),
    );
  });

function ranking(night) {
  const { ranking: players, unit } = night;
  const most = Math.max(1, ...players.map(({ drinks }) => drinks));
  return h(
    "ol.ranking",
    stayersFirst(night).map((one) => {
      const { place } = one;
      return h(
        "li",
        { class: place === 1 && "first", vars: { ...seatColour(one), "--share": one.drinks / most } },
        h("b.place", place ?? "–"),
        h("span.who", one.name, one.left && h("small", t("summary.left"))),
        h(
          "span.total",
          amount(one.drinks, unit),
          one.water > 0 && unit !== "puntos" && h("small", icon("water"), t("summary.water", { n: one.water })),
        ),
      );
    }),
  );
}

function awards(night) {
  const won = awardsOf(night).map(({ title, winners }) =>
    h(
      "li",
      h("small", title),
      winners.map(({ names, detail }) => [h("b", names), h("span", detail)]),
    ),
  );
  return won.length > 0 && h("ul.awards", won);
}

function confessions({ id, ended, confessions: lies, unjudged }, who) {
  if (!lies) {
    return (
      ended &&
      isJoined() &&
      h(
        "div.offer.stack",
        h("p", t("summary.tease")),
        button(t("summary.confess"), () => act("confess_game", { game: id }), "primary big"),
      )
    );
  }
  return section(
    t("summary.confessions"),
    unjudged > 0
      ? h("p.hint", t("summary.unjudged", { n: unjudged }))
      : !lies.length && h("p.hint", t("summary.honest")),
    h(
      "ul.cards.confessions",
      lies.map(({ round, player, claim, dice: faces, worth }) =>
        h(
          "li",
          h(
            "p",
            nameTag(who(player)),
            h("b", bluffInWords({ claim, worth })),
            h("small", t("play.round", { n: round })),
          ),
          dice(faces),
        ),
      ),
    ),
  );
}

function afterwards({ id, ended }) {
  const address = `/api/v1/games/${id}`;
  const download = (label, path, ending) =>
    h("a.button", { href: address + path, download: `kinito-${id}.${ending}` }, label);
  const isCurrent = id === game()?.id;
  const isBeingPlayed = isCurrent && !ended;
  const open = () => actThenPlay("open_game", { game: id });
  const reopen = () => (isBeingPlayed ? go("") : replacingLiveGame(t("summary.reopen"), open));
  const remove = () => {
    go("games");
    act("delete_game", { game: id });
  };
  const askToRemove = () =>
    confirmFirst(
      t(isBeingPlayed ? "summary.delete_live_sure" : "summary.delete_sure"),
      t(isBeingPlayed ? "summary.delete_live_why" : "summary.delete_why"),
      t("summary.delete"),
      remove,
      isLive,
    );
  return h(
    "div.stack",
    isJoined() && isCurrent && ended && sameAgainButton("primary"),
    isJoined() &&
      h(
        "div.row",
        isCurrent && ended && button(t("menu.new_game"), () => go("setup")),
        button(t("summary.reopen"), reopen),
      ),
    section(
      t("summary.export"),
      h(
        "div.row",
        download("CSV", "/scores.csv", "csv"),
        download("JSON", "", "json"),
        download(t("summary.script"), "/script.txt", "txt"),
      ),
    ),
    isJoined() && button(t("summary.delete"), askToRemove, "quiet"),
  );
}
