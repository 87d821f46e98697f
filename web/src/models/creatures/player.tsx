import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Trial } from "./types";
import { contextOf, mayAutoplay, useAnimation, useWidth } from "../../ui/canvas";
import { Select } from "../../ui/controls";
import { fixed } from "../../ui/format";
import { PlayButton } from "../../ui/play-button";
import { drawLane, endOf, frameAt } from "./lane";
import { MaterialKey, palette } from "./materials";

export interface Lane {
  title: string;
  trial: Trial;
  /** What the fitness is, where that is not the run's score in voxels walked. */
  basis?: string;
}

const LANE_HEIGHT = 220;
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4].map((speed) => [speed, `×${speed}`] as const);
/** The last frame stays this long before the trial starts again. */
const HOLD_SECONDS = 1.5;
const SCRUB_STEPS = 210;

function verdictOn({ trial, basis = "" }: Lane): string {
  if (trial.cause) return `Invalid trial: ${trial.cause} at ${fixed(endOf(trial))} s`;
  const fate = trial.fell ? ", and it falls out of the world" : "";
  return `Fitness ${fixed(trial.fitness)}${basis}${fate}`;
}

function LaneView({ lane, time, headroom }: { lane: Lane; time: number; headroom: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = useWidth(canvas);
  const { trial } = lane;
  useLayoutEffect(() => {
    const context = contextOf(canvas.current, width, LANE_HEIGHT);
    if (context) drawLane(context, trial, time, [width, LANE_HEIGHT], headroom);
  }, [trial, time, width, headroom]);
  const settling = time < (trial.frames[trial.settled_frame]?.time ?? Infinity);
  return (
    <div class="lane" style={{ background: palette.sky }} role="group" aria-label={lane.title}>
      <header>
        <div class="caption">
          <strong>{lane.title}</strong>
          <small>{verdictOn(lane)}</small>
        </div>
        <div class="readout">
          <strong>{fixed(frameAt(trial, time).distance)}</strong>
          <small>{settling ? "settling" : "voxels"}</small>
        </div>
      </header>
      <canvas
        ref={canvas}
        style={{ height: LANE_HEIGHT }}
        role="img"
        aria-label="The creature's trial"
      />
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
  const headroom = Math.max(...lanes.map(({ trial }) => trial.headroom));
  const time = Math.min(clock, end);
  useAnimation(element, playing, (seconds) =>
    setClock((old) => (old > end + HOLD_SECONDS * speed ? 0 : old + seconds * speed)),
  );

  return (
    <div ref={element} class="player">
      {lanes.map((lane, i) => (
        <LaneView key={i} lane={lane} time={time} headroom={headroom} />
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
      <MaterialKey />
    </div>
  );
}
