import palette from "../../../../core/models/creatures/palette.json";
import { sentence } from "../../ui/format";
import type { Body, Trial } from "./types";

interface Material {
  name: string;
  colour: string;
  /** A muscle has a bar along the way that it pulls, so that colour is not needed to tell. */
  pulls?: "across" | "up";
}

/** `deme render` draws from the same file. */
export { palette };

const KINDS: (Omit<Material, "colour"> | undefined)[] = [
  undefined,
  { name: "Rigid" },
  { name: "Soft" },
  { name: "Horizontal muscle", pulls: "across" },
  { name: "Vertical muscle", pulls: "up" },
  { name: "Fixed" },
];

/** By code. */
export const MATERIALS: readonly (Material | undefined)[] = KINDS.map(
  (kind, code) => kind && { ...kind, colour: palette.materials[code] ?? palette.sky },
);

const FIXED = 5;

export function BodyPicture({ body, size }: { body: Body; size: number }) {
  const [rows, columns] = [body.length, body[0]?.length ?? 0];
  const cells = body.flatMap((row, y) =>
    row.map((code, x) => {
      const material = MATERIALS[code];
      const bar = material?.pulls === "up" ? "M.5 .28v.44" : "M.28 .5h.44";
      return (
        material && (
          <g key={`${x} ${y}`} transform={`translate(${x} ${y})`}>
            <rect x=".03" y=".03" width=".94" height=".94" rx=".1" fill={material.colour} />
            {material.pulls && (
              <path d={bar} stroke="white" stroke-width=".11" stroke-linecap="round" />
            )}
          </g>
        )
      );
    }),
  );
  return (
    <svg
      class="body"
      width={size}
      height={size}
      viewBox={`0 0 ${columns} ${rows}`}
      aria-hidden="true"
    >
      {cells}
    </svg>
  );
}

const swatch = (colour: string) => <i style={{ background: colour }} />;

export function MaterialKey({ trial }: { trial: Trial }) {
  return (
    <div class="key">
      {MATERIALS.map(
        (material, code) =>
          material &&
          code !== FIXED && (
            <span key={code}>
              <BodyPicture body={[[code]]} size={14} /> {material.name}
            </span>
          ),
      )}
      {trial.load > 0 && (
        <span>
          {swatch(palette.load)} {sentence(trial.objects[trial.load]?.name ?? "")}
        </span>
      )}
      {trial.goals.length > 0 && <span>{swatch(palette.goal)} Next goal</span>}
      <span>{swatch(palette.ground)} Ground</span>
      <span>
        Rulers count voxels from the start. A muscle darkens and its bar thickens as it contracts.
      </span>
    </div>
  );
}
