// What the whole table must be told though nobody asked: what an undo took back, a void, a peek, a drink that has
// changed hands, a confession.

import { isJoined } from "../core/api.js";
import { game, isLive, lastStep, player, told } from "../core/game.js";
import { recall, remember, store, update } from "../core/store.js";
import { t } from "../core/text.js";
import { narrate, peekInWords } from "./narration.js";
import { isDeclined, offerKey, offerSheet } from "./offer.js";
import { openSheet } from "./sheet.js";
import { button } from "./widgets.js";

const WARNING = "warning";

let closed = recall("news", "sessionStorage") ?? [];

function close(key) {
  remember("news", (closed = [...closed.slice(-9), key]), "sessionStorage");
  update();
}

// Each is { key, kind, text, answer, close }. One with no `close` stays while it is true.
export function news() {
  if (!isLive() || !["", "table"].includes(store.screen)) return [];
  const passing = [lastCorrection(), secondThoughts(), offer(), confession(), raceCalledOff(), lastPeek()]
    .filter((item) => item && !closed.includes(item.key))
    .map((item) => ({ ...item, close: () => close(item.key) }));
  return [...game().peeked.map((what) => ({ key: what, kind: WARNING, text: t(`peek.${what}`) })), ...passing];
}

const CORRECTIONS = ["undone", "voided", "turn_given", "turn_inferred", "shower_named", "rounds_moved", "drink_moved"];
const ENDS_OF_ROUNDS = ["verdict", "open_verdict", "special_shown"];

const telling = (name, events) =>
  events.length > 0 && { key: `${name} ${events.at(-1).state}`, kind: "", text: events.map(narrate).join(". ") };

const isCorrection = ({ type, was, round }) =>
  CORRECTIONS.includes(type) ||
  (type === "drinker_named" && was !== null) ||
  (type === "corrected" && round !== game().last_round?.round);

const lastCorrection = () => telling("state", lastStep().filter(isCorrection));

// Nobody was looking at a phone when the cup spoke up by itself, so this stays until a later round has ended.
function sinceLastRound(isWanted) {
  const ends = told().filter(({ type }) => ENDS_OF_ROUNDS.includes(type));
  const undone = told().findLast(({ type }) => type === "undone")?.state ?? 0;
  const since = Math.max(undone, ends.at(-2)?.state ?? 0);
  return told().filter((event) => event.state > since && isWanted(event));
}

function secondThoughts() {
  const changes = sinceLastRound(
    ({ type, events }) => type === "attributed" || (type === "revised" && events.some((one) => one.type === "drank")),
  );
  const unread = changes.filter(({ state }) => !closed.some((key) => key.startsWith("cup ") && state <= +key.slice(4)));
  return telling(
    "cup",
    unread.filter((one) => !one.round || one === changes.findLast(({ round }) => round === one.round)),
  );
}

const confession = () => telling("bluff", sinceLastRound(({ type }) => type === "bluff_told").slice(-1));

function offer() {
  return (
    game().offer &&
    !isDeclined() &&
    isJoined() && {
      key: offerKey(),
      kind: "",
      text: t("offer.title"),
      answer: button(t("offer.see"), () => openSheet(offerSheet)),
    }
  );
}

const raceCalledOff = () =>
  store.view.race_off === "throw" && {
    key: `race ${game().id}`,
    kind: "",
    text: t("race.off_throw", player(game().turn)),
  };

// It outlasts the dice that it was about, so that playing on at once hides nothing.
function lastPeek() {
  const peek = game().peeks.at(-1);
  if (!peek || game().peeked.includes(peek.what) || game().round > peek.round + 1) return null;
  return { key: `peek ${game().id} ${peek.number}`, kind: WARNING, text: peekInWords(peek) };
}
