// The small parts that every screen is built from.

import { h } from "../core/dom.js";
import { settle } from "../core/settling.js";
import { change, store } from "../core/store.js";
import { letters, t } from "../core/text.js";
import { icon } from "./icons.js";

export const FACES = [1, 2, 3, 4, 5, 6];

export const DOUBLE_TAP_MS = 500;
const MOST_LINES = 12;

// Places on a three-by-three grid.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

// On a die 30 units wide.
export const pipsOf = (face) =>
  PIPS[face - 1].map((at) => ({ cx: 8 + 7 * (at % 3), cy: 8 + 7 * Math.floor(at / 3), r: 2.8 }));

export const die = (face) =>
  h(
    "svg.die",
    { viewBox: "0 0 30 30", role: "img", "aria-label": String(face) },
    h("rect", { width: 30, height: 30, rx: 6 }),
    pipsOf(face).map((pip) => h("circle", pip)),
  );

export const dice = (faces) => h("span.dice", faces.map(die));

// Any colour can come through the API, and either black or white reads on each.
export function seatColour({ colour }) {
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  return { "--seat": colour, "--ink": 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000" : "#fff" };
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `900 100px ${getComputedStyle(document.body).fontFamily}`;

const ems = (text) => ruler.measureText(text).width / 100;

// Text as large as its box allows.
export const fitted = (selector, text) =>
  h(`${selector}.fitted`, { vars: { "--ems": Math.max(1, ems(text)).toFixed(2) } }, text);

// The same for paragraphs, on as many lines as suit them, in a size container. No line wastes more than a word.
export function filling(...paragraphs) {
  const longest = Math.max(...paragraphs.map(ems));
  const word = Math.max(...paragraphs.flatMap((text) => text.split(" ")).map((one) => ems(`${one} `)));
  const sizes = Array.from({ length: MOST_LINES }, (_, index) => {
    const even = longest / (index + 1);
    const width = even + (index && Math.min(word, even));
    return `min(${(80 / (index + 1) / paragraphs.length).toFixed(1)}cqh, ${(94 / width).toFixed(1)}cqw)`;
  });
  return h(
    "div.filling",
    { vars: { "--size": `max(${sizes})` } },
    paragraphs.map((text) => h("p", text)),
  );
}

// For a drawing, where CSS cannot cut a name short.
export function shortened(name, mostEms) {
  if (ems(name) <= mostEms) return name;
  const kept = letters(name);
  while (ems(`${kept.join("")}…`) > mostEms) kept.pop();
  return `${kept.join("").trim()}…`;
}

export const button = (label, onclick, kind = "", props = {}) =>
  h("button", { key: label, class: kind, onclick, ...props }, label);

export const iconButton = (name, label, onclick, props = {}) =>
  h("button.square", { "aria-label": label, title: label, onclick, ...props }, icon(name));

// For a row of a list that moves under the finger, where a second tap would land on its neighbour.
export const shiftingButton = (name, label, onclick, props = {}) =>
  iconButton(
    name,
    label,
    () => {
      settle(DOUBLE_TAP_MS);
      onclick();
    },
    props,
  );

// `barred` has, by id, why a player cannot be picked. The `current` one is ticked, and the `likely` ones are marked.
export const playerButtons = (players, pick, { barred = {}, current = null, likely = [] } = {}) =>
  h(
    "div.players",
    players.map((player) => {
      const absence = player.left ? t("summary.left") : player.away && t("player.is_away");
      const note = barred[player.id] || absence || (player.id === likely[0] && !current && t("unsure.likeliest"));
      return h(
        "button.player",
        {
          key: player.id,
          class: absence && "away",
          vars: seatColour(player),
          disabled: player.id in barred,
          "aria-current": player.id === current || null,
          onclick: () => pick(player),
        },
        h("span", player.id === current && icon("check"), player.name),
        note && h("small", { "aria-hidden": !(player.id in barred || absence) }, note),
      );
    }),
  );

export const nameTag = (player) => h("span.name-tag", { vars: seatColour(player) }, player.name);

export const section = (title, ...children) => h("section.stack", h("h2.caption", title), ...children);

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form.stack", { onsubmit, novalidate: true }, ...children);
}

export const textInput = (draft, key, props = {}) =>
  h("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
    value: String(draft[key] ?? ""),
    oninput: (event) => change(draft, { [key]: event.target.value }),
    ...props,
  });

// `options` are [value, label] pairs.
export const select = (options, value, pick, props = {}) =>
  h(
    "select",
    { value: String(value), onchange: (event) => pick(event.target.value), ...props },
    options.map(([option, label]) => h("option", { value: String(option) }, label)),
  );

export const choice = (label, chosen, onclick, props = {}) =>
  h("button.choice", { "aria-pressed": chosen, onclick, ...props }, chosen && icon("check"), label);

export const choices = (options, value, pick) =>
  h(
    "div.row",
    options.map(([option, label]) => choice(label, option === value, () => pick(option))),
  );

export const toggle = (label, on, set) =>
  h(
    "button.toggle",
    { role: "switch", "aria-checked": on, onclick: () => set(!on) },
    h("span", label),
    h("span.knob", on && icon("check")),
  );

export const faceButtons = (label, pick, chosen) =>
  h(
    "div.faces",
    { role: "group", "aria-label": label },
    FACES.map((face) =>
      h(
        "button",
        { "aria-pressed": chosen === undefined ? null : face === chosen, onclick: () => pick(face) },
        die(face),
      ),
    ),
  );

export const dicePicker = (draft, submit) =>
  h(
    "div.stack",
    ["first", "second"].map((key) =>
      faceButtons(t(`dice.${key}`), (face) => change(draft, { [key]: face }), draft[key] ?? 0),
    ),
    button(t("dice.submit"), () => submit([draft.first, draft.second]), "primary", {
      disabled: !(draft.first && draft.second),
    }),
  );

export const problemLine = () => store.problem && h("p.problem", { role: "alert" }, icon("warning"), store.problem);
