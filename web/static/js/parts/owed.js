// What specials leave behind: drinks to hand out, rules to set, and the rules in force.

import { isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { amount, game, isLive, nameOf, player, seated } from "../core/game.js";
import { change, facts, store, update } from "../core/store.js";
import { reasonText, t } from "../core/text.js";
import { actAndClose } from "./actions.js";
import { icon } from "./icons.js";
import { narrate } from "./narration.js";
import { openSheet } from "./sheet.js";
import { button, form, playerButtons, seatColour, section, textInput } from "./widgets.js";

const HANDED_OUT = 3;

const WORDS = { manda: "owed.hand_out", regla: "owed.rule" };

const isOwed = (round) => isLive() && game().debts.some((debt) => debt.round === round);

function inWords({ effect, player: id }, n = 1) {
  const name = id === null ? t("unsure.somebody") : nameOf(id);
  return t(WORDS[effect], { name, amount: amount(HANDED_OUT * n), n });
}

export const payDebt = (debt) =>
  debt.effect === "manda" ? openSheet(handOutSheet, { debt, to: [] }) : openSheet(ruleSheet, { debt, text: "" });

// Those of one kind and one player take one button, which pays the oldest.
export function debts() {
  const alike = (debt) => game().debts.filter(({ effect, player: id }) => effect === debt.effect && id === debt.player);
  const line = (debt) =>
    h(
      "button.debt",
      { key: debt.round, vars: seatColour(player(debt.player)), onclick: () => payDebt(debt) },
      h("span", inWords(debt, alike(debt).length)),
      icon("edit"),
    );
  return h(
    "div.stack.debts",
    game()
      .debts.filter((debt) => alike(debt)[0] === debt)
      .map(line),
  );
}

function handOutSheet(draft) {
  if (!isLive()) return null;
  const { round } = draft.debt;
  const left = HANDED_OUT - draft.to.length;
  const slots = Array.from({ length: HANDED_OUT }, (_, index) => {
    const id = draft.to[index];
    if (id === undefined) return h("span.slot", icon("glass"));
    const takeBack = () => change(draft, { to: draft.to.filter((_, at) => at !== index) });
    const label = t("owed.take_back", { name: nameOf(id) });
    return h(
      "button.slot.player",
      { vars: seatColour(player(id)), "aria-label": label, onclick: takeBack },
      icon("glass"),
      h("span.clipped", nameOf(id)),
    );
  });
  return {
    title: inWords(draft.debt),
    about: isOwed(round),
    isDoneBy: ({ type }) => type === "handed_out",
    body: [
      h("div.slots", slots),
      playerButtons(seated(), ({ id }) => left && change(draft, { to: [...draft.to, id] })),
      h(
        "button.primary.pinned",
        { disabled: left > 0, onclick: () => actAndClose("hand_out", { to: draft.to, round }) },
        left ? t("owed.pick_more", { n: left }) : t("owed.send"),
      ),
    ],
  };
}

function ruleSheet(draft) {
  const { round } = draft.debt;
  if (!isLive() || !(isOwed(round) || draft.text)) return null;
  // It stays open, since a typed rule is too much to lose.
  const made = store.view.recent.findLast(({ type, state }) => type === "rule_made" && state > store.sheet.since);
  const submit = () => {
    const length = [...draft.text.trim()].length;
    if (length && length <= facts.limits.text)
      actAndClose("set_rule", { text: draft.text, ...(isOwed(round) && { round }) });
    else update({ problem: reasonText("bad_rule_text") });
  };
  return {
    title: inWords(draft.debt),
    body: form(
      submit,
      made && h("p.problem", icon("warning"), t("app.done_already", { what: narrate(made) })),
      h(
        "label.field",
        t("owed.rule_label"),
        textInput(draft, "text", { autofocus: true, placeholder: t("owed.rule_example") }),
      ),
      h("button.primary", { type: "submit" }, t("owed.rule_submit")),
    ),
  };
}

export function rulesInForce() {
  const rules = game().table_rules.map(({ text, by }) =>
    h(
      "li",
      h("p", h("b", text), by && h("small", nameOf(by))),
      isJoined() && button(t("owed.breach"), () => openSheet(breachSheet, { text }), "danger"),
    ),
  );
  return rules.length > 0 && section(t("owed.in_force"), h("ul.cards", rules));
}

function breachSheet({ text }) {
  return (
    isLive() && {
      title: t("owed.who_broke"),
      isDoneBy: ({ why }) => why === "breach" || why === "fine",
      body: [h("p.hint", text), playerButtons(seated(), ({ id }) => actAndClose("breach", { player: id }))],
    }
  );
}
