import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { type Connection, watchConnection } from "./api/client";
import type { Server } from "./api/types";
import { useAnswer } from "./api/use-answer";
import { ClusterPage } from "./cluster/cluster-page";
import { BodyPicture } from "./creatures/materials";
import { EvaluatePage } from "./form/evaluate-page";
import { NewJobPage } from "./form/new-job-page";
import { JobPage } from "./job/job-page";
import { type Route, useRoute } from "./ui/route";
import { Empty, Loaded, Notice } from "./ui/states";

const LINKS: Record<Server["mode"], Record<string, string>> = {
  coordinator: { "": "Cluster", new: "New experiment", evaluate: "Try a creature" },
  folder: { "": "Results", evaluate: "Try a creature" },
  report: {},
};

const LOGO = [
  [3, 0],
  [1, 4],
];

function Page({ mode, route: { path, query } }: { mode: Server["mode"]; route: Route }) {
  const [error] = useErrorBoundary() as [unknown, unknown];
  if (error) return <Empty title="This page could not be drawn">{String(error)}</Empty>;
  if (path === "evaluate" && mode !== "report") return <EvaluatePage />;
  if (mode !== "coordinator") return <JobPage id="1" mode={mode} query={query} />;
  if (path === "") return <ClusterPage />;
  if (path === "new") return <NewJobPage />;
  const id = /^jobs\/(\d+)$/.exec(path)?.[1];
  return id ? (
    <JobPage id={id} mode={mode} query={query} />
  ) : (
    <Empty title="There is no such page" />
  );
}

function ConnectionNotice() {
  const [connection, setConnection] = useState<Connection>("connected");
  useEffect(() => watchConnection(setConnection), []);
  if (connection === "connected") return null;
  return (
    <div class="banner">
      <Notice kind="warning">
        {connection === "disconnected" ? (
          "Disconnected: deme does not answer, so what you see may be old. Trying again…"
        ) : (
          <>
            You are signed out. <a href="sign-in">Sign in</a> to go on.
          </>
        )}
      </Notice>
    </div>
  );
}

export function App() {
  const route = useRoute();
  const server = useAnswer<Server>("server");
  useEffect(() => void scrollTo(0, 0), [route.path]);
  return (
    <>
      <header class="top">
        <span class="brand">
          <BodyPicture body={LOGO} size={20} /> deme
        </span>
        <nav>
          {Object.entries(server.data ? LINKS[server.data.mode] : {}).map(([path, text]) => (
            <a
              key={path}
              href={`#/${path}`}
              aria-current={route.path === path ? "page" : undefined}
            >
              {text}
            </a>
          ))}
        </nav>
        <small>{server.data && `Version ${server.data.program_version}`}</small>
      </header>
      <ConnectionNotice />
      <main class="stack">
        <Loaded answer={server} what="the dashboard">
          {({ mode }) => <Page key={route.path} mode={mode} route={route} />}
        </Loaded>
      </main>
    </>
  );
}
