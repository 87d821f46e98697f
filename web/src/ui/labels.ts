// Fits a chart's text to the room that it has.
import { FONT } from "./canvas";
import { type Extent, toDigits } from "./format";

export const FONT_SIZE = 12;
/** From one line of text to the next. */
export const LINE = 16;

const ruler = document.createElement("canvas").getContext("2d");
if (ruler) ruler.font = `${FONT_SIZE}px ${FONT}`;

/** Charts set all digits equally wide, and a saved one may be opened where fonts are wider. */
export const widthOf = (text: string): number =>
  1.06 * (ruler?.measureText(text.replace(/\d/g, "0")).width ?? 7 * text.length);

export const widestOf = (texts: string[]): number =>
  texts
    .flatMap((text) => text.split("\n"))
    .reduce((most, line) => Math.max(most, widthOf(line)), 0);

/** Without its middle if need be, since names often differ only at their ends. */
export function fit(text: string, room: number): string {
  if (widthOf(text) <= room) return text;
  const letters = [...text];
  for (let kept = Math.floor(Math.min(letters.length, room / 3) / 2); kept > 0; kept--) {
    const shorter = [...letters.slice(0, kept), "…", ...letters.slice(-kept)].join("");
    if (widthOf(shorter) <= room) return shorter;
  }
  return "…";
}

/** Broken after spaces and the like, into at most `most` lines. */
export function wrap(text: string, room: number, most = Infinity): string[] {
  const lines = [""];
  for (const word of text.replace(/\s+/g, " ").split(/(?<=[ _/])/)) {
    const line = lines.pop() ?? "";
    const isFull = line !== "" && widthOf((line + word).trim()) > room && lines.length + 1 < most;
    lines.push(...(isFull ? [line, word] : [line + word]));
  }
  return lines.map((line) => fit(line.trim(), room));
}

/** As many of `items`, evenly spaced, as have `need` pixels each in `room`. */
export function thinned<T>(items: T[], need: number, room: number): T[] {
  const stride = Math.max(1, Math.ceil((need * items.length) / room));
  return items.filter((_, i) => i % stride === 0);
}

export interface AxisStyle {
  label: string;
  /** Whether the axis reaches on to the next ticks. */
  nice?: boolean;
  /** Whether ticks are whole numbers. */
  whole?: boolean;
  format?: (value: number) => string;
}

/** Round ticks as close together as `need`, given the labels, allows. */
function axisOf(extent: Extent, room: number, style: AxisStyle, need: (texts: string[]) => number) {
  const { label, nice, whole, format = (value: number) => toDigits(value, 12) } = style;
  const isPoint = extent[1] - extent[0] <= 1e-10 * Math.abs(extent[1]);
  const pad = !isPoint ? 0 : whole ? 1 : Math.abs(extent[0]) / 10 || 1;
  const [low, high] = [extent[0] === 0 ? 0 : extent[0] - pad, extent[1] + pad];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 12));
  const axes = [1, 2, 5, 10, 20, 50, 100].map((units) => {
    const step = Math.max(units * unit, whole ? 1 : 0);
    const first = nice ? Math.floor(low / step + 1e-9) : Math.ceil(low / step - 1e-9);
    const last = nice ? Math.ceil(high / step - 1e-9) : Math.floor(high / step + 1e-9);
    const ticks = Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
    const domain: Extent = nice ? [first * step, last * step] : [low, high];
    const gap = (room * step) / (domain[1] - domain[0]);
    return { ticks, domain, fits: ticks.length <= 11 && gap >= need(ticks.map(format)) };
  });
  const { ticks = [], domain = extent } = axes.find(({ fits }) => fits) ?? axes.at(-1) ?? {};
  return {
    scale: {
      type: "linear",
      label,
      labelArrow: "none",
      domain,
      ticks,
      tickFormat: format,
    } as const,
    /** Of the widest label. */
    width: widestOf(ticks.map(format)),
  };
}

export function numbersAcross(extent: Extent, room: number, style: AxisStyle) {
  const axis = axisOf(extent, room, style, (texts) => Math.max(44, widestOf(texts) + 20));
  return { ...axis.scale, labelAnchor: "center" } as const;
}

/** With the margin that its labels need. */
export function numbersUp(extent: Extent, room: number, style: AxisStyle) {
  const { scale, width } = axisOf(extent, room, { nice: true, ...style }, () => 34);
  return { y: { ...scale, grid: true, tickSize: 0 }, marginLeft: Math.max(32, width + 12) };
}
