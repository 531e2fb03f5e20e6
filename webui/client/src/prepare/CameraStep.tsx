import { useState } from "preact/hooks";
import { api, attempt, type Wire } from "../api";
import { AddCamera } from "../camera/AddCamera";
import { PhoneCameraDialog } from "../camera/codes";
import { delivery } from "../camera/delivery";
import { pathOf } from "../table/geometry";
import { Badge, Button, Empty, Notice, Spinner } from "../ui";
import { type Draft, edit, usePoll, useCameraReport } from "./draft";
import { LengthField, SavedWhenDone } from "./inputs";
import { PhotoButtons, sendingPhoto } from "./Photos";
import { usePicture } from "./pictures";
import { TableDiagram } from "./TableDiagram";
import { PictureAndPanel } from "./TableMap";
import { stated, worded } from "./units";

type Aim = Wire["CameraAim"];
type Status = Wire["CameraReport"]["cameras"][number];

export function CameraStep({ draft }: { draft: Draft }) {
  const { report, refusal } = useCameraReport(draft);
  const [inviting, setInviting] = useState(false);
  const aimed = usePoll(() => api.GET("/api/draft/aim"), 1000, [draft.revision]);
  const [aims, trouble] = [aimed.data ?? [], refusal ?? aimed.refusal];
  const found = new Set(aims.flatMap((aim) => aim.anchors.map((anchor) => anchor.tag)));
  const photos = draft.seen_by === "photos";
  const { anchors, table } = draft.setup;
  const named = (aim: Aim, text: string) => (aims.length > 1 ? `Camera ${aim.camera! + 1}: ${text}` : text);
  const advice = aims.flatMap((aim) => aim.advice.map((text) => named(aim, text)));
  const sought = anchors.map(({ tag }) => tag).filter((tag) => !found.has(tag));
  if (sought.length > 0 && aims.length > 0 && aims.every((aim) => aim.anchors.length >= 4)) {
    advice.unshift(`Cards not found: ${sought.join(", ")}. Uncover them, or take in more of the table.`);
  }
  // With too few cards, the fit's complaint would only repeat the advice.
  const warnings =
    aims.some((aim) => aim.anchors.length < 4) && !report?.picture ? [] : (report?.warnings ?? []);
  const lost = report?.cameras.map((status) => status.problem) ?? [];
  const smallest = Math.max(0, ...aims.map((aim) => aim.smallest_tag ?? 0));

  const previews = photos
    ? draft.photo && <Preview address={`/api/draft/preview?of=${draft.revision}`} aim={aims[0]} />
    : draft.cameras.length > 0 &&
      draft.cameras.map((name, camera) => (
        <Preview
          key={name}
          address={`/api/draft/preview?camera=${camera}`}
          status={
            report?.cameras[camera] ?? {
              name,
              state: "connecting",
              size: null,
              rate: 0,
              second_angle: false,
              jpeg_bytes: 0,
              packet_bytes: 0,
              problem: "",
              can_refocus: false,
            }
          }
          aim={aims.find((aim) => aim.camera === camera)}
        />
      ));
  const adding = (
    <AddCamera
      chosen={draft.cameras}
      add={(source) => edit({ do: "add-camera", source })}
      onPhone={() => setInviting(true)}
    />
  );
  const nothing = (
    <Empty icon="camera" title={photos ? "No photo yet" : "No camera yet"}>
      <p>
        Lay the anchor cards as the diagram shows. Then{" "}
        {photos
          ? "photograph the whole table from high up."
          : "choose a camera, and aim it until every card is ticked."}
      </p>
    </Empty>
  );
  return (
    <PictureAndPanel
      picture={
        <div class="previews">
          {sendingPhoto.value ? <Spinner text="Reading the photo…" /> : previews || nothing}
        </div>
      }
    >
      {photos && <PhotoButtons draft={draft} />}
      {!photos && draft.cameras.length === 0 && adding}
      <h3 aria-live="polite">
        {found.size} of {anchors.length} anchor cards found
      </h3>
      <TableDiagram size={table.size} anchors={anchors} found={found} />
      {trouble && <Notice tone="bad">{trouble.message}</Notice>}
      {[...advice, ...warnings.filter((text) => !lost.includes(text))].map((text) => (
        <Notice tone="warn">{worded(text)}</Notice>
      ))}
      {report?.picture && smallest > 0 && advice.length + warnings.length === 0 && (
        <Notice tone="good">Focus and light are good. Tags of {stated(smallest)} and up will read.</Notice>
      )}
      {!photos && draft.cameras.length > 0 && (
        <>
          {draft.cameras.map((name, camera) => (
            <Chosen key={name} draft={draft} camera={camera} status={report?.cameras[camera]} />
          ))}
          <h3>Add a camera</h3>
          {adding}
        </>
      )}
      {inviting && (
        <PhoneCameraDialog
          invite={() => api.POST("/api/draft/camera-link")}
          cameras={report?.cameras ?? []}
          onClose={() => setInviting(false)}
        />
      )}
    </PictureAndPanel>
  );
}

function Preview({ address, aim, status }: { address: string; aim?: Aim; status?: Status }) {
  const running = !status || status.state === "live";
  const picture = usePicture(running ? address : null, 300, !!status);
  if (status?.state === "lost") {
    return <Empty icon="warning" title="No picture" />;
  }
  if (!picture) return <Spinner text={status ? `Connecting to ${status.name}…` : "Reading the photo…"} />;
  const [width, height] = aim?.size ?? status?.size ?? [16, 9];
  return (
    <div class="preview">
      <img src={picture} alt={status ? `What ${status.name} sees` : "The photo"} />
      <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
        {aim?.anchors.map((anchor) => (
          <path d={pathOf([anchor.corners], true)} />
        ))}
      </svg>
    </div>
  );
}

function Chosen({ draft, camera, status }: { draft: Draft; camera: number; status?: Status }) {
  const name = draft.cameras[camera]!;
  const live = status?.state === "live" && status.size;
  return (
    <section class="card stack">
      <div class="row">
        <div class="grow">
          <strong>{name}</strong>{" "}
          <Badge tone={live ? "good" : status?.state === "lost" ? "bad" : "plain"}>
            {live ? delivery(live, status.rate) : (status?.state ?? "connecting")}
          </Badge>
        </div>
        {status?.can_refocus && (
          <Button
            disabled={!live}
            onClick={() => attempt(api.POST("/api/draft/refocus", { params: { query: { camera } } }))}
          >
            Refocus
          </Button>
        )}
        <Button
          kind="quiet"
          icon="trash"
          label={`Remove ${name}`}
          onClick={() => edit({ do: "remove-camera", camera })}
        />
      </div>
      {status?.problem && <Notice tone="bad">{status.problem}</Notice>}
      <SavedWhenDone
        value={draft.setup.cameras[camera]?.height ?? null}
        onSave={(height) => edit({ do: "camera-height", camera, height })}
      >
        {(height, set) => (
          <LengthField
            label="Lens above the table"
            hint="By tape. It makes ranges to flags truer."
            min={6}
            value={height}
            onChange={set}
          />
        )}
      </SavedWhenDone>
    </section>
  );
}
