type Maybe = number | null | undefined;

const MISSING = "–";
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

const shown = (value: Maybe, format: (value: number) => string): string =>
  value == null || !Number.isFinite(value) ? MISSING : format(value).replaceAll("-", "−");

const formats = new Map<string, Intl.NumberFormat>();

/** Rounded once, to `digits` significant digits. All the digits before the point stay. */
export const toDigits = (value: Maybe, digits: number): string =>
  shown(value, (v) => {
    const size = Math.abs(v);
    const notation = size !== 0 && (size < 1e-5 || size >= 1e12) ? "scientific" : "standard";
    if (notation === "standard" && size >= 10 ** (digits - 1)) return whole.format(v);
    const key = notation + digits;
    const format =
      formats.get(key) ??
      new Intl.NumberFormat("en", { notation, maximumSignificantDigits: digits });
    formats.set(key, format);
    return format.format(v || 0).replace("E", "e");
  });

export const number = (value: Maybe): string => toDigits(value, 4);

export type Extent = [low: number, high: number];

/** Of the finite values. Its low end is infinite if there are none. */
export function extentOf(values: (number | undefined)[]): Extent {
  const finite = values.filter((value): value is number => Number.isFinite(value));
  return [
    finite.reduce((a, b) => Math.min(a, b), Infinity),
    finite.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

/** How many digits of a number show the first two of a difference of `span`. */
export const digitsFor = (value: number, span: number): number =>
  Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(span)) + 2;

/**
 * For a number among `values`: four digits, or more where those would hide how the values differ or
 * make it look whole. One that was chosen from a `range` shows a ten-thousandth of that.
 */
export function formatAmong(values: (number | undefined)[], range?: number) {
  const [least, most] = extentOf(values);
  return (value: Maybe): string => {
    if (!value) return number(value);
    const gaps = [most - least, 10 * Math.abs(value - Math.round(value))].filter((gap) => gap > 0);
    const span = range ? range / 1000 : Math.max(Math.min(...gaps), 1e-6 * Math.abs(value));
    return toDigits(value, Math.min(15, Math.max(4, digitsFor(value, span) || 0)));
  };
}

export const fixed = (value: Maybe, decimals = 2): string =>
  shown(value, (v) => v.toFixed(decimals).replace(/^-(?=[0.]*$)/, ""));

export const percent = (share: Maybe): string => shown(share, (v) => `${whole.format(100 * v)}%`);

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${number(count)} ${count === 1 ? noun : plural}`;

export function duration(seconds: number): string {
  const s = Math.round(seconds);
  if (s < 1) return "under 1 s";
  if (s < 60) return `${s} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min ${s % 60} s`;
  return `${number(Math.floor(s / 3600))} h ${Math.floor((s % 3600) / 60)} min`;
}

const clock = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium" });

/** As "2031-04-09 17:05:09", in the reader's zone. Swedish is the locale that writes it so. */
export const moment = (time: string): string => clock.format(new Date(time));

/** "timed_out" as "Timed out". */
export const sentence = (name: string): string =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** A model's key without the model's name. */
export const shortKey = (key: string): string => key.slice(key.indexOf(".") + 1);

export const NAME_COLUMN = "condition_name";

/** A condition's value for people: as it was typed, but without the many digits of a drawn one. */
export function cellText(column: string, cell: string, ranges: Record<string, number>): string {
  if (column === NAME_COLUMN) return cell || "(no name)";
  return /^-?\d+\.\d{10,}(e[-+]?\d+)?$/.test(cell)
    ? formatAmong([], ranges[column])(Number(cell))
    : cell;
}

export const runCount = (runs: number, stopsEarly?: boolean): string =>
  (stopsEarly ? "up to " : "") + counted(runs, "run");
