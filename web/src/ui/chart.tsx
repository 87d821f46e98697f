import * as Plot from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { FONT, type Point, useWidth } from "./canvas";
import { Card, once } from "./controls";
import { saveText } from "./files";
import { formatAmong } from "./format";
import { fit, FONT_SIZE, LINE, widestOf, wrap } from "./labels";
import { Empty } from "./states";

export interface Figure<T = never> extends Plot.PlotOptions {
  /** Stands below the chart, and so is saved with it. */
  footnote?: string;
  /** Stand at the ends of the key of colours, in place of numbers. */
  keyEnds?: [string, string];
  /** What a click at this pixel chooses. */
  pickAt?: (pixel: Point, plot: Plot.Plot) => T | undefined;
}

/**
 * A chart at a width, or the reason why there is none. It is drawn again when the function changes,
 * so memoise that.
 */
export type Drawing<T = never> = (width: number) => Figure<T> | string;

export const INK = "#1f2530";
export const ACCENT = "#2457c5";
const BAD = "#b42318";
export const MARGINS = { marginTop: 30, marginBottom: 42 };

const STYLE = {
  fontFamily: FONT,
  fontSize: `${FONT_SIZE}px`,
  color: "#4b5565",
  background: "white",
};
const SAVED_WIDTH = 720;
const KEY_HEIGHT = 54;

type Drawn = Element & Plot.Plot;

/** Makes `plot` taller, and gives the height at which the new room starts. */
function extend(plot: Element, width: number, extra: number): number {
  const height = Number(plot.getAttribute("height"));
  plot.setAttribute("height", String(height + extra));
  plot.setAttribute("viewBox", `0 0 ${width} ${height + extra}`);
  return height;
}

function addColourKey(plot: Drawn, width: number, label: string, words?: string[]): void {
  const ends = [...(plot.scale("color")?.domain ?? [])] as number[];
  const texts = words ?? ends.map(formatAmong(ends));
  const margin = 4 + widestOf(texts) / 2;
  const size = Math.min(width, 300);
  const key = plot.legend("color", {
    width: size,
    label: fit(label, (size - margin) / 1.1),
    ticks: ends,
    tickFormat: (_, i) => texts[i],
    marginLeft: margin,
    marginRight: margin,
    style: STYLE,
  });
  if (!key) return;
  key.setAttribute("y", String(extend(plot, width, KEY_HEIGHT)));
  key.setAttribute("text-anchor", "start");
  plot.append(key);
}

function addFootnote(plot: Element, width: number, footnote: string): void {
  for (const line of wrap(footnote, width - 8)) {
    const text = document.createElementNS(plot.namespaceURI, "text");
    text.setAttribute("x", "4");
    text.setAttribute("y", String(extend(plot, width, LINE + 2) + LINE - 2));
    text.setAttribute("text-anchor", "start");
    text.textContent = line;
    plot.append(text);
  }
}

/** One SVG element, with any key and footnote inside it so that a download has those too. */
function render<T>(figure: Figure<T>, width: number): Drawn {
  const titled = (axis?: Plot.ScaleOptions, room = width - 8) =>
    typeof axis?.label === "string" ? { ...axis, label: fit(axis.label, room) } : axis;
  const { marginLeft = 0, marginRight = 0 } = figure;
  const plot = Plot.plot({
    width,
    style: STYLE,
    ...MARGINS,
    ...figure,
    x: titled(figure.x, width - 8 - Math.abs(marginLeft - marginRight)),
    y: titled(figure.y),
  });
  if (figure.color?.scheme) addColourKey(plot, width, String(figure.color.label), figure.keyEnds);
  if (figure.footnote) addFootnote(plot, width, figure.footnote);
  return plot;
}

/** Why a value is missing or rests on fewer runs. */
export type Trouble = "failed" | "lacking";

/** Crosses where runs have failed, and rings where they gave no value. */
export const troubleMarks = (items: { trouble?: Trouble }[], place: Plot.DotOptions) => [
  Plot.dot(
    items.filter(({ trouble }) => trouble === "failed"),
    { r: 4.5, ...place, symbol: "times", stroke: BAD, strokeWidth: 2, ariaDescription: "failed" },
  ),
  Plot.dot(
    items.filter(({ trouble }) => trouble === "lacking"),
    { r: 4.5, ...place, stroke: "#7d8898", ariaDescription: "lacking" },
  ),
];

interface ChartProps<T> {
  draw: Drawing<T>;
  onPick?: (picked: T) => void;
}

export function Chart<T>({ label, draw, onPick }: ChartProps<T> & { label: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const holder = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const figure = useMemo(() => (width > 0 ? draw(width) : undefined), [draw, width]);
  useLayoutEffect(() => {
    if (typeof figure === "object") holder.current?.replaceChildren(render(figure, width));
  }, [figure, width]);

  const under = (event: MouseEvent): T | undefined => {
    const plot = holder.current?.firstElementChild as Drawn | null;
    if (!plot || !onPick || typeof figure !== "object") return undefined;
    const { left, top } = plot.getBoundingClientRect();
    return figure.pickAt?.([event.clientX - left, event.clientY - top], plot);
  };
  return (
    <div ref={frame} class="chart">
      {typeof figure === "string" ? (
        <Empty title={figure} />
      ) : (
        <div
          ref={holder}
          role="img"
          aria-label={label}
          onPointerDownCapture={(event) => {
            // Plot would otherwise pin its tip there.
            if (onPick && event.pointerType === "mouse") event.stopPropagation();
          }}
          onPointerMove={(event) => {
            event.currentTarget.style.cursor = under(event) === undefined ? "" : "pointer";
          }}
          onClick={(event) => {
            // The first click of two may have scrolled or changed the chart.
            const picked = event.detail < 2 ? under(event) : undefined;
            if (picked !== undefined) onPick?.(picked);
          }}
        />
      )}
    </div>
  );
}

export function ChartCard<T>(
  props: ChartProps<T> & {
    title: string;
    note?: ComponentChildren;
    tools?: ComponentChildren;
    children?: ComponentChildren;
  },
) {
  const { title, note, tools, draw, onPick, children } = props;
  const saved = useMemo(() => draw(SAVED_WIDTH), [draw]);
  const save = (figure: Figure<T>) =>
    saveText(
      `${title.toLowerCase().replaceAll(" ", "-")}.svg`,
      "image/svg+xml",
      new XMLSerializer().serializeToString(render(figure, SAVED_WIDTH)),
    );
  const allTools = (
    <>
      {tools}
      {typeof saved === "object" && (
        <button aria-label={`Download ${title} as SVG`} onClick={once(() => save(saved))}>
          ↓ SVG
        </button>
      )}
    </>
  );
  return (
    <Card title={title} note={note} tools={allTools}>
      <Chart label={`Chart: ${title}`} draw={draw} onPick={onPick} />
      {children}
    </Card>
  );
}
