// Table mode: only the claim, the turn and the verdict, turned to face every side of a screen in the middle.

import { isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { amount, claimantName, game, isWater, lastStep, nameOf, penalty, player, RENAMINGS } from "../core/game.js";
import { needsTap } from "../core/night_light.js";
import { RISING } from "../core/rules.js";
import { go, recall, remember, update } from "../core/store.js";
import { list, t } from "../core/text.js";
import { icon } from "../parts/icons.js";
import { drinksOf, outcome } from "../parts/outcome.js";
import { askWhoDrank } from "../parts/round.js";
import { button, choices, dice, filling, fitted, seatColour } from "../parts/widgets.js";

// What a face can show: a word with its small print, over a name in that seat's colour.
// A `quote` takes the place of the word, and `lines` that of the name.
const BLANK = {
  mood: "",
  detail: "",
  rising: false,
  faces: null,
  quote: "",
  lines: null,
  colour: "#372d4d",
  lead: "",
  caption: "",
};

// A phone lies on the table; a television or a laptop faces it.
let lying = recall("lying") ?? matchMedia("(pointer: coarse)").matches;

function lay(flat) {
  remember("lying", (lying = flat));
  update();
}

export function tableMode() {
  const sign = { ...BLANK, ...(ending() ?? asking() ?? whoDrank() ?? standing()) };
  const open = game().open_verdicts.at(-1);
  const answer = game().question ? t("table.answer") : open && t(`unsure.who_${open.origin}`, open);
  return h(
    "section.table-mode",
    { class: `${lying ? "lying" : ""} ${sign.mood}`, vars: seatColour(sign) },
    h("div.table-face.near", { role: "status" }, face(sign)),
    lying && [
      h("div.table-face.far", { "aria-hidden": true }, face(sign)),
      ["left", "right"].map((side) => h("div.table-edge", { class: side, "aria-hidden": true }, edge(sign))),
    ],
    h(
      "div.table-tools",
      needsTap() && h("p.hint", t("table.tap")),
      answer && isJoined()
        ? button(answer, () => (game().question ? go("") : askWhoDrank(open)), "primary")
        : choices(
            [
              [true, t("table.lying")],
              [false, t("table.standing")],
            ],
            lying,
            lay,
          ),
    ),
  );
}

function face({ word, detail, rising, faces, quote, name, lines, lead, caption }) {
  return [
    h(
      "div.table-word",
      quote ? filling(quote) : fitted("p", word.toUpperCase()),
      !quote && h("p.table-detail", faces && dice(faces), rising && [icon("up"), RISING], detail),
    ),
    h("div.table-name", lines ? filling(...lines) : [small(lead), fitted("p", name), small(caption)]),
  ];
}

const small = (text) => text && h("p.table-caption", text);

const edge = ({ word, rising, name }) =>
  h("p", h("span.clipped", word.toUpperCase()), rising && icon("up"), name && h("span.table-name.clipped", name));

function holder() {
  const { turn, turn_unsure } = game();
  return {
    name: turn_unsure ? `${nameOf(turn)}?` : nameOf(turn),
    colour: player(turn).colour,
    lead: t("play.turn"),
  };
}

function standing() {
  const { claim, thrown, duel, phase } = game();
  if (phase === "ruleta") return { word: t("special.ruleta"), ...holder() };
  if (duel) {
    const word = t(duel.stake > 1 ? "duel.returned" : "duel.first");
    return { word, detail: `${amount(duel.stake)} · ${duel.throws}/${game().rules.duel_throws}`, ...holder() };
  }
  if (!claim) return { word: t(thrown ? "table.claim" : "table.throw"), ...holder() };
  const rising = claim.endsWith(RISING);
  const detail = !rising && t("play.says", { name: claimantName() });
  return { word: claim.replace(RISING, ""), rising, detail, ...holder() };
}

function asking() {
  const { question, doubt } = game();
  const key = question ? `question.${question}` : doubt && "notice.throw_again";
  return key ? { word: t(key), mood: "asking-table", ...holder() } : null;
}

// What the cup asks aloud stays up until the next round has a claim, and the answer until the next move.
function whoDrank() {
  const { last_round: row, claim } = game();
  if (!row || claim) return null;
  if (row.open) return { word: t(`table.who_${row.origin}`), mood: "asking-table", ...holder() };
  const isJustNamed = lastStep().some(({ type, round }) => RENAMINGS.includes(type) && round === row.round);
  return isJustNamed && row.drinker ? { word: t("play.round", { n: row.round }), ...drinkers(drinksOf(row)) } : null;
}

// What ended the round stays until the next move.
function ending() {
  const told = outcome();
  if (!told) return null;
  const { cause, title, mood = "", faces, quote, drinks, row } = told;
  const who = row?.open ? { name: t(`table.who_${row.origin}`) } : drinks.length ? drinkers(drinks) : holder();
  return {
    word: title,
    mood,
    faces,
    quote,
    ...who,
    ...(cause.effect === "todos" && { name: "", lines: forAll(drinks) }),
  };
}

function drinkers(drinks) {
  const [first] = drinks;
  if (drinks.length === 1)
    return { name: nameOf(first.player), colour: player(first.player).colour, caption: penalty(first) };
  return {
    name: list(drinks.map((drink) => nameOf(drink.player))),
    lines: drinks.map((drink) => `${nameOf(drink.player)} ${penalty(drink)}`),
  };
}

function forAll(drinks) {
  const onWater = drinks.filter(isWater).map(({ player: id }) => nameOf(id));
  const water = onWater.length > 0 && t("table.water_for", { names: list(onWater) });
  return [t("table.each", { amount: amount(1) }), water].filter(Boolean);
}
