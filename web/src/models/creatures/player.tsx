import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Trial } from "./types";
import { contextOf, mayAutoplay, useAnimation, useWidth } from "../../ui/canvas";
import { Select } from "../../ui/controls";
import { fixed } from "../../ui/format";
import { PlayButton } from "../../ui/play-button";
import { drawLane, endOf, frameAt, type Stage, stageFor } from "./lane";
import { MaterialKey, palette } from "./materials";

export interface Lane {
  title: string;
  trial: Trial;
  /** Whether the trial's score is the creature's fitness, and not just one of several. */
  isFitness: boolean;
  /** Why that should not be trusted. */
  flags: string[];
  /** What the fitness is, where that is not the run's score in voxels walked. */
  basis?: string;
  /** Of the score, where that is not voxels. A task's score has none. */
  unit?: string;
}

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4].map((speed) => [speed, `×${speed}`] as const);
/** The last frame stays this long before the trial starts again. */
const HOLD_SECONDS = 1.5;
const SCRUB_STEPS = 210;

const ENDINGS: Record<string, string> = {
  goal: "the goal is reached",
  edge: "the edge is reached",
  fell: "it ends in a fall",
  tipped: "it ends in tipping over",
  collapsed: "the body collapses",
};

function captionOf({ trial, isFitness, basis = "" }: Lane): string {
  if (trial.cause)
    return `Invalid trial: ${trial.cause}${trial.task ? "" : ` at ${fixed(endOf(trial))} s`}`;
  const score = `${isFitness ? "Fitness" : "This one trial scores"} ${fixed(trial.fitness)}`;
  if (trial.task) {
    const isNamed = trial.ending && trial.ending !== "step limit";
    const ending = isNamed && (ENDINGS[trial.ending ?? ""] ?? `it ends in “${trial.ending}”`);
    return `${score} on ${trial.task}${ending ? `, and ${ending}` : ""}`;
  }
  const fate = trial.fell ? ", and it falls out of the world" : "";
  return `${score}${basis}${fate}`;
}

function LaneView({ lane, time, stage }: { lane: Lane; time: number; stage: Stage }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { trial, unit = "voxels" } = lane;
  const { width, height, scale } = stage;
  useLayoutEffect(() => {
    const context = contextOf(canvas.current, width, height);
    if (context) drawLane(context, trial, time, { width, height, scale });
  }, [trial, time, width, height, scale]);
  const settling = time < (trial.frames[trial.settled_frame]?.time ?? Infinity);
  return (
    <div class="lane" style={{ "--sky": palette.sky }} role="group" aria-label={lane.title}>
      <header>
        <div class="caption">
          <strong>{lane.title}</strong>
          <small>{captionOf(lane)}</small>
          {lane.flags.map((flag) => (
            <small key={flag} class="fault" role="alert">
              ⚠ {flag}
            </small>
          ))}
        </div>
        <div class="readout">
          <strong>{fixed(frameAt(trial, time).score)}</strong>
          <small>{trial.task ? "score" : settling ? "settling" : unit}</small>
        </div>
      </header>
      <canvas ref={canvas} style={{ height }} role="img" aria-label="The creature's trial" />
    </div>
  );
}

/** Trials side by side, on one clock and at one scale. */
export function Player({ lanes }: { lanes: Lane[] }) {
  const element = useRef<HTMLDivElement>(null);
  const [playing, setPlaying] = useState(mayAutoplay);
  const [speed, setSpeed] = useState(1);
  const [clock, setClock] = useState(0);
  const end = Math.max(...lanes.map(({ trial }) => endOf(trial)));
  const stage = stageFor(
    lanes.map(({ trial }) => trial),
    useWidth(element),
  );
  const time = Math.min(clock, end);
  useAnimation(element, playing, (seconds) =>
    setClock((old) => (old > end + HOLD_SECONDS * speed ? 0 : old + seconds * speed)),
  );

  return (
    <div ref={element} class="player">
      {lanes.map((lane, i) => (
        <LaneView key={i} lane={lane} time={time} stage={stage} />
      ))}
      <div class="transport">
        <PlayButton playing={playing} onClick={() => setPlaying(!playing)} />
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={`${fixed(time)} seconds`}
          max={SCRUB_STEPS}
          value={end > 0 ? Math.round((SCRUB_STEPS * time) / end) : 0}
          onInput={(event) => {
            setPlaying(false);
            setClock(end * (event.currentTarget.valueAsNumber / SCRUB_STEPS));
          }}
        />
        <span class="clock">{fixed(time)} s</span>
        <Select label="Speed" value={speed} options={SPEEDS} onChange={setSpeed} />
      </div>
      {lanes[0] && <MaterialKey trial={lanes[0].trial} />}
    </div>
  );
}
