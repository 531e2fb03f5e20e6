import { useEffect, useState } from "preact/hooks";
import { api, attempt, useLoad, type Wire } from "../../api";
import { Button, Card, Dialog, Loading, Notice, NumberField, Switch, TextField } from "../../ui";
import type { Session } from "../session";
import { Moments } from "../story/Moments";
import { Recording } from "./Recording";
import { useSettings } from "./Settings";

const NAMES = { full: "The full game", highlights: "Highlights", upright: "One minute, upright, for phones" };

interface FilmProps {
  session: Session;
  film: Wire["Film"];
  reload: () => void;
  minutes: number;
  setMinutes: (minutes: number) => void;
}

function Film({ session, film, reload, minutes, setMinutes }: FilmProps) {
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
    <Card title={NAMES[cut]} actions={session.umpire && button}>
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

function Credits({ session, edit }: { session: Session; edit: () => void }) {
  const [settings, change] = useSettings(session);
  const button = (
    <Button icon="edit" onClick={edit}>
      Moments and captions
    </Button>
  );
  return (
    <Card title="Story" actions={button}>
      <div class="grid">
        {session.view.seats.map(({ key, name }) => (
          <TextField
            label={`Who plays ${name}`}
            maxLength={60}
            value={settings.players[key] ?? ""}
            onChange={(player) => change({ players: { ...settings.players, [key]: player } })}
          />
        ))}
      </div>
      {session.view.has_picture && (
        <Switch
          label="Paint the tags out"
          hint="In films and the report's photos. A dispute's evidence is never touched."
          value={settings.hide_tags}
          onChange={(hide_tags) => change({ hide_tags })}
        />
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
  const [minutes, setMinutes] = useState(4);
  const [editing, setEditing] = useState(false);
  if (editing) return <Moments session={session} minutes={minutes} onClose={() => setEditing(false)} />;
  const { recording, laptop } = session.venue;
  const live = `${location.origin}/game/${session.game}/obs`;
  return (
    <Dialog title="Film and report" onClose={onClose}>
      {recording && <Recording session={session} status={recording} />}
      {session.umpire && <Credits session={session} edit={() => setEditing(true)} />}
      <Loading of={films}>
        {(all) =>
          all.map((film) => (
            <Film
              key={film.cut}
              session={session}
              film={film}
              reload={films.reload}
              minutes={minutes}
              setMinutes={setMinutes}
            />
          ))
        }
      </Loading>
      <Button icon="download" href={`/api/games/${session.game}/title-picture`} download>
        Title picture, for a video site
      </Button>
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
