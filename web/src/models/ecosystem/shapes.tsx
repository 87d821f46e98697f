import type { Species } from "./types";

/** Outlines of radius about 1. Each species has a shape as well as a colour. */
const SHAPES = [
  "M1 0A1 1 0 0 1-1 0A1 1 0 0 1 1 0z",
  "M0-1.25L1.2.9H-1.2z",
  "M0-1.3L1.1 0 0 1.3-1.1 0z",
  "M-.95-.95H.95V.95H-.95z",
  "M0 1.25L1.2-.9H-1.2z",
  "M-.4-1.15H.4V-.4H1.15V.4H.4V1.15H-.4V.4H-1.15V-.4H-.4z",
  "M0-1.3L.35-.4 1.25-.4.55.2.8 1.1 0 .6-.8 1.1-.55.2-1.25-.4-.35-.4z",
  "M-1.15 0L-.57-1H.57L1.15 0 .57 1H-.57z",
];

export const shapeOf = (species: number): string => SHAPES[species % SHAPES.length] ?? "";

export function SpeciesName({ all, index }: { all: Species[]; index: number }) {
  return (
    <span class="species">
      <svg viewBox="-1.4 -1.4 2.8 2.8" aria-hidden="true">
        <path d={shapeOf(index)} fill={all[index]?.colour} stroke="#0004" stroke-width=".12" />
      </svg>
      {all[index]?.name}
    </span>
  );
}
