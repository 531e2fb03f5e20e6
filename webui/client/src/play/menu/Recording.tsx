import { useState } from "preact/hooks";
import { api, type Wire } from "../../api";
import { Button, Card, Notice, SelectField } from "../../ui";
import type { Session } from "../session";

export function clock(seconds: number): string {
  const two = (value: number) => String(Math.floor(value) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(bytes < 1e10 ? 1 : 0)} GB`;

export function Recording({ session, status }: { session: Session; status: Wire["Recording"] }) {
  const { recording, possible, seconds, free_bytes, warning, original_bytes, microphones } = status;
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
            ["small", "Small: about 1 GB an hour"],
            ["original", `The camera's own: up to ${gigabytes(original_bytes)} an hour`],
          ]}
          hint="The camera's own is sharper in close-ups, and easier on a slow laptop."
          onChange={(size) => send({ original: size === "original" })}
        />
      )}
      {warning && <Notice tone="warn">{warning}</Notice>}
    </Card>
  );
}
