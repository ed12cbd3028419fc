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

const debtor = (id) => (game().turn_unsure ? t("unsure.somebody") : nameOf(id));

export const handOut = (by) => openSheet(handOutSheet, { by, to: [] });
export const setRule = (by) => openSheet(ruleSheet, { by, text: "" });

export function debts() {
  const debt = (one, owed, key, open) =>
    owed > 0 &&
    h(
      "button.debt",
      { key: `${key} ${one.id}`, vars: seatColour(one), onclick: () => open(one.id) },
      h("span", t(key, { name: debtor(one.id), amount: amount(HANDED_OUT * owed), n: owed })),
      icon("edit"),
    );
  return h(
    "div.stack.debts",
    game().players.map((one) => [
      debt(one, one.hand_outs_owed, "owed.hand_out", handOut),
      debt(one, one.rules_owed, "owed.rule", setRule),
    ]),
  );
}

function handOutSheet(draft) {
  if (!isLive() || !player(draft.by).hand_outs_owed) return null;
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
    title: t("owed.hand_out", { name: debtor(draft.by), amount: amount(HANDED_OUT) }),
    isDoneBy: ({ type }) => type === "handed_out",
    body: [
      h("div.slots", slots),
      playerButtons(seated(), ({ id }) => left && change(draft, { to: [...draft.to, id] })),
      h(
        "button.primary.pinned",
        { disabled: left > 0, onclick: () => actAndClose("hand_out", draft) },
        left ? t("owed.pick_more", { n: left }) : t("owed.send"),
      ),
    ],
  };
}

function ruleSheet(draft) {
  if (!isLive() || !(player(draft.by).rules_owed || draft.text)) return null;
  // It stays open, since a typed rule is too much to lose.
  const made = store.view.recent.findLast(({ type, state }) => type === "rule_made" && state > store.sheet.since);
  const submit = () => {
    const length = [...draft.text.trim()].length;
    if (length && length <= facts.limits.text) actAndClose("set_rule", draft);
    else update({ problem: reasonText("bad_rule_text") });
  };
  return {
    title: t("owed.rule", { name: debtor(draft.by), n: 1 }),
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
      h("p", h("b", text), h("small", nameOf(by))),
      isJoined() && button(t("owed.breach"), () => openSheet(breachSheet, { text }), "danger"),
    ),
  );
  return rules.length > 0 && section(t("owed.in_force"), h("ul.cards", rules));
}

function breachSheet({ text }) {
  return (
    isLive() && {
      title: t("owed.who_broke"),
      isDoneBy: ({ why }) => why === "breach",
      body: [h("p.hint", text), playerButtons(seated(), ({ id }) => actAndClose("breach", { player: id }))],
    }
  );
}
