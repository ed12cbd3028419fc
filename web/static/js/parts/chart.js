// Drinks over the night. Each line ends at its player's name, so that colour is not the only key.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { seatColour, shortened } from "./widgets.js";

const [WIDTH, LEFT, RIGHT, TOP, FOOT] = [340, 28, 232, 12, 24];
const LABEL_HEIGHT = 17;
const SHORT_GAME_SECONDS = 300;

// The chart's shapes, for the page and for the picture of the night. Paths are in SVG's notation.
export function plot({ ranking, drinks, seconds, rounds }) {
  // A few minutes have no shape in time, but they have one in rounds.
  const byRound = seconds < SHORT_GAME_SECONDS;
  const when = (drink) => (byRound ? drink.round : drink.second);
  const span = drinks.reduce((last, drink) => Math.max(last, when(drink)), byRound ? rounds || 1 : seconds);
  const most = Math.max(1, ...ranking.map((player) => player.drinks));
  const bottom = TOP + Math.max(140, LABEL_HEIGHT * ranking.length);
  const x = (moment) => (LEFT + ((RIGHT - LEFT) * moment) / span).toFixed(1);
  const y = (total) => bottom - ((bottom - TOP) * total) / most;
  const stairs = (player) => {
    let total = 0;
    const own = drinks.filter((drink) => drink.player === player.id);
    return own.map((drink) => `H${x(when(drink))}V${y((total += drink.drinks)).toFixed(1)}`).join("");
  };
  const labelYs = spread(
    ranking.map((player) => y(player.drinks)),
    bottom,
  );
  const ticks = [...new Set([0, Math.round(most / 2), most])];
  const length = byRound ? t("summary.rounds", { n: span }) : `${Math.round(span / 60)} min`;
  return {
    width: WIDTH,
    height: bottom + FOOT,
    grid: ticks.map((total) => `M${LEFT} ${y(total)}H${RIGHT}`).join(""),
    axes: [
      ...ticks.map((total) => ({ text: String(total), x: LEFT - 6, y: y(total), anchor: "end" })),
      { text: "0", x: LEFT, y: bottom + 15, anchor: "start" },
      { text: length, x: RIGHT, y: bottom + 15, anchor: "end" },
    ],
    lines: ranking.map((player, index) => ({
      player,
      path: `M${LEFT} ${bottom}${stairs(player)}H${RIGHT}`,
      leader: `M${RIGHT} ${y(player.drinks)}L${RIGHT + 14} ${labelYs[index]}`,
      dot: { cx: RIGHT + 14, cy: labelYs[index], r: 4 },
      label: { text: shortened(player.name, 6.3), x: RIGHT + 22, y: labelYs[index] },
    })),
  };
}

export function chart(night) {
  const { width, height, grid, axes, lines } = plot(night);
  return h(
    "svg.chart",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t("summary.chart") },
    h("path.grid", { d: grid }),
    axes.map(({ text, x, y, anchor }) => h("text.axis", { x, y, "text-anchor": anchor }, text)),
    lines.map(({ player, path, leader, dot, label: { text, x, y } }) =>
      h(
        "g",
        { vars: seatColour(player) },
        h("path", { d: path }),
        h("path.leader", { d: leader }),
        h("circle", dot),
        h("text", { x, y }, text),
      ),
    ),
  );
}

// Moves labels apart, given from the lowest on the page to the highest.
function spread(wanted, bottom) {
  let below = bottom + LABEL_HEIGHT;
  return wanted.map((y, index) => {
    const ceiling = TOP + LABEL_HEIGHT * (wanted.length - 1 - index);
    return (below = Math.max(ceiling, Math.min(y, below - LABEL_HEIGHT)));
  });
}
