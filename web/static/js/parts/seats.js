// The scores, and what can be done about each player during a game.

import { h } from "../core/dom.js";
import { amount, can, game, hasNumberedSeats, isLive, isNumbered, isWater, player, seated } from "../core/game.js";
import { facts } from "../core/store.js";
import { t } from "../core/text.js";
import { act, actAndClose } from "./actions.js";
import { giveTurn } from "./corrections.js";
import { icon } from "./icons.js";
import { openNames } from "./names.js";
import { freeColour, openProfile } from "./profile.js";
import { confirmFirst, openSheet } from "./sheet.js";
import { button, iconButton, nameTag, seatColour } from "./widgets.js";

const CROWD = 6;

const betweenRounds = () => game().phase === "between_rounds";

export function scores() {
  const seats = seated().map((one) =>
    h(
      "button.seat",
      {
        key: one.id,
        class: one.away && "away",
        vars: seatColour(one),
        "aria-current": one.id === game().turn,
        onclick: () => openSheet(playerSheet, { id: one.id }),
      },
      h(
        "span.seat-name",
        h("span.clipped", one.name),
        one.away ? h("small", t("player.is_away")) : isWater(one) && h("small", icon("water"), t("player.water")),
      ),
      h("b.count", { key: one.drinks }, one.drinks),
    ),
  );
  const label = t(`unit.name_${game().unit}`);
  return h("section.seats", { class: seats.length > CROWD && "crowd", "aria-label": label }, seats);
}

function playerSheet({ id }) {
  if (!isLive() || player(id).left) return null;
  const one = player(id);
  const does = (type) => () => actAndClose(type, { player: id });
  const isNeeded = () => game()?.needed.includes(id);
  const away = () =>
    isNeeded()
      ? confirmFirst(t("player.away_sure", one), t("player.away_voids", one), t("fix.void"), does("away"), () => [
          game()?.round,
          isNeeded(),
        ])
      : does("away")();
  const current = () =>
    isLive() && !player(id).left && { one: player(id), others: seated().filter((other) => other.id !== id) };
  const save = (profile) => actAndClose("edit_player", { player: id, profile });
  return {
    title: `${one.name} · ${amount(one.drinks)}`,
    isDoneBy: (event) => ["breach", "fine"].includes(event.why) && event.player === id,
    body: [
      can("breach") && button(t("player.breach"), does("breach"), "danger"),
      can("fine") && button(t("player.fine", { amount: amount(1) }), does("fine"), "danger"),
      !one.away && (id !== game().turn || game().turn_unsure) && button(t("player.has_cup"), () => giveTurn(one)),
      one.away ? button(t("player.back"), does("back"), "primary") : button(t("player.away"), away),
      button(t("player.edit"), () => openProfile(current, save)),
      button(t("player.leave"), does("leave"), "", { disabled: !betweenRounds() }),
      !betweenRounds() && h("p.hint", t("player.between_rounds")),
    ],
  };
}

export function seatingSheet() {
  if (!isLive()) return null;
  const [players, fixed] = [seated(), !betweenRounds()];
  const moveUp = (index) => act("reseat", { order: movedUp(players, index).map(({ id }) => id) });
  const cannotJoin = { disabled: fixed || players.length >= facts.limits.maxSeats };
  const newcomer = () => isLive() && { one: { name: "", colour: freeColour(seated()) }, others: seated() };
  // The colour is left out unless it was chosen, so that someone who returns gets their own back.
  const add = (profile) =>
    actAndClose("join", {
      profile: { ...profile, colour: profile.colour === freeColour(seated()) ? null : profile.colour },
    });
  const leavers = game().players.filter((one) => one.left && !isNumbered(one.storedName));
  return {
    title: t("menu.seats"),
    body: [
      h("p.hint", t(fixed ? "player.between_rounds" : "setup.order")),
      h(
        "ol.cards",
        players.map((one, index) =>
          h(
            "li",
            h("button.bare", { onclick: () => openSheet(playerSheet, { id: one.id }) }, nameTag(one)),
            iconButton("up", t("setup.move_up", one), () => moveUp(index), { disabled: fixed }),
          ),
        ),
      ),
      button(t("player.add"), () => openProfile(newcomer, add), "primary", cannotJoin),
      leavers.map((one) => button(t("player.returns", one), () => add({ name: one.storedName }), "", cannotJoin)),
      hasNumberedSeats() && button(t("banner.put_names"), openNames),
    ],
  };
}

// The table is round: the first seat moves up to be the last.
export function movedUp(items, index) {
  const moved = items.filter((_, at) => at !== index);
  moved.splice(index ? index - 1 : moved.length, 0, items[index]);
  return moved;
}
