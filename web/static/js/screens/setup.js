// Setting a table up: names, rules, who starts.

import { h } from "../core/dom.js";
import { game, isNumbered } from "../core/game.js";
import { isOwn, OWN_NAME, playsAlike, rulesToSend } from "../core/rule_changes.js";
import { rulesName } from "../core/rules.js";
import { settle } from "../core/settling.js";
import { change, facts, go, recall, remember, stayOn, store, update } from "../core/store.js";
import { list, reasonText, t } from "../core/text.js";
import { act, actAndClose } from "../parts/actions.js";
import { houseRulesSheet, rulesProblem } from "../parts/house_rules.js";
import { icon } from "../parts/icons.js";
import { unitChoices } from "../parts/menu.js";
import { freeColour, isSameName, nameProblem, openProfile, profileOf } from "../parts/profile.js";
import { movedUp } from "../parts/seats.js";
import { closeSheet, confirmFirst, openSheet, replacingLiveGame } from "../parts/sheet.js";
import {
  button,
  choice,
  form,
  iconButton,
  nameTag,
  section,
  select,
  shiftingButton,
  textInput,
  toggle,
} from "../parts/widgets.js";

const USUAL_LEAST = 4;

const blank = () => ({
  players: [],
  typed: "",
  rules: facts.ruleSets[0],
  own: null, // the house rules last entered, which picking another set does not lose
  base: null,
  rulesTitle: "",
  more: false,
  confessions: false,
  opener: "",
  race: false,
  unit: "vasos",
  repeated: false,
  chosen: {}, // the settings that were picked here, which the last table's do not overwrite
});

const titleOf = (rules) => (isOwn(rules) && rules.name !== OWN_NAME ? rules.name : "");

// It outlives a reload, which a phone may do to any tab that it has put to sleep.
let draft = { ...blank(), ...recall("setup", "sessionStorage") };

export const chosenTable = () => draft;

const holdsWork = () => Boolean(draft.players.length || draft.typed.trim() || draft.own);
const choose = (changes) => change(draft, { ...changes, chosen: { ...draft.chosen, ...changes } });

// When a game begins elsewhere. A form with nothing in it is no reason to miss the race.
export function leaveBlankForm() {
  if (store.screen === "setup" && !holdsWork() && !store.sheet) go("");
}

export function setup() {
  remember("setup", draft, "sessionStorage");
  // Once a form holds something it is the screen, whatever game begins meanwhile.
  if (!store.screen && holdsWork()) stayOn("setup");
  return h(
    "div.page.setup",
    h("h2.page-title", t("menu.new_game")),
    h("div.stack", lastTable(), players()),
    h(
      "div.stack",
      rules(),
      section(t("setup.opener"), opener()),
      section(
        t("setup.unit"),
        unitChoices(draft.unit, (unit) => choose({ unit })),
      ),
      toggle(t("setup.confessions"), draft.confessions, (confessions) => choose({ confessions })),
    ),
    h("div.start.pinned", h("p.hint.clipped", settingsInBrief()), button(t("setup.start"), start, "primary big")),
  );
}

// A long list of players pushes the settings out of sight.
function settingsInBrief() {
  const first = draft.players[openerSeat()];
  const opening = draft.race ? t("setup.race") : first && t("setup.opens", first);
  return [
    rulesName(draft.rules.name),
    t(`unit.name_${draft.unit}`),
    draft.confessions && t("setup.confessing"),
    opening,
  ]
    .filter(Boolean)
    .join(" · ");
}

function regularTable() {
  const table = store.view.last_table ?? (game() && tableOf(game()));
  const regulars = table?.players.filter(({ name }) => !isNumbered(name)) ?? [];
  return regulars.length > 0 && { ...table, players: regulars };
}

function lastTable() {
  const table = regularTable();
  if (!table || (draft.repeated && draft.players.length)) return null;
  return h(
    "div.offer.stack",
    h("p", list(table.players.map(({ name }) => name)), " · ", rulesName(table.rules.name)),
    button(t("setup.same_table"), () => repeat(table), "primary"),
  );
}

// For another screen: it opens the form with last time's names and rules in it, one tap from playing.
export function sameAgainButton(kind) {
  const table = regularTable();
  const again = () => {
    draft = blank();
    repeat(table);
    go("setup");
  };
  return table && button(t("setup.again"), again, kind);
}

// Whatever was entered here stays: newcomers sit after the regulars, and chosen settings stand.
function repeat(table) {
  const typedAs = (regular) => draft.players.find((one) => isSameName(one.name, regular.name));
  const seats = table.players.map((regular) => ({ ...regular, ...typedAs(regular), colour: regular.colour }));
  for (const one of draft.players.filter(({ name }) => !seats.some((seat) => isSameName(seat.name, name)))) {
    const isTaken = seats.some(({ colour }) => colour === one.colour);
    seats.push({ ...one, colour: (isTaken && freeColour(seats)) || one.colour });
  }
  const rules = draft.own || draft.chosen.rules || draft.base ? draft.rules : table.rules;
  const own = draft.own ?? (isOwn(table.rules) ? table.rules : null);
  settle();
  const { unit, confessions } = { ...table, ...draft.chosen };
  const rulesTitle = draft.own ? draft.rulesTitle : titleOf(rules);
  change(draft, { players: seats, rules, own, rulesTitle, unit, confessions, repeated: true });
}

function tableOf({ players: all, rules: table, unit, confessions }) {
  return { players: all.filter((one) => !one.left).map(profileOf), rules: table, unit, confessions };
}

function addTyped() {
  const name = draft.typed.trim();
  const full = draft.players.length >= facts.limits.maxSeats;
  const problem = full ? reasonText("too_many_players") : nameProblem([name], draft.players);
  if (problem) update({ problem });
  else change(draft, { players: [...draft.players, { name, colour: freeColour(draft.players) }], typed: "" });
  return !problem;
}

function players() {
  const seats = draft.players;
  const seat = (one, index) => {
    const others = seats.filter((other) => other !== one);
    const save = (profile) => {
      const swapped = (other) => (other.colour === profile.colour ? { ...other, colour: one.colour } : other);
      change(draft, {
        players: seats.map((other) => (other === one ? profile : swapped(other))),
        opener: draft.opener === one.name ? profile.name : draft.opener,
      });
      closeSheet();
    };
    return h(
      "li",
      h(
        "button.bare",
        {
          "aria-label": t("setup.edit", one),
          onclick: () => openProfile(() => ({ one, others, anyGame: true }), save),
        },
        nameTag(one),
        Boolean(one.alcohol_free || one.limit) && icon("water"),
        icon("edit"),
      ),
      shiftingButton("up", t("setup.move_up", one), () => change(draft, { players: movedUp(seats, index) })),
      shiftingButton("close", t("setup.remove", one), () => change(draft, { players: others })),
    );
  };
  const keepKeyboard = (event) => event.preventDefault();
  return section(
    t("setup.players", { n: seats.length }),
    form(
      addTyped,
      h(
        "div.adder",
        textInput(draft, "typed", {
          "aria-label": t("profile.name"),
          placeholder: t("setup.name_here"),
          autocapitalize: "words",
          enterkeyhint: "next",
        }),
        h("button.primary", { type: "submit", onmousedown: keepKeyboard }, t("setup.add")),
      ),
    ),
    h("ol.cards", seats.map(seat)),
    h("p.hint", t(seats.length < USUAL_LEAST ? "setup.how_many" : "setup.order")),
  );
}

function rules() {
  const [current, main] = [draft.rules.name, facts.ruleSets.slice(0, 2)];
  const card = (table) =>
    choice(
      h("span", h("b", rulesName(table.name)), h("small", t(`rule_set.${table.name}_about`))),
      table.name === current,
      () => choose({ rules: table, rulesTitle: "" }),
    );
  const isChosen = (table) => table.name === current && playsAlike(table, draft.rules);
  const remembered = (table) =>
    h(
      "div.row.remembered",
      choice(rulesName(table.name), isChosen(table), () =>
        choose({ rules: table, base: null, rulesTitle: titleOf(table) }),
      ),
      iconButton("close", t("house.forget", { name: rulesName(table.name) }), () => forget(table)),
    );
  const isMain = main.some(({ name }) => name === current);
  const isNew = !isMain && !store.view.house_rules.some(isChosen);
  const edit = () => {
    if (isMain && draft.own) change(draft, { rules: draft.own, rulesTitle: titleOf(draft.own) });
    openSheet(houseRulesSheet, draft);
  };
  return section(
    t("setup.rules"),
    h("div.row", main.map(card)),
    store.view.house_rules.map(remembered),
    choice(isNew ? rulesName(current) : t("house.title"), isNew, edit),
  );
}

function forget({ name }) {
  const title = t("house.forget_sure", { name: rulesName(name) });
  confirmFirst(title, t("house.forget_why"), t("house.forget_now"), () => actAndClose("forget_rules", { name }));
}

// The opener is kept by name, so that moving seats does not change who it is.
const openerSeat = () =>
  Math.max(
    0,
    draft.players.findIndex(({ name }) => name === draft.opener),
  );

function opener() {
  const seats = draft.players.map(({ name }, index) => [index, name]);
  const pick = (index) => change(draft, { opener: draft.players[index].name, race: false });
  return h(
    "div.row",
    select(seats.length ? seats : [[0, t("setup.first_seat")]], openerSeat(), pick, {
      "aria-label": t("setup.opener"),
      disabled: draft.race,
    }),
    choice(t("setup.race"), draft.race, () => change(draft, { race: !draft.race })),
  );
}

function start() {
  if (draft.typed.trim() && !addTyped()) return;
  if (draft.players.length < facts.limits.minSeats) return update({ problem: t("setup.too_few") });
  if (rulesProblem(draft)) {
    openSheet(houseRulesSheet, draft);
    return update({ problem: rulesProblem(draft) });
  }
  // A game that was found at start-up has already been declined.
  if (store.view.resumed) begin();
  else replacingLiveGame(t("setup.replace"), begin);
}

async function begin() {
  const { players: seats, race, unit, confessions } = draft;
  const table = { players: seats, rules: rulesToSend(draft.rules), opener: openerSeat(), race, unit, confessions };
  if (await act("new_game", table)) {
    remember("setup", null, "sessionStorage");
    draft = blank();
    go("");
  }
}
