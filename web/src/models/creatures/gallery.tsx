import { isAvailable } from "../../api/client";
import { numberIn, type Row, rowsOf } from "../../api/table";
import { fixed } from "../../ui/format";
import { BodyPicture } from "./materials";
import { chooseReplicate } from "./run-view";
import type { GalleryPage } from "./types";

export const GALLERY_NOTES = {
  task: "Each run's champion with its fitness. Below that are its score in one trial without noise, and from a nudged start. ⚠ marks a failed check.",
  own: "Each run's champion with its fitness. Below that are its score in one trial without noise, and at a quarter of the time step. ⚠ marks a failed check.",
};

type Finding = [text: string, isFault: boolean];

/** Each mark stands beside the numbers that it is about. */
function findingsOf(row: Row, isTask: boolean): Finding[] {
  if (row.status !== "done") return [[row.failure ? "failed" : "unfinished", !!row.failure]];
  if (row.best_fitness === null) return [["no valid trial", false]];
  const score = (column: string) =>
    row[column] === null ? "invalid" : fixed(numberIn(row, column));
  const invalid = numberIn(row, "fresh_invalid_share");
  const plain =
    invalid >= 0
      ? "noiseless_fitness"
      : typeof row.selected_fitness === "number"
        ? "selected_fitness"
        : "best_fitness";
  const [label, second] = isTask ? ["nudged", "nudged_fitness"] : ["¼ step", "fine_fitness"];
  const findings: Finding[] = [
    [
      `one trial: ${score(plain)}\n${label}: ${score(second)}`,
      !!(row.step_sensitive || row.start_sensitive),
    ],
  ];
  if (row.owes_to_penetration)
    findings.push([`sinks ${score("deepest_penetration")} voxels`, true]);
  if (invalid > 0) findings.push([`${Math.ceil(100 * invalid - 1e-4)}% invalid`, true]);
  return findings;
}

export function Gallery(props: {
  page: GalleryPage;
  path: string;
  isTask: boolean;
  current?: number;
}) {
  const { page, path, isTask, current } = props;
  return (
    <div class="gallery">
      {rowsOf(page).map((row) => {
        const replicate = numberIn(row, "replicate");
        const body = page.bodies[replicate];
        const watch = () => {
          chooseReplicate(replicate);
          document.getElementById("champions")?.scrollIntoView({ block: "nearest" });
        };
        return (
          <button
            key={replicate}
            aria-pressed={replicate === current}
            disabled={!body || !isAvailable(`${path}/runs/${replicate}`)}
            onClick={watch}
          >
            <small>Replicate {replicate}</small>
            {body && <BodyPicture body={body} size={72} />}
            <strong>{fixed(numberIn(row, "best_fitness"))}</strong>
            {findingsOf(row, isTask).map(([text, isFault]) => (
              <small key={text} class={isFault ? "fault" : ""}>
                {text}
                {isFault && row.status === "done" && " ⚠"}
              </small>
            ))}
          </button>
        );
      })}
    </div>
  );
}
