import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export type Point = [x: number, y: number];

export const FONT = "Inter, system-ui, sans-serif";

export const mayAutoplay = (): boolean => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** An element's width in CSS pixels; 0 until it is laid out. */
export function useWidth(element: RefObject<HTMLElement>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setWidth(Math.floor(entry?.contentRect.width ?? 0)),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

/** A context that draws in CSS pixels, as sharply as the screen allows. */
export function contextOf(canvas: HTMLCanvasElement | null, width: number, height: number) {
  if (!canvas || width === 0) return null;
  const [across, down] = [
    Math.round(width * devicePixelRatio),
    Math.round(height * devicePixelRatio),
  ];
  if (canvas.width !== across || canvas.height !== down) {
    canvas.width = across;
    canvas.height = down;
  }
  const context = canvas.getContext("2d");
  context?.setTransform(across / width, 0, 0, down / height, 0, 0);
  return context;
}

const LONGEST_FRAME_SECONDS = 0.1;

/** Calls `step` for each frame of the screen while `running` and while `element` is in sight. */
export function useAnimation(
  element: RefObject<HTMLElement>,
  running: boolean,
  step: (seconds: number) => void,
): void {
  const latest = useRef(step);
  latest.current = step;
  useEffect(() => {
    if (!running || !element.current) return;
    let inSight = true;
    const observer = new IntersectionObserver((entries) => {
      inSight = entries.at(-1)?.isIntersecting ?? true;
    });
    observer.observe(element.current);
    let last: number | undefined;
    let request = requestAnimationFrame(function frame(now) {
      if (inSight) latest.current(Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME_SECONDS));
      last = now;
      request = requestAnimationFrame(frame);
    });
    return () => {
      cancelAnimationFrame(request);
      observer.disconnect();
    };
  }, [element, running]);
}

export const between = (from: number, to: number, part: number): number =>
  from + (to - from) * part;
