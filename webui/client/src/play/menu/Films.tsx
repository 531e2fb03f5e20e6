import { useEffect, useState } from "preact/hooks";
import { api, attempt, useLoad, type Wire } from "../../api";
import { Button, Card, Dialog, Loading, Notice, NumberField } from "../../ui";
import type { Session } from "../session";

export function clock(seconds: number): string {
  const two = (value: number) => String(Math.floor(value) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

function Recording({ session, status }: { session: Session; status: Wire["Recording"] }) {
  const { recording, possible, seconds, free_bytes, warning } = status;
  const toggle = () =>
    session.change(
      api.PUT("/api/games/{game}/recording", { params: session.params, body: { recording: !recording } }),
    );
  const button = possible && (
    <Button kind={recording ? "danger" : "primary"} icon={recording ? "pause" : "record"} onClick={toggle}>
      {recording ? "Stop" : "Record"}
    </Button>
  );
  return (
    <Card title="Recording" actions={button}>
      <p class="muted">
        {possible
          ? `${clock(seconds)} recorded · ${(free_bytes / 1e9).toFixed(1)} GB free · no sound is kept`
          : "There is no live camera, so films are made from the photos or the map."}
      </p>
      {warning && <Notice tone="warn">{warning}</Notice>}
    </Card>
  );
}

function Film({ session, film, reload }: { session: Session; film: Wire["Film"]; reload: () => void }) {
  const [minutes, setMinutes] = useState(4);
  const { cut, job, made, standing } = film;
  const [route, params] = [
    "/api/games/{game}/films/{cut}/job",
    { path: { game: session.game, cut } },
  ] as const;
  const address = `/api/games/${session.game}/films/${cut}?made=${made}`;
  const running = job?.state === "running";
  const button = running ? (
    <Button onClick={() => attempt(api.DELETE(route, { params })).then(reload)}>Cancel</Button>
  ) : (
    <Button
      icon="film"
      usesFields
      onClick={() => attempt(api.POST(route, { params, body: { minutes } })).then(reload)}
    >
      {made ? "Make it again" : "Make it"}
    </Button>
  );
  return (
    <Card title={cut === "full" ? "The full game" : "Highlights"} actions={session.umpire && button}>
      {running && <progress aria-label="Progress" value={job.share} />}
      {job?.problem && <Notice tone="bad">{job.problem}</Notice>}
      {cut === "highlights" && session.umpire && !running && (
        <NumberField
          label="Length at most"
          unit="minutes"
          min={0.5}
          max={60}
          value={minutes}
          onChange={setMinutes}
        />
      )}
      {!made && !session.umpire && <p class="muted">The umpire has not made this film yet.</p>}
      {made && standing === "undone" && !running && (
        <Notice tone="warn">This film is out of date: it shows actions that have since been undone.</Notice>
      )}
      {made && standing === "behind" && !running && (
        <Notice>Play has gone on since this film was made.</Notice>
      )}
      {made && !running && (
        <>
          <video controls preload="metadata" src={address} />
          <Button icon="download" href={address} download>
            Save the film
          </Button>
        </>
      )}
      {job?.chapters && (
        <details>
          <summary>Chapters, to paste under the video</summary>
          <code class="lines">{job.chapters}</code>
        </details>
      )}
    </Card>
  );
}

const REPORTS = { html: "Web page", markdown: "Markdown", json: "JSON log", csv: "CSV log" };

export function Films({ session, onClose }: { session: Session; onClose: () => void }) {
  const films = useLoad(
    () => api.GET("/api/games/{game}/films", { params: session.params }),
    [session.view.revision],
  );
  useEffect(() => {
    const timer = films.data?.some((film) => film.job?.state === "running")
      ? setTimeout(films.reload, 700)
      : undefined;
    return () => clearTimeout(timer);
  }, [films.data]);
  const { recording, laptop } = session.venue;
  const live = `${location.origin}/game/${session.game}/obs`;
  return (
    <Dialog title="Film and report" onClose={onClose}>
      {recording && <Recording session={session} status={recording} />}
      <Loading of={films}>
        {(all) =>
          all.map((film) => <Film key={film.cut} session={session} film={film} reload={films.reload} />)
        }
      </Loading>
      <Card title="Battle report">
        <div class="menu">
          {Object.entries(REPORTS).map(([form, name]) => (
            <Button icon="download" href={`/api/games/${session.game}/report/${form}`} download>
              {name}
            </Button>
          ))}
        </div>
        {!session.view.result && <small>Secrets are left out until the game is over.</small>}
      </Card>
      {laptop && (
        <Card title="Streaming with OBS">
          <p class="muted">Add a Browser source with one of these addresses. With the picture:</p>
          <code>{live}</code>
          <p class="muted">Transparent, to lay over the first camera at the same size:</p>
          <code>{live}?camera=1</code>
        </Card>
      )}
    </Dialog>
  );
}
