import { useContext, useEffect, useErrorBoundary } from "preact/hooks";
import { isReport } from "./api/client";
import { useConnection } from "./api/connection";
import type { Server } from "./api/types";
import { useAnswer } from "./api/use-answer";
import { ClusterPage } from "./cluster/cluster-page";
import { EventsPage } from "./cluster/events-page";
import { Person } from "./cluster/person";
import { NewJobPage } from "./form/new-job-page";
import { JobPage } from "./job/job-page";
import { type Model, Models } from "./model/model";
import { claimDrafts, forgetDrafts } from "./ui/draft";
import { type Route, useRoute } from "./ui/route";
import { Empty, Loaded, Notice } from "./ui/states";

type Pages = NonNullable<Model["pages"]>;

const LINKS: Record<Server["mode"], { path: string; title: string }[]> = {
  coordinator: [
    { path: "", title: "Cluster" },
    { path: "events", title: "Events" },
    { path: "new", title: "New experiment" },
  ],
  folder: [{ path: "", title: "Results" }],
  report: [],
};

/** This answer costs the server nothing, so a late one means that it is frozen or cut off. */
const HEARTBEAT = { every: 1500, patience: 4000 };

const ICON = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;

function Page(props: { mode: Server["mode"]; route: Route; modelPages: Pages }) {
  const { mode, modelPages } = props;
  const { path, query } = props.route;
  const [error] = useErrorBoundary() as [unknown, unknown];
  if (error) return <Empty title="This page could not be drawn">{String(error)}</Empty>;
  const modelPage = modelPages.find((page) => page.path === path);
  if (modelPage) return <modelPage.Page />;
  if (mode !== "coordinator") return <JobPage id="1" mode={mode} query={query} />;
  if (path === "") return <ClusterPage query={query} />;
  if (path === "events") return <EventsPage query={query} />;
  if (path === "new") return <NewJobPage />;
  const id = /^jobs\/(\d+)$/.exec(path)?.[1];
  return id ? (
    <JobPage id={id} mode={mode} query={query} />
  ) : (
    <Empty title="There is no such page" />
  );
}

function ConnectionNotice({ place }: { place: string }) {
  const connection = useConnection();
  if (connection === "connected") return null;
  return (
    <div class="banner">
      <Notice kind="warning">
        {connection === "disconnected" ? (
          "Disconnected: deme does not answer, so what you see may be old. Trying again…"
        ) : (
          <>
            You are signed out. <a href={`sign-in${place}`}>Sign in</a> to go on.
          </>
        )}
      </Notice>
    </div>
  );
}

function leaveNothing(): void {
  forgetDrafts();
  // Back could otherwise revive this page from memory, with all that it shows.
  addEventListener("pageshow", () => location.reload());
}

export function App() {
  const route = useRoute();
  const connection = useConnection();
  const models = useContext(Models);
  const modelPages = isReport ? [] : models.flatMap((model) => model.pages ?? []);
  const server = useAnswer<Server>("server", isReport ? {} : HEARTBEAT);
  const links = server.data ? [...LINKS[server.data.mode], ...modelPages] : [];
  useEffect(() => void scrollTo(0, 0), [route.path]);
  return (
    <>
      <header class="top">
        <span class="brand">
          <img src={ICON} width={20} height={20} alt="" /> deme
        </span>
        <nav>
          {links.map(({ path, title }) => (
            <a
              key={path}
              href={`#/${path}`}
              aria-current={route.path === path ? "page" : undefined}
            >
              {title}
            </a>
          ))}
        </nav>
        <small>
          {server.data?.person && `${server.data.person} · `}
          {server.data && `Version ${server.data.program_version}`}
        </small>
        {server.data?.can_sign_out && connection !== "signed-out" && (
          <form method="post" action="sign-out" onSubmit={leaveNothing}>
            <button class="link">Sign out</button>
          </form>
        )}
      </header>
      <ConnectionNotice place={location.hash} />
      <main class="stack">
        <Loaded answer={server} what="the dashboard">
          {({ mode, person }) => {
            claimDrafts(person);
            return (
              <Person.Provider key={person} value={person}>
                <Page key={route.path} mode={mode} route={route} modelPages={modelPages} />
              </Person.Provider>
            );
          }}
        </Loaded>
      </main>
    </>
  );
}
