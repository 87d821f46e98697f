import { between, FONT, type Point } from "../../ui/canvas";
import { MATERIALS, palette } from "./materials";
import type { Frame, Trial, VoxelCell } from "./types";

const RULER_HEIGHT = 26;
const RULER_WIDTH = 32;
/** Of ground that shows above the ruler, in pixels. */
const GROUND_DEPTH = 22;

/** Of the sky, in pixels. It grows where a voxel would otherwise be smaller than `LEAST_SCALE`. */
const SKY_HEIGHT = 172;
const TALLEST_SKY = 340;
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

const indexAt = ({ frames }: Trial, time: number): number =>
  Math.max(
    0,
    frames.findLastIndex((frame) => frame.time <= time),
  );

/** The picture at any time, between the frames on either side of it. */
export function frameAt(trial: Trial, time: number): Frame {
  const index = indexAt(trial, time);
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
  ownColour?: string,
): void {
  const material = MATERIALS[code];
  if (!material) return;
  const colour = ownColour ?? material.colour;
  const corner = (i: number): Point => points[numbers[i] ?? 0] ?? [0, 0];
  const [a, b, c, d] = [corner(0), corner(1), corner(2), corner(3)];
  const isRobots = numbers[4] !== undefined;
  const command = commands[numbers[4] ?? -1] ?? 0;
  context.beginPath();
  trace(context, [a, b, c, d]);
  context.fillStyle = colour;
  context.fill();
  context.fillStyle =
    command < 0 ? `rgb(40 0 20 / ${-0.25 * command})` : `rgb(255 255 255 / ${0.28 * command})`;
  context.fill();
  // Other objects have no seams, so that the robot can be told from them.
  context.strokeStyle = isRobots ? "#ffffffb0" : colour;
  context.lineWidth = Math.min(1, scale / 12);
  context.stroke();
  if (!material.pulls) return;
  const [from, to] =
    material.pulls === "across"
      ? [mix(a, d, 0.5), mix(b, c, 0.5)]
      : [mix(a, b, 0.5), mix(d, c, 0.5)];
  line(context, mix(from, to, 0.3), mix(from, to, 0.7), "white", scale * (0.11 - 0.06 * command));
}

/** A whole number of voxels from the start, its pixel, and whether it is written out. */
type Tick = [voxels: number, pixel: number, isMajor: boolean];

/** Along `length` pixels, where the start is at the pixel `zero` and a voxel takes `step`. */
function ticksOf(zero: number, step: number, length: number): Tick[] {
  // A number needs about 30 pixels.
  const every = 5 * Math.ceil(6 / Math.abs(step));
  const first = Math.ceil(Math.min(-zero / step, (length - zero) / step));
  return Array.from({ length: Math.floor(length / Math.abs(step)) + 1 }, (_, i) => [
    first + i,
    zero + (first + i) * step,
    (first + i) % every === 0,
  ]);
}

/** The height of the robot's lowest point at the start. */
function baseOf({ objects, frames }: Trial): number {
  const corners = objects[0]?.cells.flatMap((cell) => cell.slice(1, 5) as number[]) ?? [];
  return Math.min(...corners.map((point) => frames[0].corners[2 * point + 1] ?? 0));
}

function fill(context: Context, colour: string, ...polygons: Point[][]): void {
  // One path, so that no seams show between the polygons.
  context.beginPath();
  for (const polygon of polygons) trace(context, polygon);
  context.fillStyle = colour;
  context.fill();
}

/** A flag, which waits at the edge of the picture without its pole while the goal is beyond it. */
function drawGoal(context: Context, x: number, foot: number, width: number): void {
  const seen = Math.min(width - 20, Math.max(RULER_WIDTH + 20, x));
  const [top, tip] = [foot - 70, seen + (x < seen ? -18 : 18)];
  if (seen === x) line(context, [x, foot], [x, top], palette.goal, 2);
  fill(context, palette.goal, [
    [seen, top],
    [tip, top + 7],
    [seen, top + 14],
  ]);
}

function drawRulers(context: Context, across: Tick[], up: Tick[], { width, height }: Stage): void {
  const top = height - RULER_HEIGHT;
  context.fillStyle = palette.ruler;
  context.fillRect(0, top, width, RULER_HEIGHT);
  context.fillRect(0, 0, RULER_WIDTH, height);
  context.font = `11px ${FONT}`;
  context.textAlign = "center";
  context.fillStyle = "#4b5565";
  // A number that the edge cut off would read as another.
  for (const [voxels, x, isMajor] of across.filter(([, pixel]) => pixel > RULER_WIDTH)) {
    line(context, [x, top], [x, top + (isMajor ? 8 : 4)], "#7d8898", 1);
    if (isMajor && x < width - 14) context.fillText(String(voxels), x, height - 5);
  }
  for (const [voxels, y, isMajor] of up.filter(([, pixel]) => pixel < top)) {
    line(context, [RULER_WIDTH, y], [RULER_WIDTH - (isMajor ? 8 : 4), y], "#7d8898", 1);
    if (isMajor && y > 6) context.fillText(String(voxels), 12, y + 4);
  }
  fill(context, palette.ink, [
    [width / 2 - 5, top - 7],
    [width / 2 + 5, top - 7],
    [width / 2, top + 1],
  ]);
}

export function drawLane(context: Context, trial: Trial, time: number, stage: Stage): void {
  const { width, height, scale } = stage;
  const frame = frameAt(trial, time);
  const rulerTop = height - RULER_HEIGHT;
  const project: Projection = ([x, y]) => [
    width / 2 + (x - frame.centre[0]) * scale,
    rulerTop - GROUND_DEPTH - (y - frame.level) * scale,
  ];
  const [startX, startY] = project([trial.origin, baseOf(trial)]);
  const [across, up] = [ticksOf(startX, scale, width), ticksOf(startY, -scale, rulerTop)];

  context.fillStyle = palette.sky;
  context.fillRect(0, 0, width, height);
  for (const [voxels, x, isMajor] of across) {
    if (isMajor) line(context, [x, 0], [x, rulerTop], voxels ? palette.grid : "#9aa7b8", 1);
  }
  for (const [, y, isMajor] of up) if (isMajor) line(context, [0, y], [width, y], palette.grid, 1);
  fill(context, palette.ground, ...trial.ground.map((polygon) => pointsOf(polygon).map(project)));
  const goal = trial.goals[indexAt(trial, time)];
  if (goal !== undefined) drawGoal(context, ...project([goal, frame.level]), width);

  const points = pointsOf(frame.corners).map(project);
  context.lineJoin = context.lineCap = "round";
  for (const [i, { cells }] of [...trial.objects.entries()].reverse()) {
    const colour = i > 0 && i === trial.load ? palette.load : undefined;
    for (const cell of cells) drawCell(context, cell, points, frame.commands, scale, colour);
  }
  context.lineCap = "butt";
  drawRulers(context, across, up, stage);
}
