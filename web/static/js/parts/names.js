// Who is who, in a game that began with no phone on numbered seats. It is saved as one action, and undone as one.

import { h } from "../core/dom.js";
import { game, isLive, isNumbered, player, seated } from "../core/game.js";
import { settle } from "../core/settling.js";
import { change, facts, store, update } from "../core/store.js";
import { t } from "../core/text.js";
import { actAndClose } from "./actions.js";
import { icon } from "./icons.js";
import { isSameName, nameProblem } from "./profile.js";
import { openSheet } from "./sheet.js";
import { button, DOUBLE_TAP_MS, form, seatColour, shiftingButton, textInput } from "./widgets.js";

export function openNames() {
  const seats = seated().map((one) => ({ player: one.id, name: isNumbered(one.storedName) ? "" : one.name }));
  openSheet(namesSheet, { seats });
}

function namesSheet(draft) {
  if (!isLive()) return null;
  const { seats } = draft;
  const dropsOneWhoIsNeeded = game().needed.some((id) => seats.every((seat) => seat.player !== id));
  const row = (seat, index) => {
    const name = seat.player ? player(seat.player).name : t("names.new_seat");
    return h(
      "li",
      { vars: seat.player ? seatColour(player(seat.player)) : {} },
      textInput(seat, "name", { "aria-label": name, placeholder: name, autocapitalize: "words" }),
      shiftingButton(
        "close",
        t("setup.remove", { name }),
        () => change(draft, { seats: seats.filter((_, at) => at !== index) }),
        {
          disabled: seats.length <= facts.limits.minSeats,
        },
      ),
    );
  };
  return {
    title: t("banner.put_names"),
    about: seated().map(({ id, storedName }) => [id, storedName]),
    body: form(
      () => save(seats),
      regulars(draft),
      h("p.hint", t("setup.order")),
      h("ol.cards.names", seats.map(row)),
      button(t("names.add_seat"), () => change(draft, { seats: [...seats, { player: null, name: "" }] }), "", {
        disabled: seats.length >= facts.limits.maxSeats,
      }),
      dropsOneWhoIsNeeded && h("p.problem", icon("warning"), t("names.voids")),
      h("button.primary.pinned", { type: "submit" }, t("app.save")),
    ),
  };
}

// Last time's names: all at once, or one by one in the order that they sit tonight.
function regulars(draft) {
  const isBlank = ({ name }) => !name.trim();
  const unseated = (store.view.last_table?.players ?? [])
    .map(({ name }) => name)
    .filter((name) => !isNumbered(name) && !draft.seats.some((seat) => isSameName(seat.name, name)));
  const seat = (names) => {
    const waiting = [...names];
    const filled = draft.seats.map((one) => (isBlank(one) && waiting.length ? { ...one, name: waiting.shift() } : one));
    settle(DOUBLE_TAP_MS);
    return [...filled, ...waiting.map((name) => ({ player: null, name }))].slice(0, facts.limits.maxSeats);
  };
  // A spare seat goes, unless it has played.
  const isWanted = (one) => !isBlank(one) || game().needed.includes(one.player) || player(one.player).drinks > 0;
  return (
    unseated.length > 0 &&
    h(
      "div.offer.stack",
      h(
        "div.rungs",
        unseated.map((name) => button(name, () => change(draft, { seats: seat([name]) }))),
      ),
      draft.seats.every(isBlank) &&
        button(t("setup.same_table"), () => change(draft, { seats: seat(unseated).filter(isWanted) }), "primary"),
    )
  );
}

// A seat that is left blank keeps its name, and a new one that is left blank is no seat.
function save(typed) {
  const seats = typed
    .map((seat) => ({ ...seat, name: seat.name.trim() || (seat.player && player(seat.player).storedName) }))
    .filter(({ name }) => name);
  const problem = seats.map(({ name }, index) => nameProblem([name], seats.slice(0, index))).find(Boolean);
  if (problem) update({ problem });
  else actAndClose("set_seats", { seats });
}
