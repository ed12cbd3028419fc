// When the cup does not know: its questions, and why it said "again?".

import { isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { can, game, nameOf, receiver } from "../core/game.js";
import { KINITO } from "../core/rules.js";
import { store, update } from "../core/store.js";
import { has, reasonText, t } from "../core/text.js";
import { act } from "./actions.js";
import { diceSheet } from "./corrections.js";
import { icon } from "./icons.js";
import { ladder, makeClaim } from "./ladder.js";
import { openSheet } from "./sheet.js";
import { button, dicePicker, iconButton } from "./widgets.js";

let picked = {};

const names = () => ({ name: nameOf(game().turn), next: nameOf(receiver()) });
const dismiss = (key) => button(t(key, names()), () => act("dismiss"));

const ANSWERS = {
  claim: () => [dismiss("question.no_claim_yet"), h("p", t("question.or_lifts", names())), ladder()],
  dice: () => [dicePicker(picked, (dice) => act("enter_dice", { dice })), dismiss("app.cancel")],
  second_throw: () => [
    dismiss("question.thrown_again"),
    h("p", t("question.or_missed", names())),
    ladder("missed_claim"),
  ],
  dice_changed: () => [
    h(
      "div.row",
      button(t("fix.void"), () => act("void"), "primary"),
      dismiss("question.play_on"),
    ),
  ],
};

function card(title, why, answers, onclose) {
  return h(
    "section.asking.stack",
    h(
      "div.asking-head",
      icon("warning"),
      h("div", { role: "status" }, h("h2", title), why && h("p", why)),
      onclose && iconButton("close", t("app.close"), onclose),
    ),
    isJoined() && answers,
  );
}

export function question() {
  const kind = game().question;
  if (kind !== "dice") picked = {};
  const title = has(`question.${kind}_of`) ? `question.${kind}_of` : `question.${kind}`;
  return kind && card(t(title, names()), t(`question.${kind}_why`, names()), ANSWERS[kind]());
}

export function notice() {
  const { notice: told } = store.view;
  if (told && told.id !== store.seenNotice) {
    const close = () => update({ seenNotice: told.id });
    return card(t(`notice.${told.kind}`), told.reason && reasonText(told.reason), offers(told), close);
  }
  const { doubt, question: asked } = game();
  if (asked) return null;
  if (doubt) return card(t("notice.throw_again"), reasonText(doubt));
  const mayMend = isJoined() && game().peeked.includes("dice") && can("enter_dice");
  return mayMend && button(t("fix.other_dice"), () => openSheet(diceSheet));
}

function offers({ kind, claims, target }) {
  if (kind === "unknown_name") return button(t("play.kinito_for"), () => makeClaim(KINITO), "primary");
  const legal = claims.filter((claim) => game().claims.includes(claim));
  return (
    legal.length > 0 &&
    h(
      "div.row",
      legal.map((claim) => {
        const to = claim === KINITO ? target : null;
        const label = to === null ? claim : t("notice.claim_for", { claim, name: nameOf(to) });
        return button(label, () => makeClaim(claim, "claim", to), "primary");
      }),
    )
  );
}
