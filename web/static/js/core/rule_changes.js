// Changing a rule set so that it can still be played.

import { isNumber, isPair, KINITO, NO_EFFECT, RUNGS, throwsOf } from "./rules.js";
import { facts } from "./store.js";

export const OWN_NAME = "casa"; // until the table gives them one

const HIGH_KINITO = "5-6";

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const differing = (one, other) => Object.keys({ ...one, ...other }).filter((key) => !isSame(one[key], other[key]));
const isInTens = ({ ladder }) => ladder.some(isNumber);

export const shipped = (name) => facts.ruleSets.find((table) => table.name === name);
export const isOwn = (rules) => !shipped(rules.name);
export const playsAlike = (one, other) => isSame({ ...one, name: "" }, { ...other, name: "" });
export const hasBadText = (rules) =>
  Object.values(rules.specials).some(
    ({ text }) => text !== undefined && (!text.trim() || [...text].length > facts.limits.text),
  );

// Last night's house rules do not say which set they began as, so it is the nearest.
export function baseOf(rules) {
  const distance = (table) => differing(table, rules).length + differing(table.specials, rules.specials).length / 100;
  return shipped(rules.name) ?? [...facts.ruleSets].sort((one, other) => distance(one) - distance(other))[0];
}

// What the table has changed in one set, changed in another.
export function carriedOver(rules, from, to) {
  const changed = differing(from, rules).filter((key) => !["name", "ladder", "specials", "kinitos"].includes(key));
  const specials = { ...to.specials };
  for (const key of differing(from.specials, rules.specials)) {
    if (rules.specials[key]) specials[key] = rules.specials[key];
    else delete specials[key];
  }
  const plain = { ...to, ...Object.fromEntries(changed.map((key) => [key, rules[key]])) };
  let carried = withSpecials(withKinitos(plain, rules.kinitos), specials);
  for (const rung of possibleRungs(carried)) {
    const isOn = rules.ladder.includes(rung);
    if (isOn !== from.ladder.includes(rung) && throwsOf(rules, rung).length) carried = withRung(carried, rung, isOn);
  }
  return carried;
}

// A rung that left the ladder for a special comes back without it.
export function withSpecials(rules, specials) {
  const changed = { ...rules, specials };
  const usual = facts.ruleSets.find((table) => isInTens(table) === isInTens(rules)).ladder;
  const freed = usual.filter((rung) => !throwsOf(rules, rung).length && throwsOf(changed, rung).length);
  return freed.reduce((result, rung) => withRung(result, rung, true), changed);
}

// What 6-5 is called where it is no kinito.
export const highRung = (rules) => (isInTens(rules) ? "65" : "once");

export function withKinitos(rules, kinitos) {
  const isKinito = kinitos.length > 1;
  const specials = Object.entries(rules.specials).filter(([key]) => !isKinito || key !== HIGH_KINITO);
  return withRung({ ...rules, kinitos, specials: Object.fromEntries(specials) }, highRung(rules), !isKinito);
}

// Two rungs that share a throw cannot both be on a ladder, so a table reads either in sums or in tens.
export function possibleRungs(rules) {
  const isPlain = (rung) => rung !== KINITO && !isPair(RUNGS.get(rung)[0]);
  const fits = (rung) => isNumber(rung) === isInTens(rules) && (rung !== highRung(rules) || rules.kinitos.length < 2);
  return [...RUNGS.keys()].filter((rung) => rules.ladder.includes(rung) || !isPlain(rung) || fits(rung));
}

export function withRung(rules, rung, isOn) {
  if (rules.ladder.includes(rung) === isOn) return rules;
  if (!isOn) return { ...rules, ladder: rules.ladder.filter((other) => other !== rung) };
  const order = [...RUNGS.keys()];
  const above = rules.ladder.findIndex((other) => order.indexOf(other) > order.indexOf(rung));
  return { ...rules, ladder: [...rules.ladder.slice(0, above), rung, ...rules.ladder.slice(above)] };
}

// What is left out would be taken from the first rule set, so its specials are turned off by name.
export function rulesToSend(rules) {
  const off = Object.keys(facts.ruleSets[0].specials).map((key) => [key, NO_EFFECT]);
  return { ...rules, specials: { ...Object.fromEntries(off), ...rules.specials } };
}
