import * as Plot from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { FONT, useWidth } from "./canvas";
import { Card, saveText } from "./controls";

/** A chart's options at a width. It is drawn again when the function changes, so memoise that. */
export type Drawing = (width: number) => Plot.PlotOptions;

export const INK = "#1f2530";
export const ACCENT = "#2457c5";

/** One SVG element, with any colour scale's key inside it so that a download has that too. */
function render(draw: Drawing, width: number): Element {
  const style = { fontFamily: FONT, fontSize: "12px", color: "#4b5565", background: "white" };
  const options = draw(width);
  const plot = Plot.plot({
    width,
    height: 300,
    marginTop: 30,
    marginBottom: 42,
    marginLeft: 48,
    style,
    ...options,
  });
  if (options.color?.scheme) {
    const key = plot.legend("color", {
      width: 220,
      ticks: 4,
      marginLeft: 12,
      marginRight: 16,
      style,
    });
    key?.setAttribute("x", String(width - 230));
    key?.setAttribute("text-anchor", "start");
    if (key) plot.append(key);
  }
  return plot;
}

export function Chart(props: { label: string; draw: Drawing; onPick?: (datum: unknown) => void }) {
  const { label, draw, onPick } = props;
  const holder = useRef<HTMLDivElement>(null);
  const width = useWidth(holder);
  useLayoutEffect(() => {
    if (width > 0) holder.current?.replaceChildren(render(draw, width));
  }, [draw, width]);

  // Plot keeps the datum under the pointer in its element's `value`.
  const pick = () => {
    const { value } = (holder.current?.firstElementChild ?? {}) as { value?: unknown };
    if (value) onPick?.(value);
  };
  return (
    <div
      ref={holder}
      class={onPick ? "chart pickable" : "chart"}
      role="img"
      aria-label={label}
      onPointerDownCapture={(event) => {
        // Plot would otherwise pin its tip, and miss the next pick.
        if (onPick && event.pointerType === "mouse") event.stopPropagation();
      }}
      onClick={pick}
    />
  );
}

export function ChartCard(props: {
  title: string;
  note?: ComponentChildren;
  tools?: ComponentChildren;
  draw: Drawing;
  onPick?: (datum: unknown) => void;
  children?: ComponentChildren;
}) {
  const { title, note, tools, draw, onPick, children } = props;
  const save = () =>
    saveText(
      `${title.toLowerCase().replaceAll(" ", "-")}.svg`,
      "image/svg+xml",
      new XMLSerializer().serializeToString(render(draw, 720)),
    );
  const allTools = (
    <>
      {tools}
      <button aria-label={`Download ${title} as SVG`} onClick={save}>
        ↓ SVG
      </button>
    </>
  );
  return (
    <Card title={title} note={note} tools={allTools}>
      <Chart label={`Chart: ${title}`} draw={draw} onPick={onPick} />
      {children}
    </Card>
  );
}
