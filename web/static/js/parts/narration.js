// Events in words.

import { h } from "../core/dom.js";
import { game, nameOf, penalty, shownSpecial, told } from "../core/game.js";
import { specialTitle } from "../core/rules.js";
import { list, t } from "../core/text.js";

const faces = (dice) => dice?.join("-");

function variant(event) {
  if (event.change) return `_${event.change}`;
  if (event.type === "open_verdict" && event.truth === null) return `_${event.origin}`;
  if (event.type === "drink_moved" && event.player !== null) return event.was === null ? "_again" : "";
  if (["drinker_named", "attributed", "drink_moved"].includes(event.type)) {
    const now = subject(event);
    return now === null ? "_nobody" : event.was && event.was !== now ? "_instead" : "";
  }
  if (event.type === "drank" && ["breach", "fine"].includes(event.why)) return `_${event.why}`;
  if (event.type === "peeked") return `_${event.what}`;
  if (event.type === "bluff_told" && !event.worth) return "_nothing";
  if (event.type === "undone" && event.events.length) return "_what";
  if (event.type === "turn_given" && event.claimant) return "_claimant";
  if (event.type === "thrown") return event.doubt ? "_doubt" : event.refunded ? "_refunded" : "";
  return event.type === "claimed" && event.passed ? "_passed" : "";
}

const subject = (event) => event[{ attributed: "drinker", turn_inferred: "holder" }[event.type] ?? "player"];
const nameOrSomebody = (id) => (id === null ? t("unsure.somebody") : nameOf(id));

// Leaves out what the other events of the same move already say.
function inBrief(events) {
  const telling = events.filter(
    ({ type, continues }) => !continues && !["revealed", "kinito_sent", "asked", "dismissed"].includes(type),
  );
  return telling.length ? telling : events;
}

export function narrate(event) {
  return t(`event.${event.type}${variant(event)}`, {
    ...event,
    name: nameOrSomebody(event.unsure ? null : subject(event)),
    was: nameOf(event.was),
    to: list([...new Set([event.to].flat())].map(nameOf)),
    dice: faces(event.dice),
    misread: faces(event.misread),
    penalty: event.type === "drank" && penalty(event),
    special: event.effect && shownSpecial(event),
    verdict: (event.ending || event.truth != null) && verdictWord(event),
    question: event.question && t(`question.${event.question}`),
    claimant: nameOf(event.claimant),
    undone: event.events && inBrief(event.events).map(narrate).join("; "),
    loser: nameOf(event.loser ?? event.landed_on),
  });
}

export function verdictWord({ truth, ending }) {
  return t(truth === null ? `verdict.${ending}` : truth ? "verdict.truth" : "verdict.lie");
}

// A round as the cup lists it, in a sentence. It names only those whom the cup can.
export function roundInWords(row) {
  const { truth, ending, claim, worth, effect, player = null, other = null } = row;
  if (row.origin === "ruleta" || row.face) return t(row.face ? "rounds.ruleta" : "unsure.why_ruleta", row);
  if (effect) return `${specialTitle(effect, row.text)}.`;
  if (truth === null && !ending) return t(`unsure.why_${row.origin}`);
  const [claimant, rival] = (truth === false ? [player, other] : [other, player]).map(nameOrSomebody);
  const values = { claim, worth, claimant, rival, loser: nameOrSomebody(player) };
  if (truth === null) return t(`verdict.why_${ending}`, values);
  if (player === null) {
    return `${t(worth ? "unsure.judged" : "unsure.judged_nothing", values)} ${t(truth ? "unsure.lifter_drinks" : "unsure.liar_drinks")}`;
  }
  return t(worth ? "verdict.why" : "verdict.why_nothing", values) + (truth ? ` ${t("verdict.lifted", values)}` : "");
}

// The same as [what, detail], for a list.
export function roundInBrief(row) {
  const { kind, truth, ending, claim, dice, effect } = row;
  if (kind === "void") return [t("rounds.void")];
  if (effect) return [row.text ? t("moment.special") : specialTitle(effect), faces(dice)];
  if (truth === null && !ending) return [t("rounds.settled")];
  return [verdictWord(row), [claim, faces(dice)].filter(Boolean).join(" · ")];
}

export const peekInWords = ({ what, round }) => `${t("play.round", { n: round })}: ${t(`event.peeked_${what}`)}`;

export function logSheet() {
  const recent = told();
  const undos = recent.filter(({ type }) => ["undone", "revised"].includes(type));
  const isUndone = ({ type, state }) =>
    !["undone", "revised", "peeked"].includes(type) &&
    undos.some((undo) => undo.to !== null && undo.to < state && state < undo.state);
  const line = (event) =>
    h("li", isUndone(event) ? [h("s", narrate(event)), " ", h("small", t("play.undone"))] : narrate(event));
  return (
    game() && {
      title: t("play.log"),
      body: [
        game().peeks.length > 0 &&
          h(
            "ul.offer",
            game().peeks.map((peek) => h("li", peekInWords(peek))),
          ),
        h("ol.log", recent.map(line).reverse()),
      ],
    }
  );
}
