// What a model's view needs in order to list and choose a condition's runs.
import type { ComponentChildren } from "preact";
import { isAvailable, isReport } from "../api/client";
import type { RunsPage } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { Card, Pager, pageStart } from "../ui/controls";
import { number } from "../ui/format";
import { setQuery } from "../ui/route";
import { Empty, Loaded } from "../ui/states";
import type { Scope } from "./scope";

/** A condition's runs, one page at a time. */
export function RunsCard<Page extends RunsPage>(props: {
  title: string;
  note?: string;
  scope: Scope;
  replicates: number;
  children: (page: Page) => ComponentChildren;
}) {
  const { title, note = "", scope, replicates, children } = props;
  const path = `${scope.path}/runs`;
  const wanted = isReport ? null : scope.query.get("runs");
  // The first page says how long a page is.
  const opening = useAnswer<Page>(path, scope.refresh);
  const size = opening.data?.page_size;
  const first = size ? pageStart(wanted, size, replicates) : 0;
  const later = useAnswer<Page>(first > 0 ? `${path}?first=${first}` : null, scope.refresh);
  const isCut = !!size && size < replicates && !isAvailable(`${path}?first=${size}`);
  const pager = !!size && !isCut && (
    <Pager first={first} size={size} total={replicates} onChange={(runs) => setQuery({ runs })} />
  );
  const cut = isCut ? ` This report has the first ${size} of ${number(replicates)}.` : "";
  return (
    <Card title={title} note={note + cut} tools={pager}>
      <Loaded answer={first > 0 ? later : opening} what="the runs">
        {(data) =>
          data.rows.length > 0 ? (
            children(data)
          ) : (
            <Empty title="None of these runs has results">
              {first > 0 && (
                <button class="link" onClick={() => setQuery({ runs: null })}>
                  Go to the first runs
                </button>
              )}
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
