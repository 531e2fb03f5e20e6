import { useState } from "preact/hooks";
import { api, type Wire } from "../../api";
import { Button, Card, Notice, SelectField } from "../../ui";
import type { Session } from "../session";

export function clock(seconds: number): string {
  const two = (value: number) => String(Math.floor(value) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

const EVENING = 4; // hours
const room = (hours: number) =>
  hours < 2 ? `${Math.round(hours * 60)} minutes` : `${Math.floor(hours)} hours`;
const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(bytes < 1e10 ? 1 : 0)} GB`;

export function Recording({ session, status }: { session: Session; status: Wire["Recording"] }) {
  const { recording, possible, seconds, free_bytes, warning, hourly_bytes, original_bytes, microphones } =
    status;
  const [wanted, setWanted] = useState({ original: status.original, microphone: status.microphone ?? null });
  const { original, microphone } = recording ? status : wanted;
  const send = (changes: Partial<Wire["Rolling"]>) => {
    const body = { recording, original, microphone, ...changes };
    setWanted({ original: body.original, microphone: body.microphone ?? null });
    return (
      (recording || body.recording) &&
      session.change(api.PUT("/api/games/{game}/recording", { params: session.params, body }))
    );
  };
  const hourly = (original && original_bytes) || hourly_bytes;
  if (!possible) {
    return (
      <Card title="Recording">
        <p class="muted">There is no live camera, so films are made from the photos or the map.</p>
        {warning && <Notice tone="warn">{warning}</Notice>}
      </Card>
    );
  }
  const button = (
    <Button
      kind={recording ? "danger" : "primary"}
      icon={recording ? "pause" : "record"}
      onClick={() => send({ recording: !recording })}
    >
      {recording ? "Stop" : "Record"}
    </Button>
  );
  return (
    <Card title="Recording" actions={button}>
      <p class="muted">
        {clock(seconds)} recorded · {gigabytes(free_bytes)} free
        {hourly > 0 && ` · about ${gigabytes(hourly)} an hour`}
      </p>
      <SelectField
        label="Sound"
        hint="Every screen shows when it is on. Tell the table first."
        value={microphone ?? ""}
        options={[["", "Off"], ...microphones.map((name): [string, string] => [name, `From ${name}`])]}
        onChange={(name) => send({ microphone: name || null })}
      />
      {original_bytes > 0 && !recording && (
        <SelectField
          label="Picture"
          value={original ? "original" : "small"}
          options={[
            ["small", `Small: about ${gigabytes(hourly_bytes)} an hour`],
            ["original", `The camera's own: up to ${gigabytes(original_bytes)} an hour`],
          ]}
          hint="The camera's own is sharper in close-ups, and easier on a slow laptop."
          onChange={(size) => send({ original: size === "original" })}
        />
      )}
      {free_bytes < EVENING * hourly && (
        <Notice tone="warn">
          The disk has room for only about {room(free_bytes / hourly)} of recording.
        </Notice>
      )}
      {warning && <Notice tone="warn">{warning}</Notice>}
    </Card>
  );
}
