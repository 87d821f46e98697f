import type { ClusterEvent } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { Card, Pager, pageStart, Select } from "../ui/controls";
import { type Column, DataTable } from "../ui/data-table";
import { moment, number, sentence } from "../ui/format";
import { setQuery } from "../ui/route";
import { Empty, Loaded } from "../ui/states";

const POLL_MS = 2000;
const PAGE_SIZE = 50;
const PERIODS = [
  [null, "All that is kept"],
  ["3600", "The last hour"],
  ["43200", "The last 12 hours"],
  ["604800", "The last week"],
] as const;
const TROUBLES = ["failed", "timed_out", "gave_up", "dispute", "worker_lost", "worker_shut_out"];

const COLUMNS: Column<ClusterEvent>[] = [
  { title: "Time", cell: (event) => moment(event.time) },
  { title: "What happened", cell: (event) => <div class="wrap story">{event.text}</div> },
  {
    title: "Kind",
    cell: ({ kind }) => (
      <span class={`badge ${TROUBLES.includes(kind) ? "failed" : kind}`}>{sentence(kind)}</span>
    ),
  },
  { title: "Job", cell: ({ job }) => job && <a href={`#/jobs/${job}`}>{job}</a>, numeric: true },
];

function EventTable(props: { events: ClusterEvent[]; page: string | null }) {
  const { events } = props;
  if (events.length === 0) return <Empty title="No event matches" />;
  const first = pageStart(props.page, PAGE_SIZE, events.length);
  const rows = [...events].reverse().slice(first, first + PAGE_SIZE);
  return (
    <>
      <DataTable
        label="List of events"
        columns={COLUMNS}
        rows={rows}
        rowKey={(event) => event.id}
      />
      <Pager
        first={first}
        size={PAGE_SIZE}
        total={events.length}
        onChange={(page) => setQuery({ page })}
      />
    </>
  );
}

export function EventsPage({ query }: { query: URLSearchParams }) {
  const filter = new URLSearchParams([...query].filter(([name]) => name !== "page"));
  const answer = useAnswer<{ events: ClusterEvent[]; more: boolean }>(
    `events?${filter.toString()}`,
    {
      every: POLL_MS,
    },
  );
  const job = query.get("job");
  return (
    <>
      <h1>Events</h1>
      <Card
        title={job ? `History of job ${job}` : "History"}
        note={
          answer.data?.more && (
            <>
              These are the newest {number(answer.data.events.length)}. <code>deme events</code>{" "}
              lists more.
            </>
          )
        }
        tools={
          <>
            {job && <button onClick={() => setQuery({ job: null, page: null })}>Show all</button>}
            <Select<string | null>
              label="Period"
              value={query.get("since")}
              options={PERIODS}
              onChange={(since) => setQuery({ since, page: null })}
            />
          </>
        }
      >
        <Loaded answer={answer} what="the events">
          {(data) => <EventTable events={data.events} page={query.get("page")} />}
        </Loaded>
      </Card>
    </>
  );
}
