// Events in words.

import { h } from "../core/dom.js";
import { game, nameOf, penalty, shownSpecial, told } from "../core/game.js";
import { list, t } from "../core/text.js";

const faces = (dice) => dice?.join("-");

function variant(event) {
  if (event.change) return `_${event.change}`;
  if (event.type === "open_verdict" && event.truth === null) return `_${event.origin}`;
  if (event.type === "drinker_named" && event.player === null) return "_nobody";
  if (event.why === "breach") return "_breach";
  if (event.type === "peeked") return `_${event.what}`;
  if (event.type === "undone" && event.events.length) return "_what";
  if (event.type === "turn_given" && event.claimant) return "_claimant";
  if (event.type === "thrown") return event.doubt ? "_doubt" : event.refunded ? "_refunded" : "";
  return event.type === "claimed" && event.passed ? "_passed" : "";
}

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
    name: event.unsure ? t("unsure.somebody") : nameOf(event.player),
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

export const peekInWords = ({ what, round }) => `${t("play.round", { n: round })}: ${t(`event.peeked_${what}`)}`;

export function logSheet() {
  const recent = told();
  const undos = recent.filter(({ type }) => type === "undone");
  const isUndone = ({ type, state }) =>
    !["undone", "peeked"].includes(type) &&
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
