// A bar's own rules: first the few things that bars differ on, and the rest behind "más".

import { h } from "../core/dom.js";
import * as changes from "../core/rule_changes.js";
import { effectOf, isPair, KINITO, kinitosOf, rulesName, RUNGS, throwKey, throwsOf } from "../core/rules.js";
import { change, facts, update } from "../core/store.js";
import { t } from "../core/text.js";
import { closeSheet } from "./sheet.js";
import { button, choice, FACES, section, select, shiftingButton, textInput, toggle } from "./widgets.js";

const QUESTIONS = {
  duel_goes: { back: "back", anywhere: "anywhere" },
  duel_stake: { adds: "adds", doubles: "doubles" },
  kinitos: { both: ["2-1", "6-5"], low: ["2-1"] },
  must_beat: { no: false, yes: true },
  special_cuts: { yes: true, no: false },
};
const SWITCHES = ["kinito_needs_throw", "open_kinito", "open_duel", "keep_dice", "free_pairs"];
const OPTIONS = { y_subiendo: ["any", "pairs", "none"], unthrown_pass: ["any", "rising_pairs", "none"] };
const EFFECTS = ["manda", "regla", "ruleta", "todos", "sentido", "text"];
const THROWS = FACES.flatMap((low) => FACES.slice(low - 1).map((high) => throwKey(low, high)));

// Why these rules cannot start a game, if they cannot.
export function rulesProblem({ rules, rulesTitle }) {
  if (changes.hasBadText(rules)) return t("house.bad_text");
  return [...rulesTitle.trim()].length > facts.limits.rulesName && t("house.long_name", { n: facts.limits.rulesName });
}

// The draft holds `rules`, the `base` that they began as, the `own` rules last entered, and their `rulesTitle` as typed.
export function houseRulesSheet(draft) {
  const { rules } = draft;
  const base = (changes.isOwn(rules) && changes.shipped(draft.base)) || changes.baseOf(rules);
  const keep = (edited, from, rulesTitle = draft.rulesTitle) => {
    const typed = rulesTitle.trim();
    const name = changes.shipped(typed) ? `${typed}*` : typed;
    const kept = !name && changes.playsAlike(edited, from) ? from : { ...edited, name: name || changes.OWN_NAME };
    change(draft, { rules: kept, own: changes.isOwn(kept) ? kept : null, base: from.name, rulesTitle });
  };
  const set = (changed) => keep({ ...rules, ...changed }, base);
  const startFrom = (name) => keep(changes.carriedOver(rules, base, changes.shipped(name)), changes.shipped(name));
  const done = () => (rulesProblem(draft) ? update({ problem: rulesProblem(draft) }) : closeSheet());
  const asked = Object.keys(QUESTIONS).filter((key) => key !== "special_cuts" || Object.keys(rules.specials).length);
  return {
    title: t("house.title"),
    anyGame: true,
    body: [
      asked.map((key) => question(key, rules, set)),
      h(
        "label.field",
        t("house.name"),
        textInput(draft, "rulesTitle", {
          placeholder: t("house.name_example"),
          oninput: (event) => keep(rules, base, event.target.value),
        }),
      ),
      button(t("house.more"), () => change(draft, { more: !draft.more }), "", { "aria-expanded": draft.more }),
      draft.more && [
        h(
          "label.field",
          t("house.start_from"),
          select(
            facts.ruleSets.map(({ name }) => [name, rulesName(name)]),
            base.name,
            startFrom,
          ),
        ),
        section(t("house.specials"), specials(rules, set)),
        section(t("help.ladder"), rungs(rules, set)),
        section(t("house.play"), finerPoints(rules, set)),
        button(t("house.reset"), () => keep(base, base, ""), "", { disabled: !changes.isOwn(rules) }),
      ],
      button(t("app.done"), done, "primary pinned"),
    ],
  };
}

function question(key, rules, set) {
  const answers = Object.entries(QUESTIONS[key]);
  const [chosen] = answers.find(([, value]) => String(value) === String(rules[key]));
  const values = { rung: changes.highRung(rules), low: rules.ladder[1] ?? rules.ladder[0] };
  const pick = (value) => set(key === "kinitos" ? changes.withKinitos(rules, value) : { [key]: value });
  return h(
    "div.question",
    { role: "group", "aria-label": t(`ask.${key}`) },
    h("b", t(`ask.${key}`)),
    h(
      "div.row",
      answers.map(([answer, value]) => choice(t(`ask.${key}_${answer}`, values), answer === chosen, () => pick(value))),
    ),
    h("p.hint", t(`ask.${key}_${chosen}_example`, values)),
  );
}

function finerPoints(rules, set) {
  const counts = Array.from({ length: facts.limits.duelThrows }, (_, index) => [index + 1, index + 1]);
  return [
    Object.entries(OPTIONS).map(([key, values]) =>
      h(
        "label.field",
        t(`house.${key}`),
        select(
          values.map((value) => [value, t(`house.${value}`)]),
          rules[key],
          (value) => set({ [key]: value }),
        ),
      ),
    ),
    h(
      "label.field",
      t("house.duel_throws"),
      select(counts, rules.duel_throws, (n) => set({ duel_throws: Number(n) })),
    ),
    SWITCHES.map((key) => toggle(t(`house.${key}`), rules[key], (on) => set({ [key]: on }))),
  ];
}

function rungs(rules, set) {
  return h(
    "div.rungs",
    changes.possibleRungs(rules).map((rung) => {
      const reachable = throwsOf(rules, rung).length > 0;
      const on = reachable && rules.ladder.includes(rung);
      const flip = () => set(changes.withRung(rules, rung, !on));
      return choice(rung, on, flip, { disabled: rung === KINITO || !reachable });
    }),
  );
}

function specials(rules, set) {
  const entries = Object.entries(rules.specials);
  const free = THROWS.filter((key) => !rules.specials[key] && !kinitosOf(rules).includes(key));
  const replace = (old, ...entry) =>
    set(
      changes.withSpecials(rules, Object.fromEntries(entries.flatMap((other) => (other[0] === old ? entry : [other])))),
    );
  const row = ([key, special]) =>
    h(
      "li.special",
      select(
        [key, ...free].sort().map((one) => [one, one]),
        key,
        (to) => replace(key, [to, special]),
        { "aria-label": t("house.throw") },
      ),
      select(
        EFFECTS.map((effect) => [effect, t(`special.${effect}`)]),
        effectOf(special),
        (effect) => replace(key, [key, effect === "text" ? { text: "" } : effect]),
        { "aria-label": t("house.effect", { key }) },
      ),
      shiftingButton("close", t("setup.remove", { name: key }), () => replace(key)),
      effectOf(special) === "text" &&
        h("input", {
          type: "text",
          "aria-label": t("special.text"),
          placeholder: t("house.text_example"),
          value: special.text,
          oninput: (event) => replace(key, [key, { text: event.target.value }]),
        }),
    );
  // A throw that is worth nothing makes the best special.
  const next =
    free.find((key) => !rules.ladder.some((rung) => RUNGS.get(rung).includes(key))) ??
    free.find((key) => !isPair(key)) ??
    free[0];
  return [
    h("ul.stack", entries.map(row)),
    next && button(t("house.add_special"), () => set({ specials: { ...rules.specials, [next]: "todos" } })),
  ];
}
