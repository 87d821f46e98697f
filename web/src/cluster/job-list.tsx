import { useContext } from "preact/hooks";
import type { Job } from "../api/types";
import { Pager, pageStart, Select } from "../ui/controls";
import { type Column, DataTable } from "../ui/data-table";
import { sentence } from "../ui/format";
import { setQuery } from "../ui/route";
import { Empty } from "../ui/states";
import {
  JobActions,
  Priority,
  Progress,
  rateOf,
  StateBadge,
  STATES,
  timeOf,
  titleOf,
} from "./job-status";
import { ownerOf, Person } from "./person";

const PAGE_SIZE = 25;

function matches(job: Job, query: URLSearchParams): boolean {
  const [owner, state] = [query.get("owner"), query.get("state")];
  const name = (query.get("name") ?? "").trim().toLowerCase();
  return (
    (owner === null || ownerOf(job) === owner) &&
    (state === null || job.state === state) &&
    job.name.toLowerCase().includes(name)
  );
}

export function JobFilters({ jobs, query }: { jobs: Job[]; query: URLSearchParams }) {
  const person = useContext(Person);
  const chosen = query.get("owner");
  const others = new Set([...jobs.map(ownerOf), chosen ?? ""]);
  const owners: [string | null, string][] = [[null, "Anybody"]];
  if (person) owners.push([person, "Mine"]);
  for (const owner of [...others].sort()) {
    if (owner && owner !== person) owners.push([owner, owner]);
  }
  return (
    <>
      <label class="inline">
        <span>Name</span>
        <input
          type="search"
          size={14}
          value={query.get("name") ?? ""}
          onInput={({ currentTarget: input }) =>
            setQuery({ name: input.value || null, page: null }, { replace: true })
          }
        />
      </label>
      <Select
        label="Owner"
        value={chosen}
        options={owners}
        onChange={(owner) => setQuery({ owner, page: null })}
      />
      <Select<string | null>
        label="State"
        value={query.get("state")}
        options={[[null, "Any"], ...STATES.map((state) => [state, sentence(state)] as const)]}
        onChange={(state) => setQuery({ state, page: null })}
      />
    </>
  );
}

export function JobTable(props: { jobs: Job[]; query: URLSearchParams; onChange: () => void }) {
  const { query, onChange } = props;
  const jobs = props.jobs.filter((job) => matches(job, query));
  const first = pageStart(query.get("page"), PAGE_SIZE, jobs.length);
  if (props.jobs.length === 0) {
    return (
      <Empty title="No jobs yet">
        <a href="#/new">Start an experiment</a> here, or run <code>deme submit FILE</code>.
      </Empty>
    );
  }
  if (jobs.length === 0) return <Empty title="No job matches" />;
  const columns: Column<Job>[] = [
    { title: "Job", cell: (job) => job.id, numeric: true },
    {
      title: "Name",
      cell: (job) => (
        <div class="wrap name">
          <a href={`#/jobs/${job.id}`}>{titleOf(job)}</a>
          <small>
            {[sentence(job.model), job.reason, job.suspect && `Suspect: ${job.suspect}`]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </div>
      ),
    },
    { title: "Owner", cell: ownerOf },
    { title: "State", cell: (job) => <StateBadge state={job.state} /> },
    { title: "Progress", cell: (job) => <Progress job={job} /> },
    {
      title: "Time",
      cell: (job) => (
        <>
          {timeOf(job)}
          <small>{rateOf(job)}</small>
        </>
      ),
      numeric: true,
    },
    { title: "Priority", cell: (job) => <Priority job={job} onChange={onChange} />, numeric: true },
    {
      title: "Actions",
      cell: (job) => <JobActions job={job} onChange={onChange} />,
      numeric: true,
    },
  ];
  const rows = [...jobs].reverse().slice(first, first + PAGE_SIZE);
  return (
    <>
      <DataTable label="List of jobs" columns={columns} rows={rows} rowKey={(job) => job.id} />
      <Pager
        first={first}
        size={PAGE_SIZE}
        total={jobs.length}
        onChange={(page) => setQuery({ page })}
      />
    </>
  );
}
