// Small questions about the game on screen.

import { specialTitle } from "./rules.js";
import { store } from "./store.js";
import { language, t } from "./text.js";

export const UNITS = ["vasos", "tragos", "puntos"];

// The cup names a seat that nobody has named "Jugador 2", whatever language a phone speaks.
const NUMBERED = /^Jugador (\d+)$/;

export const isNumbered = (name) => NUMBERED.test(name);
export const shownName = (name) => name.replace(NUMBERED, (_, number) => t("player.numbered", { number }));
export const withShownName = (one) => ({ ...one, name: shownName(one.name), storedName: one.name });

let shown = {};

export function game() {
  const sent = store.view?.game;
  if (sent !== shown.sent || language() !== shown.language) {
    shown = { sent, language: language(), game: sent && { ...sent, players: sent.players.map(withShownName) } };
  }
  return shown.game;
}

export const isLive = () => Boolean(game()) && game().phase !== "ended";
export const can = (action) => game().can.includes(action);
export const player = (id) => game().players.find((one) => one.id === id) ?? { name: "?", colour: "#888888" };
export const nameOf = (id) => player(id).name;
export const claimantName = () => (game().claimant_unsure ? t("unsure.somebody") : nameOf(game().claimant));
export const seated = () => game().players.filter((one) => !one.left);
export const present = () => seated().filter((one) => !one.away);
export const hasNumberedSeats = () => seated().some((one) => isNumbered(one.storedName));
export const isWorking = (part) => ["ok", "warning"].includes(store.view.health[part].status);

// Those present, in the order of play, beginning with this player if they are among them.
export function roundFrom(id) {
  const order = game().reversed ? present().reverse() : present();
  const start = Math.max(
    0,
    order.findIndex((one) => one.id === id),
  );
  return [...order.slice(start), ...order.slice(0, start)];
}

export const likelyFirst = (players, likely) => [
  ...likely.flatMap((id) => players.filter((one) => one.id === id)),
  ...players.filter((one) => !likely.includes(one.id)),
];

// When the cup is unsure of the seats, the holder may be anyone, and so may their target.
export const targets = () => (game().turn_unsure ? present() : roundFrom(game().turn).slice(1));

// The rests in the middle of one throw are no news, nor is what the cup works out without changing anything.
const isNews = ({ type, continues, moved, sure, was, drinker }) =>
  type === "turn_inferred" ? moved && sure : type === "attributed" ? was !== drinker : !continues;

export const told = () => store.view.recent.filter(isNews);

const ASIDES = ["knocked", "turn_doubted", "turn_inferred", "bluff_told", "seats_set", "edited", "unit"];
export const RENAMINGS = ["drinker_named", "shower_named", "attributed", "rounds_moved", "drink_moved"];

const rewritesThePast = ({ type, round }) =>
  RENAMINGS.includes(type) || (type === "corrected" && round !== game().last_round?.round);

// Those of the last move. A knock on the table, or a name put right, is no reason to take them off the screen.
export function latestEvents() {
  const rewrites = store.view.recent.filter(rewritesThePast).map(({ state }) => state);
  const moves = told().filter(
    (event) => !ASIDES.includes(event.change ?? event.type) && !rewrites.includes(event.state),
  );
  return moves.filter((event) => event.state === moves.at(-1).state);
}

export const lastStep = () => told().filter(({ state }, _, all) => state === all.at(-1).state);

// Who would get the holder's claim.
export const receiver = () => (game().duel ? game().claimant : roundFrom(game().turn)[1].id);

export const amount = (n, unit = game().unit) => t(`unit.${unit}`, { n });

export const isWater = ({ water }) => water > 0 && game().unit !== "puntos";

// "Todos beben" is no way to speak to a table where somebody is on water.
export function shownSpecial({ effect, text, state }) {
  const hasWater = store.view.recent.some((event) => event.state === state && isWater(event));
  return effect === "todos" && hasWater ? t("special.todos_water") : specialTitle(effect, text);
}

// "bebe 2 vasos de agua", for a `drank` event.
export function penalty({ drinks, water }) {
  const values = { amount: amount(Math.abs(drinks)), water };
  if (drinks < 0) return t("penalty.taken_back", values);
  if (game().unit === "puntos") return t("penalty.points", values);
  if (!water) return t("penalty.drinks", values);
  return t(water === drinks ? "penalty.water" : "penalty.some_water", values);
}
