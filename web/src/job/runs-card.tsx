import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { RunsPage } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { Card, Pager } from "../ui/controls";
import { Empty, Loaded } from "../ui/states";
import type { Scope } from "./scope";

/** A condition's runs, one page at a time. */
export function RunsCard(props: {
  title: string;
  note: string;
  scope: Scope;
  replicates: number;
  children: (page: RunsPage) => ComponentChildren;
}) {
  const { title, note, scope, replicates, children } = props;
  const [{ first, size }, setPage] = useState({ first: 0, size: 0 });
  const page = useAnswer<RunsPage>(
    `${scope.path}/runs${first ? `?first=${first}` : ""}`,
    scope.refresh,
  );
  const pageSize = page.data?.page_size ?? size;
  const pager = pageSize > 0 && (
    <Pager
      first={first}
      size={pageSize}
      total={replicates}
      onChange={(next) => setPage({ first: next, size: pageSize })}
    />
  );
  return (
    <Card title={title} note={note} tools={pager}>
      <Loaded answer={page} what="the runs">
        {(data) =>
          data.rows.length > 0 ? children(data) : <Empty title="None of these runs has results" />
        }
      </Loaded>
    </Card>
  );
}
