import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { isAvailable, isReport } from "../../api/client";
import type { Day, EcosystemSettings } from "./types";
import { mayAutoplay, useAnimation } from "../../ui/canvas";
import { Select, Stepper } from "../../ui/controls";
import { fixed, number } from "../../ui/format";
import { PlayButton } from "../../ui/play-button";
import { indexIn, setQuery } from "../../ui/route";
import { Failure, Loading } from "../../ui/states";
import { BranchControls } from "./branch-controls";
import { Census } from "./census";
import { Inspector } from "./inspector";
import type { Selection } from "./script";
import { additionsIn, additionsText, useDays } from "./use-days";
import { World } from "./world";

const NIGHT_SECONDS = 1.5;
const SPEEDS = [1, 2, 5, 10, 20, 50].map((speed) => [speed, `×${speed}`] as const);
const SCRUB_STEPS = 200;
/** Browsers refuse to change an address many times a second. */
const NOTE_DAY_MS = 500;

/** A report holds only the first days. */
function lastDayOf(run: string, days: number): number {
  if (!isReport) return days;
  let last = 1;
  while (isAvailable(`${run}/days/${last + 1}`)) last++;
  return last;
}

/** The replay's day and the seconds since its morning. The address has the day too. */
function useClock(query: URLSearchParams, lastDay: number) {
  const asked = indexIn(query, "day", lastDay + 1) || 1;
  const [clock, setClock] = useState({ day: asked, seconds: 0 });
  const noted = useRef(asked);
  const note = (day: number) => {
    noted.current = day;
    setQuery({ day: day > 1 ? day : null }, { replace: true });
  };
  useEffect(() => {
    if (asked !== noted.current) setClock({ day: (noted.current = asked), seconds: 0 });
  }, [asked]);
  const today = useRef(asked);
  today.current = clock.day;
  useEffect(() => {
    const timer = setInterval(
      () => today.current === noted.current || note(today.current),
      NOTE_DAY_MS,
    );
    return () => clearInterval(timer);
  }, []);
  const goTo = (day: number) => {
    setClock({ day, seconds: 0 });
    note(day);
  };
  return { ...clock, setClock, goTo };
}

export function Replay(props: {
  run: string;
  settings: EcosystemSettings;
  query: URLSearchParams;
}) {
  const { run, settings, query } = props;
  const { species, tick_rate: tickRate } = settings;
  const element = useRef<HTMLDivElement>(null);
  const lastDay = lastDayOf(run, settings.days);
  const { day, seconds, setClock, goTo } = useClock(query, lastDay);
  const [playing, setPlaying] = useState(mayAutoplay);
  const [speed, setSpeed] = useState(1);
  const [selection, setSelection] = useState<Selection>();
  const additions = isReport ? [] : additionsIn(query.get("add") ?? "");
  const { script, reached, error } = useDays(run, additions, day, lastDay);

  const dusk = (script?.ticks ?? 0) / tickRate;
  const dawn = dusk + NIGHT_SECONDS;
  const atEnd = day === lastDay && seconds >= dawn;
  useEffect(() => {
    if (atEnd) setPlaying(false);
  }, [atEnd]);
  useAnimation(element, playing && !!script, (elapsed) =>
    setClock((old) => {
      const now = old.seconds + elapsed * speed;
      if (old.day !== day) return old;
      return now < dawn || day === lastDay
        ? { day, seconds: Math.min(now, dawn) }
        : { day: day + 1, seconds: 0 };
    }),
  );

  const night = Math.min(1, Math.max(0, (seconds - dusk) / NIGHT_SECONDS));
  const moment = useMemo(
    () => script && { day: script, tick: seconds * tickRate, night },
    [script, seconds, tickRate, night],
  );
  // The panel keeps the last day while the next is on its way, so that it does not flicker.
  const shown = useRef<{ censusDay?: Day; afterNight: boolean }>({ afterNight: false });
  if (script) shown.current = { censusDay: script, afterNight: night > 0 };
  const { censusDay, afterNight } = shown.current;
  const census = useMemo(
    () =>
      censusDay && (
        <Census
          day={censusDay}
          afterNight={afterNight}
          species={species}
          onSelect={(index) => setSelection({ kind: "species", index })}
        />
      ),
    [censusDay, afterNight, species],
  );
  const phase = atEnd
    ? lastDay < settings.days
      ? "the report ends here"
      : "the end"
    : night > 0
      ? "night"
      : `${fixed(seconds, 1)} s`;

  return (
    <div ref={element} class="replay">
      <div class="transport">
        <PlayButton
          playing={playing}
          onClick={() => {
            if (atEnd) goTo(1);
            setPlaying(!playing);
          }}
        />
        <button
          disabled={atEnd}
          onClick={() => (day < lastDay ? goTo(day + 1) : setClock({ day, seconds: dawn }))}
        >
          Skip the day
        </button>
        <input
          type="range"
          aria-label="Time of day"
          aria-valuetext={phase}
          max={SCRUB_STEPS}
          value={Math.round((SCRUB_STEPS * seconds) / dawn)}
          onInput={(event) => {
            setPlaying(false);
            setClock({ day, seconds: dawn * (event.currentTarget.valueAsNumber / SCRUB_STEPS) });
          }}
        />
        <Stepper label="Go to day" value={day} min={1} max={lastDay} onChange={goTo} />
        <Select label="Speed" value={speed} options={SPEEDS} onChange={setSpeed} />
      </div>
      <div class="world">
        <World settings={settings} moment={moment} selection={selection} onSelect={setSelection} />
        <div class="caption">
          <strong>Day {number(day)}</strong> ·{" "}
          {script?.creatures.length === 0 ? "no creatures are left" : phase}
        </div>
        {!script && (
          <div class="veil">
            {error ? (
              <Failure what={`day ${day}`} error={error} />
            ) : (
              <Loading what={`day ${number(day)}${reached ? `, now at ${number(reached)}` : ""}`} />
            )}
          </div>
        )}
      </div>
      <div class="panel">
        {census}
        {moment && (
          <Inspector
            selection={selection}
            moment={moment}
            species={species}
            onSelect={setSelection}
          />
        )}
      </div>
      {!isReport && (
        <BranchControls
          run={run}
          species={species}
          tomorrow={day < lastDay ? day + 1 : undefined}
          additions={additions}
          onChange={(changed) => setQuery({ add: additionsText(changed) || null })}
        />
      )}
    </div>
  );
}
