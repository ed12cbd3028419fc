// The claims, one tap each. Every rung keeps its column, so that a thumb learns where it is.

import { h } from "../core/dom.js";
import { game, isLive, likelyFirst, targets } from "../core/game.js";
import { isNumber, KINITO, mayRise, RISING } from "../core/rules.js";
import { t } from "../core/text.js";
import { act, actAndClose } from "./actions.js";
import { icon } from "./icons.js";
import { openSheet } from "./sheet.js";
import { button, fitted, playerButtons } from "./widgets.js";

// As play.css lays them out.
const [NUMBERS_IN_A_ROW, WORDS_IN_A_ROW] = [7, 3];

export function makeClaim(claim, type = "claim", target = null) {
  const mayChoose = !game().duel || game().rules.duel_goes === "anywhere";
  const needsTarget = claim === KINITO && target === null && mayChoose && targets().length > 1;
  if (needsTarget) openSheet(targetSheet, { type });
  else act(type, { claim, target });
}

function targetSheet({ type }) {
  if (!isLive()) return null;
  const { round, claim, claimant, question, duel } = game();
  const send = (player) => actAndClose(type, { claim: KINITO, target: player.id });
  return {
    title: t(duel ? "duel.return_to" : "play.kinito_for"),
    about: [round, claim, duel?.stake, question, !game().turn_unsure && game().turn],
    body: playerButtons(likelyFirst(targets(), duel ? [claimant] : []), send),
  };
}

// How many rungs lie in rows that are wholly below the lowest legal claim.
function spentRungs(rungs, claims) {
  const [lowest, numbers] = [rungs.indexOf(claims[0].replace(RISING, "")), rungs.filter(isNumber).length];
  return lowest - (lowest < numbers ? lowest % NUMBERS_IN_A_ROW : (lowest - numbers) % WORDS_IN_A_ROW);
}

export function ladder(type = "claim") {
  const { claims, rules, duel } = game();
  if (!claims.length) return null;
  if (duel) return button(t("duel.return"), () => makeClaim(KINITO, type), "primary big");
  const claimButton = (claim, face, props) =>
    h("button", { disabled: !claims.includes(claim), onclick: () => makeClaim(claim, type), ...props }, face);
  const rises = (name) => mayRise(rules, name);
  const rung = (name) =>
    h(
      "div.rung",
      { class: name === KINITO ? "top" : isNumber(name) && !rises(name) && "number" },
      claimButton(name, fitted("span", name === KINITO ? name.toUpperCase() : name), { "aria-label": name }),
      rises(name) && claimButton(name + RISING, icon("up"), { class: "rise", "aria-label": name + RISING }),
    );
  return h(
    "div.ladder",
    { role: "group", "aria-label": t("play.claims") },
    rules.ladder.slice(spentRungs(rules.ladder, claims)).map(rung),
    rules.ladder.some(rises) && h("p.legend", { "aria-hidden": true }, icon("up"), RISING),
  );
}
