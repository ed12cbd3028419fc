// Paints the picture of the night. It is laid out like a phone's page, and painted three times as large.

import { amount } from "../core/game.js";
import { awardsOf, bluffInWords, nightInBrief, playerOf, stayersFirst } from "../core/night.js";
import { letters, t } from "../core/text.js";
import { plot } from "../parts/chart.js";
import { pipsOf, seatColour } from "../parts/widgets.js";

const SCALE = 3;
const [COLUMN, MARGIN, GAP, PADDING] = [340, 12, 8, 12];
const TALLEST_COLUMN = 760; // chat apps shrink a taller picture until it cannot be read
const MOST_DUELS = 3;

const style = getComputedStyle(document.body);
const colour = (name) => style.getPropertyValue(`--${name}`);
const font = (size, weight = 900) => `${weight} ${size}px ${style.fontFamily}`;
const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, face) {
  ruler.font = face;
  return ruler.measureText(text).width;
}

// Lines break between words, and inside a word only if it is longer than a line.
function wrapped(text, face, width) {
  const lines = [""];
  for (const word of text.split(/(?<= )/)) {
    for (const piece of widthOf(word.trim(), face) > width ? letters(word) : [word]) {
      if (widthOf((lines.at(-1) + piece).trim(), face) > width) lines.push("");
      lines[lines.length - 1] += piece;
    }
  }
  return lines;
}

function write(pen, text, x, y, face, ink, { align = "start", most = COLUMN } = {}) {
  Object.assign(pen, { font: face, fillStyle: ink, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y, most);
}

function box(pen, ink, ...shape) {
  pen.fillStyle = ink;
  pen.beginPath();
  pen.roundRect(...shape);
  pen.fill();
}

const disc = (pen, ink, x, y, radius) => box(pen, ink, x - radius, y - radius, 2 * radius, 2 * radius, radius);

function stroke(pen, ink, width, path) {
  Object.assign(pen, { strokeStyle: ink, lineWidth: width, lineJoin: "round" });
  pen.stroke(new Path2D(path));
}

// A block is { height, paint }, and paints itself from the corner of its column.
function rankingRow(one, { ranking, unit }) {
  const [height, middle] = [36, 17];
  const { "--seat": seat, "--ink": ink } = seatColour(one);
  const water = one.water > 0 && unit !== "puntos" ? ` (${t("summary.water", { n: one.water })})` : "";
  const total = amount(one.drinks, unit) + water;
  const room = COLUMN - 60 - widthOf(total, font(14));
  const size = Math.max(12, Math.min(18, (18 * room) / widthOf(one.name, font(18))));
  const share = one.drinks / Math.max(1, ...ranking.map(({ drinks }) => drinks));
  const paint = (pen) => {
    box(pen, colour("panel"), 0, 0, COLUMN, height, 10);
    box(pen, seat, 10, height - 4, (COLUMN - 20) * share, 4, 2);
    disc(pen, seat, 20, middle, 12);
    write(pen, one.place ?? "–", 20, middle + 1, font(14), ink, { align: "center" });
    write(pen, one.name, 40, middle + 1, font(size), colour(one.place === 1 ? "gold" : "text"), { most: room });
    write(pen, total, COLUMN - 10, middle + 1, font(14), colour("text"), { align: "end" });
  };
  return { height, paint };
}

function chartBlock(night) {
  const { height, grid, axes, lines } = plot(night);
  const paint = (pen) => {
    box(pen, colour("panel"), 0, 0, COLUMN, height + 28, 10);
    write(pen, t("summary.chart").toUpperCase(), PADDING, 17, font(12), colour("gold"));
    pen.translate(0, 26);
    stroke(pen, colour("raised"), 1, grid);
    for (const { text, x, y, anchor } of axes) write(pen, text, x, y, font(12, 500), colour("soft"), { align: anchor });
    for (const { player, path, leader, dot, label } of lines) {
      stroke(pen, player.colour, 2.5, path);
      stroke(pen, player.colour, 1, leader);
      disc(pen, player.colour, dot.cx, dot.cy, dot.r);
      write(pen, label.text, label.x, label.y, font(13, 700), colour("text"));
    }
  };
  return { height: height + 28, paint };
}

function awardBlock({ title, winners, dice = [] }) {
  const width = COLUMN - 2 * PADDING - 40 * dice.length;
  const set = (text, size, weight, ink) =>
    wrapped(text, font(size, weight), width).map((line) => ({ line, size, weight, ink }));
  const lines = [
    ...set(title.toUpperCase(), 12, 900, "gold"),
    ...winners
      .slice(0, MOST_DUELS)
      .flatMap(({ names, detail }) => [
        ...set(names, names.length > 40 ? 14 : 20, 900, "text"),
        ...set(detail, 14, 500, "text"),
      ]),
    ...(winners.length > MOST_DUELS ? set(t("picture.more", { n: winners.length - MOST_DUELS }), 14, 500, "text") : []),
  ];
  const height = lines.reduce((sum, { size }) => sum + 1.3 * size, 2 * GAP);
  const paint = (pen) => {
    box(pen, colour("award"), 0, 0, COLUMN, height, 10);
    let y = GAP;
    for (const { line, size, weight, ink } of lines) {
      write(pen, line, PADDING, y + 0.7 * size, font(size, weight), colour(ink));
      y += 1.3 * size;
    }
    pen.translate(PADDING + width + 4, height / 2 - 18);
    pen.scale(1.2, 1.2);
    for (const face of dice) {
      box(pen, colour("text"), 0, 0, 30, 30, 6);
      for (const { cx, cy, r } of pipsOf(face)) disc(pen, colour("bg"), cx, cy, r);
      pen.translate(33, 0);
    }
  };
  return { height, paint };
}

function heading(night, width) {
  const about = wrapped(nightInBrief(night), font(13, 500), width);
  const paint = (pen) => {
    write(pen, "KINITO", 0, 20, `italic ${font(36)}`, colour("gold"));
    about.forEach((line, index) =>
      write(pen, line, 0, 50 + 17 * index, font(13, 500), colour("soft"), { most: width }),
    );
  };
  return { height: 44 + 17 * about.length, paint };
}

const heightOf = (blocks) => blocks.reduce((sum, { height }) => sum + height + GAP, 0);

function bestBluff(night) {
  const { best_bluff: lie } = night;
  const winners = lie && [{ names: playerOf(night, lie.player).name, detail: bluffInWords(lie) }];
  return lie && { title: t("summary.best_bluff"), winners, dice: lie.dice };
}

// One column, or two that are as even as they can be with the ranking kept whole.
function inColumns(ranking, rest) {
  const blocks = [...ranking, ...rest];
  if (heightOf(blocks) <= TALLEST_COLUMN || !rest.length) return [blocks];
  const splits = rest.map((_, at) => [[...ranking, ...rest.slice(0, at)], rest.slice(at)]);
  const taller = (columns) => Math.max(...columns.map(heightOf));
  return splits.sort((one, other) => taller(one) - taller(other))[0];
}

// A promise of the PNG.
export function paintNight(night) {
  const columns = inColumns(
    stayersFirst(night).map((one) => rankingRow(one, night)),
    [
      ...[...awardsOf(night), bestBluff(night)].filter(Boolean).map(awardBlock),
      ...(night.drinks.length ? [chartBlock(night)] : []),
    ],
  );
  const width = columns.length * (COLUMN + MARGIN) + MARGIN;
  const top = heading(night, width - 2 * MARGIN);
  const height = Math.ceil(2 * MARGIN + top.height + Math.max(...columns.map(heightOf)));
  const canvas = Object.assign(document.createElement("canvas"), { width: SCALE * width, height: SCALE * height });
  const pen = canvas.getContext("2d");
  const place = (block, x, y) => {
    pen.setTransform(SCALE, 0, 0, SCALE, SCALE * x, SCALE * y);
    block.paint(pen);
  };
  box(pen, colour("bg"), 0, 0, canvas.width, canvas.height, 0);
  place(top, MARGIN, MARGIN);
  columns.forEach((blocks, column) => {
    const x = MARGIN + column * (COLUMN + MARGIN);
    blocks.forEach((block, row) => place(block, x, MARGIN + heightOf([top, ...blocks.slice(0, row)])));
  });
  return new Promise((resolve) => canvas.toBlob(resolve));
}
