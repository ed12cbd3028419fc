// Reading a rule set, which is a rule file's keys.

import { facts } from "./store.js";
import { has, t } from "./text.js";

export const KINITO = "kinito";
export const RISING = " y subiendo";
export const NO_EFFECT = "nada";
export const RUNGS = new Map(facts.rungs.map(([rung, throws]) => [rung, throws.map((dice) => dice.join("-"))]));

export const throwKey = (one, other) => [one, other].sort().join("-");
export const facesOf = (key) => key.split("-").map(Number);
export const isPair = (key) => new Set(facesOf(key)).size === 1;
export const isNumber = (rung) => /^\d+$/.test(rung);
export const effectOf = (special) => (typeof special === "string" ? special : "text");
export const rulesName = (name) => (has(`rule_set.${name}`) ? t(`rule_set.${name}`) : name);
export const specialTitle = (effect, text, unit) => text?.trim() || t(`special.${effect}`, { unit });
export const kinitosOf = (rules) => rules.kinitos.map((key) => throwKey(...facesOf(key)));

// The throws that reach a rung. A special left hidden reaches none.
export const throwsOf = (rules, rung) =>
  RUNGS.get(rung).filter((key) => !rules.specials[key] && kinitosOf(rules).includes(key) === (rung === KINITO));

export function mayRise(rules, rung) {
  if (rules.y_subiendo === "pairs") return isPair(RUNGS.get(rung)[0]);
  return rules.y_subiendo === "any" && rung !== KINITO;
}
