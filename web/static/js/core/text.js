// Words from the catalogue, in the chosen language.

import { facts, remember, store } from "./store.js";

let catalogue = facts.messages; // the first language comes with the page

export const language = () => document.documentElement.lang;

export async function setLanguage(chosen) {
  if (chosen === language() || !facts.languages.includes(chosen)) return;
  const response = await fetch(`/messages/${chosen}.json`);
  if (!response.ok) throw new Error(response.statusText);
  catalogue = await response.json();
  document.documentElement.lang = chosen;
  remember("language", chosen);
}

export const has = (key) => key in catalogue;

// A game for points has its own words wherever the usual ones speak of drinking.
export function t(key, values = {}) {
  const isForPoints = (values.unit ?? store.view?.game?.unit) === "puntos";
  const worded = isForPoints && has(`${key}_points`) ? `${key}_points` : key;
  const text = (values.n === 1 && catalogue[`${worded}_one`]) || catalogue[worded];
  if (text === undefined) console.error(`no message for ${key}`);
  return (text ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name] ?? "");
}

export const list = (items) => new Intl.ListFormat(language()).format(items);

// As a reader counts them: a flag or a family is one.
export const letters = (text) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);

// For a code that may be a refusal, or what the camera doubts.
export function reasonText(code) {
  const key = [`refusal.${code}`, `doubt.${code}`].find(has);
  return t(key ?? "refusal.fault");
}
