type Maybe = number | null | undefined;

const MISSING = "–";
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const significant = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

const shown = (value: Maybe, format: (value: number) => string): string =>
  value == null || !Number.isFinite(value) ? MISSING : format(value).replace("-", "−");

export const number = (value: Maybe): string =>
  shown(value, (v) => (Math.abs(v) >= 1000 ? whole : significant).format(v));

export const fixed = (value: Maybe, decimals = 2): string =>
  shown(value, (v) => v.toFixed(decimals).replace(/^-(?=[0.]*$)/, ""));

export const percent = (share: Maybe): string => shown(share, (v) => `${whole.format(100 * v)}%`);

export const counted = (count: number, noun: string): string =>
  `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function duration(seconds: number): string {
  const s = Math.round(seconds);
  if (s < 1) return "under 1 s";
  if (s < 60) return `${s} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min ${s % 60} s`;
  return `${number(Math.floor(s / 3600))} h ${Math.floor((s % 3600) / 60)} min`;
}

/** "timed_out" as "Timed out". */
export const sentence = (name: string): string =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** A swept key without its model's name. */
export const shortKey = (key: string): string => key.replace(/^(ecosystem|evolution)\./, "");
