// Medians, their spread, and verdicts on targets.

/** The normal distribution's two-sided 95% point. */
const Z_95 = 1.96;

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const differences = (values, base) => values.map((value, round) => value - base[round]);
export const ratios = (values, base) => values.map((value, round) => value / base[round]);
const ascending = (values) => values.toSorted((left, right) => left - right);

export function quantile(values, share) {
  const sorted = ascending(values);
  const position = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

export const median = (values) => quantile(values, 0.5);

/** A 95% confidence interval of the median, from ranks alone. With few values it is their whole range. */
function interval(values) {
  const sorted = ascending(values);
  const skipped = Math.max(0, Math.round((sorted.length - Z_95 * Math.sqrt(sorted.length)) / 2) - 1);
  return [sorted[skipped], sorted.at(-1 - skipped)];
}

export const number = (value, digits = 0) =>
  value.toLocaleString("en-US", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  });

/** The median, for a table with no room for its spread. */
export const ms = (values) => `${number(median(values))} ms`;

function withRange(values, [low, high], unit, digits) {
  const range = low === high ? "" : ` (${number(low, digits)} to ${number(high, digits)})`;
  return `${number(median(values), digits)}${unit}${range}`;
}

/** The median, with its quartiles. */
export const spread = (values, unit = "", digits = 0) =>
  withRange(values, [quantile(values, 0.25), quantile(values, 0.75)], unit, digits);

export const WITHIN_NOISE = "within noise";
const mayBeZero = (values) => interval(values)[0] <= 0 && interval(values)[1] >= 0;

/** As `ms`, for differences. */
export const addedMs = (values) => (mayBeZero(values) ? WITHIN_NOISE : ms(values));
/** As `spread`, for differences. */
export const addedSpread = (values, unit, digits) =>
  mayBeZero(values)
    ? spread(values, unit, digits).replace(/^[^(]*?(?= \(|$)/, WITHIN_NOISE)
    : spread(values, unit, digits);

const RELATIONS = {
  under: (value, limit) => value < limit,
  "at most": (value, limit) => value <= limit,
  "at least": (value, limit) => value >= limit,
};

/** A row of the table of targets. The median decides; the interval says whether chance could have. */
export function judge(measure, values, { relation, limit, unit = "", digits = 0 }) {
  const holds = (value) => RELATIONS[relation](value, limit);
  const [low, high] = interval(values);
  return {
    measure,
    target: `${relation} ${limit}${unit}`,
    measured: withRange(values, [low, high], unit, digits),
    verdict: `${holds(median(values)) ? "met" : "**missed**"}${holds(low) === holds(high) ? "" : `, ${WITHIN_NOISE}`}`,
  };
}
