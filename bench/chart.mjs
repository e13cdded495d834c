// Panels of bars as SVG: a bar for the median, and a line between the quartiles.
import { number } from "./statistics.mjs";

const COLUMNS = 2;
const [MARGIN, PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT, BAR_HEIGHT] = [20, 480, 230, 165, 22, 14];
/** The chart brings its own background, so it reads the same on a light page and a dark one. */
const COLOURS = { paper: "#ffffff", edge: "#d1d9e0", ink: "#1f2328", ours: "#2f81f7", others: "#afb8c1" };

const text = (x, y, words, more = "") => `<text x="${x}" y="${y}" fill="${COLOURS.ink}" ${more}>${words}</text>`;

function drawPanel({ title, unit = "", bars }, left, top) {
  const longest = Math.max(...bars.map(({ quartiles }) => quartiles[2])) || 1;
  const start = left + LABEL_WIDTH;
  const lengthOf = (value) => Math.round((Math.max(0, value) / longest) * BAR_WIDTH);
  const shapes = bars.flatMap(({ name, isOurs, quartiles }, row) => {
    const [low, middle, high] = quartiles.map(lengthOf);
    const baseline = top + (row + 1) * ROW_HEIGHT;
    const [barTop, fill] = [baseline - BAR_HEIGHT + 3, isOurs ? COLOURS.ours : COLOURS.others];
    return [
      text(start - 8, baseline, name, 'text-anchor="end"'),
      `<rect x="${start}" y="${barTop}" width="${Math.max(1, middle)}" height="${BAR_HEIGHT}" fill="${fill}"/>`,
      `<path d="M${start + low} ${barTop + BAR_HEIGHT / 2}H${start + high}" stroke="${COLOURS.ink}"/>`,
      text(start + high + 6, baseline, `${number(quartiles[1])}${unit}`),
    ];
  });
  return [text(left, top, title, 'font-weight="bold" font-size="13"'), ...shapes];
}

export function drawChart(panels) {
  const panelHeight = (Math.max(...panels.map(({ bars }) => bars.length)) + 2) * ROW_HEIGHT;
  const width = COLUMNS * PANEL_WIDTH + 2 * MARGIN;
  const height = Math.ceil(panels.length / COLUMNS) * panelHeight + 3 * MARGIN;
  const place = (at) => [MARGIN + (at % COLUMNS) * PANEL_WIDTH, 2 * MARGIN + Math.floor(at / COLUMNS) * panelHeight];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" role="img">`,
    "<title>pi-codegraph-native beside the other ways to use codegraph in pi</title>",
    `<rect x="0.5" y="0.5" width="${width - 1}" height="${height - 1}" rx="8" fill="${COLOURS.paper}" stroke="${COLOURS.edge}"/>`,
    ...panels.flatMap((panel, at) => drawPanel(panel, ...place(at))),
    text(MARGIN, height - MARGIN, "Shorter is better. Bars are medians, and lines join the quartiles."),
    "</svg>\n",
  ].join("\n");
}
