import type { Point } from "../../ui/canvas";
import type { Frame, Trial, VoxelCell } from "./types";
import { between, FONT } from "../../ui/canvas";
import { MATERIALS, palette } from "./materials";

const RULER_HEIGHT = 26;
/** Of ground that shows above the ruler, in pixels. */
const GROUND_DEPTH = 22;

/** Of the sky, in pixels. It grows where a voxel would otherwise be smaller than `LEAST_SCALE`. */
const SKY_HEIGHT = 172;
const TALLEST_SKY = 260;
const LEAST_SCALE = 10;

/** The size of a lane, and its pixels to a voxel. */
export interface Stage {
  width: number;
  height: number;
  scale: number;
}

/** One on which each of `trials` can be seen. */
export function stageFor(trials: Trial[], width: number): Stage {
  const headroom = Math.max(...trials.map((trial) => trial.headroom));
  const widest = width / Math.max(1, ...trials.map((trial) => trial.view_width));
  const wanted = headroom * Math.min(LEAST_SCALE, widest);
  const sky = Math.round(Math.min(TALLEST_SKY, Math.max(SKY_HEIGHT, wanted)));
  const height = sky + GROUND_DEPTH + RULER_HEIGHT;
  return { width, height, scale: Math.min(sky / headroom, widest) };
}

function pointsOf(flat: number[]): Point[] {
  return Array.from({ length: flat.length / 2 }, (_, i) => [
    flat[2 * i] ?? 0,
    flat[2 * i + 1] ?? 0,
  ]);
}

export const endOf = (trial: Trial): number => trial.frames.at(-1)?.time ?? 0;

/** The picture at any time, between the frames on either side of it. */
export function frameAt(trial: Trial, time: number): Frame {
  const index = Math.max(
    0,
    trial.frames.findLastIndex((frame) => frame.time <= time),
  );
  const from = trial.frames[index] ?? trial.frames[0];
  const to = trial.frames[index + 1] ?? from;
  const part = to === from ? 0 : (time - from.time) / (to.time - from.time);
  const mixed = (a: number[], b: number[]) =>
    a.map((value, i) => between(value, b[i] ?? value, part));
  return {
    time,
    corners: mixed(from.corners, to.corners),
    commands: mixed(from.commands, to.commands),
    centre: mixed(from.centre, to.centre) as Point,
    distance: between(from.distance, to.distance, part),
    score: between(from.score, to.score, part),
    level: between(from.level, to.level, part),
  };
}

type Context = CanvasRenderingContext2D;
type Projection = (point: Point) => Point;

function trace(context: Context, points: Point[]): void {
  points.forEach(([x, y], i) => (i === 0 ? context.moveTo(x, y) : context.lineTo(x, y)));
  context.closePath();
}

function line(context: Context, from: Point, to: Point, colour: string, width: number): void {
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

const mix = (a: Point, b: Point, part: number): Point => [
  between(a[0], b[0], part),
  between(a[1], b[1], part),
];

function drawCell(
  context: Context,
  [code, ...numbers]: VoxelCell,
  points: Point[],
  commands: number[],
  scale: number,
): void {
  const material = MATERIALS[code];
  if (!material) return;
  const corner = (i: number): Point => points[numbers[i] ?? 0] ?? [0, 0];
  const [a, b, c, d] = [corner(0), corner(1), corner(2), corner(3)];
  const isRobots = numbers[4] !== undefined;
  const command = commands[numbers[4] ?? -1] ?? 0;
  context.beginPath();
  trace(context, [a, b, c, d]);
  context.fillStyle = material.colour;
  context.fill();
  context.fillStyle =
    command < 0 ? `rgb(40 0 20 / ${-0.25 * command})` : `rgb(255 255 255 / ${0.28 * command})`;
  context.fill();
  // Other objects have no seams, so that the robot can be told from them.
  context.strokeStyle = isRobots ? "#ffffffb0" : material.colour;
  context.lineWidth = Math.min(1, scale / 12);
  context.stroke();
  if (!material.pulls) return;
  const [from, to] =
    material.pulls === "across"
      ? [mix(a, d, 0.5), mix(b, c, 0.5)]
      : [mix(a, b, 0.5), mix(d, c, 0.5)];
  line(context, mix(from, to, 0.3), mix(from, to, 0.7), "white", scale * (0.11 - 0.06 * command));
}

export function drawLane(context: Context, trial: Trial, time: number, stage: Stage): void {
  const { width, height, scale } = stage;
  const frame = frameAt(trial, time);
  const rulerTop = height - RULER_HEIGHT;
  // A number on the ruler needs about 30 pixels.
  const every = 5 * Math.ceil(6 / scale);
  const project: Projection = ([x, y]) => [
    width / 2 + (x - frame.centre[0]) * scale,
    rulerTop - GROUND_DEPTH - (y - frame.level) * scale,
  ];
  const reach = width / 2 / scale;
  const marks: [distance: number, x: number][] = [];
  for (
    let d = Math.floor(frame.centre[0] - trial.origin - reach);
    marks.length < 2 * reach + 2;
    d++
  ) {
    marks.push([d, project([trial.origin + d, 0])[0]]);
  }

  context.fillStyle = palette.sky;
  context.fillRect(0, 0, width, height);
  for (const [distance, x] of marks) {
    if (distance % every === 0)
      line(context, [x, 0], [x, rulerTop], distance ? palette.grid : "#9aa7b8", 1);
  }
  // One path, so that no seams show between the polygons.
  context.beginPath();
  for (const polygon of trial.ground) trace(context, pointsOf(polygon).map(project));
  context.fillStyle = palette.ground;
  context.fill();
  const points = pointsOf(frame.corners).map(project);
  context.lineJoin = context.lineCap = "round";
  for (const { cells } of [...trial.objects].reverse()) {
    for (const cell of cells) drawCell(context, cell, points, frame.commands, scale);
  }
  context.lineCap = "butt";

  context.fillStyle = palette.ruler;
  context.fillRect(0, rulerTop, width, RULER_HEIGHT);
  context.font = `11px ${FONT}`;
  context.textAlign = "center";
  context.fillStyle = "#4b5565";
  for (const [distance, x] of marks) {
    const major = distance % every === 0;
    line(context, [x, rulerTop], [x, rulerTop + (major ? 8 : 4)], "#7d8898", 1);
    // A number that the edge cut off would read as another.
    if (major && x > 14 && x < width - 14) context.fillText(String(distance), x, height - 5);
  }
  context.beginPath();
  trace(context, [
    [width / 2 - 5, rulerTop - 7],
    [width / 2 + 5, rulerTop - 7],
    [width / 2, rulerTop + 1],
  ]);
  context.fillStyle = palette.ink;
  context.fill();
}
