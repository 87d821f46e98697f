import { once } from "../ui/controls";
import { counted, runCount } from "../ui/format";
import { Notice, Prose, SetbackText } from "../ui/states";
import type { Submission } from "./use-submission";

/** The forms are not `form` elements, in which Enter in any field would start the job. */
export function StartBar(props: {
  submission: Submission;
  /** Whether the error stands beside its field already. */
  faultIsShown?: boolean;
  /** Whether the user sees fields, and not the file whose lines deme's messages cite. */
  isForm?: boolean;
  onReset: () => void;
}) {
  const { checked, fault, obstacle, setback, starting, start, save } = props.submission;
  const worded = (text: string) => (props.isForm ? text.replace(/^experiment(:\d+)?: /, "") : text);
  return (
    <div class="start-bar">
      <SetbackText setback={setback} />
      {checked?.warnings.map((warning) => (
        <Notice key={warning} kind="warning">
          <Prose text={worded(warning)} />
        </Notice>
      ))}
      <p class={fault || obstacle ? "fault" : ""} role="status">
        {checked &&
          `${counted(checked.conditions, "condition")}, ${runCount(checked.runs, checked.stops_early)}`}
        {obstacle && `Not checked: ${obstacle.message}. Trying again…`}
        {fault &&
          (props.faultIsShown ? (
            fault.missing_file ? (
              `Please choose the file for ${fault.missing_file}.`
            ) : (
              `Please correct ${fault.key}.`
            )
          ) : (
            <Prose text={worded(fault.error)} />
          ))}
      </p>
      <div class="tools">
        <button class="link" onClick={props.onReset}>
          Reset
        </button>
        <button disabled={!checked} onClick={once(save)}>
          Save as a file
        </button>
        <button class="primary" disabled={starting} onClick={once(start)}>
          {starting ? "Starting…" : "Start"}
        </button>
      </div>
    </div>
  );
}
