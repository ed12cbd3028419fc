// "Cómo se juega", drawn from the rules in play.

import { h } from "../core/dom.js";
import { effectOf, facesOf, isNumber, KINITO, rulesName, specialTitle, throwsOf } from "../core/rules.js";
import { t } from "../core/text.js";
import { openSheet } from "../parts/sheet.js";
import { button, dice, section } from "../parts/widgets.js";

const TALK = ["claim", "lift", "kinito", "give_up", "who", "table", "ask", "roll_call"];

export function help({ rules, unit }) {
  const says = (...keys) =>
    keys
      .filter(Boolean)
      .map((key) => t(`help.${key}`, { n: rules.duel_throws, unit }))
      .join(" ");
  const rises = rules.y_subiendo !== "none";
  const passing = rules.unthrown_pass === "rising_pairs" && !rises ? "none" : rules.unthrown_pass;
  const steps = [
    says("throw"),
    says(
      rules.must_beat ? "beat" : "equal",
      `pass_${passing}`,
      passing === "any" && rules.kinito_needs_throw && "kinito_needs_throw",
      rises && !rules.must_beat && `rising_${rules.y_subiendo}`,
    ),
    says("lift", "own_up"),
    says(
      rules.open_kinito ? "kinito_open" : "kinito",
      "duel",
      rules.duel_goes === "anywhere" && "anywhere",
      rules.duel_stake,
      rules.open_duel && "duel_open",
      rules.keep_dice && "keep",
      rules.free_pairs && "pairs",
    ),
  ];
  // A rung that is a number or a pair explains itself, and one whose throws are all specials is gone.
  const rungs = rules.ladder
    .filter((rung) => throwsOf(rules, rung).length)
    .map((rung) => h("li", rung, rung === KINITO && throwsOf(rules, rung).map((key) => dice(facesOf(key)))));
  const specials = Object.entries(rules.specials).map(([key, special]) =>
    h("li", dice(facesOf(key)), specialTitle(effectOf(special), special.text, unit)),
  );
  return h(
    "div.page.help",
    h(
      "div.page-title",
      h("h2", `${t("help.title")} · ${rulesName(rules.name)}`),
      button(t("talk.title"), () => openSheet(talkSheet), "primary"),
    ),
    h(
      "ol.steps",
      steps.map((step) => h("li", h("span", step))),
    ),
    h(
      "div.stack",
      section(
        t("help.ladder"),
        h("ol.rungs", rungs),
        h("p.hint", t(rules.ladder.some(isNumber) ? "help.tens" : "help.sums")),
      ),
      specials.length > 0 &&
        section(t(rules.special_cuts ? "help.specials" : "help.specials_stand"), h("ul.rungs", specials)),
    ),
  );
}

const talkSheet = () => ({
  title: t("talk.title"),
  anyGame: true,
  body: [
    h("p.hint", t("talk.how")),
    h(
      "ul.talk",
      TALK.map((key) => h("li", h("small", t(`talk.${key}`)), h("b", { lang: "es" }, t(`talk.${key}_say`)))),
    ),
  ],
});
