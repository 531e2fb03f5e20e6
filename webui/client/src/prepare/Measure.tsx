import type { ComponentChildren } from "preact";
import { useLocation } from "preact-iso/router";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, unwrap } from "../api";
import { AddCamera } from "../camera/AddCamera";
import { PhoneCameraDialog } from "../camera/codes";
import { TapCorners } from "../table/TapCorners";
import { Button, Card, Empty, FileButton, Loading, Notice, Page, Spinner } from "../ui";
import {
  type Draft,
  edit,
  inTurn,
  ofDraft,
  openTable,
  send,
  useCameraReport,
  useDraft,
  usePoll,
} from "./draft";
import { DoubtedSizes, SavedWhenDone } from "./inputs";
import { SizeFields } from "./layouts";
import { PhoneDialog, PhotoButtons, PICTURES, sendingPhoto, sendPhoto } from "./Photos";
import { TableDiagram } from "./TableDiagram";
import { PictureAndPanel, TableMap } from "./TableMap";
import { centimetres, UnitsButton, worded } from "./units";

/** One that was chosen on the home page. */
let chosenPhoto: File | undefined;

export function MeasureCard() {
  const { route } = useLocation();
  return (
    <Card title="Just measure">
      <p class="muted">
        A range in a minute, for any wargame. Picture the whole table, and tap two bases. Nothing need be
        printed. Add units, terrain and rules when you like.
      </p>
      <div class="row">
        <FileButton
          icon="upload"
          accept={PICTURES}
          onFile={(file) => ((chosenPhoto = file), route("/measure"))}
        >
          Choose a photo
        </FileButton>
        <Button icon="phone" href="/measure?by=phone">
          Photo from a phone
        </Button>
        <Button icon="camera" href="/measure?by=camera">
          Start a camera
        </Button>
      </div>
    </Card>
  );
}

/** From a picture to a game that only measures. It has a draft of its own, so no set-up is disturbed. */
export function Measure() {
  const loaded = useDraft();
  const { by } = useLocation().query;
  const [begun, setBegun] = useState(false);
  const begin = async (last?: Draft | null) => {
    const photo = chosenPhoto;
    chosenPhoto = undefined;
    // A reload finds the photo that it left. Otherwise only the table's size and the cameras are remembered.
    if (!last || last.started || photo || by) {
      await send(() => api.POST("/api/draft", { body: { scenario: false, layout: last?.layout } }));
      if (by !== "camera") await edit({ do: "describe", seen_by: "photos" });
    }
    if (photo) void sendPhoto(photo);
    if (loaded.refusal) loaded.reload();
    history.replaceState(null, "", "/measure");
    setBegun(true);
  };
  const answered = loaded.data !== undefined || !!loaded.refusal;
  useEffect(() => void (answered && begin(loaded.data)), [answered]);
  return (
    <Page fill title="Just measure" back="/" actions={<UnitsButton />}>
      <Loading of={begun ? loaded : { reload: loaded.reload }}>
        {(draft) => draft && <Picturing draft={draft} invited={by === "phone"} />}
      </Loading>
    </Page>
  );
}

function Picturing({ draft, invited }: { draft: Draft; invited: boolean }) {
  const { route } = useLocation();
  const { report, refusal } = useCameraReport(draft, 300);
  const [phone, setPhone] = useState<"photo" | "camera" | null>(invited ? "photo" : null);
  const opened = useRef(false);
  const photos = draft.seen_by === "photos";
  const camera = report?.cameras.findIndex(({ state }) => state === "live") ?? -1;
  const current = report && report.revision === draft.revision && !report.busy && !sendingPhoto.value;
  const pictured = !sendingPhoto.value && (photos ? draft.photo : camera >= 0);
  const byCards = !!report?.picture && !report.by_corners;
  const open = async () => {
    opened.current = true;
    const address = await openTable();
    if (address) route(address, true);
  };
  useEffect(() => {
    if (current && byCards && !report.warnings.length && !opened.current) void open();
  }, [report]);
  useEffect(() => void (draft.photo && setPhone(null)), [draft.photo_name]);

  const size = (
    <>
      <SavedWhenDone value={draft.layout} onSave={(layout) => edit({ do: "lay-table", layout })}>
        {(layout, set) => (
          <div class="fields tight table-size">
            <SizeFields table={layout.table} onChange={(table) => set({ ...layout, table })} />
          </div>
        )}
      </SavedWhenDone>
      <DoubtedSizes draft={draft} />
    </>
  );
  const addCamera = async (source: string) =>
    (await edit({ do: "describe", seen_by: "cameras" })) && edit({ do: "add-camera", source });
  const invite = async () => (await edit({ do: "describe", seen_by: "cameras" })) && setPhone("camera");
  const cameras = (
    <>
      <h3>A live camera</h3>
      {!photos &&
        draft.cameras.map((name, number) => (
          <div class="row">
            <span class="grow">
              <b>{name}</b> <small>{report?.cameras[number]?.problem}</small>
            </span>
            <Button
              kind="quiet"
              icon="trash"
              label={`Remove ${name}`}
              onClick={() => edit({ do: "remove-camera", camera: number })}
            />
          </div>
        ))}
      {photos && draft.cameras.length > 0 && (
        <Button icon="camera" onClick={() => edit({ do: "describe", seen_by: "cameras" })}>
          Use {draft.cameras.join(" and ")}
        </Button>
      )}
      <AddCamera chosen={draft.cameras} add={addCamera} onPhone={invite} />
    </>
  );
  const photo = [<h3>A photo</h3>, <PhotoButtons draft={draft} />];
  const sources = photos ? [photo, cameras] : [cameras, photo];
  const trouble = refusal && <Notice tone="bad">{refusal.message}</Notice>;
  const warnings = report?.warnings.map((warning) => <Notice tone="warn">{worded(warning)}</Notice>);
  const dialog =
    phone === "photo" ? (
      <PhoneDialog onClose={() => setPhone(null)} />
    ) : (
      phone && (
        <PhoneCameraDialog
          invite={() => api.POST("/api/draft/camera-link")}
          cameras={report?.cameras ?? []}
          onClose={() => setPhone(null)}
        />
      )
    );

  let body;
  if (pictured && byCards) {
    body = (
      <PictureAndPanel picture={<TableMap draft={draft} report={report} still />}>
        {size}
        {warnings}
        <Button kind="primary" icon="ruler" onClick={open}>
          Measure
        </Button>
        {sources}
      </PictureAndPanel>
    );
  } else if (pictured && report) {
    const query = photos ? `of=${draft.photo_name}` : `camera=${camera}`;
    body = (
      <TapCorners
        key={query}
        address={ofDraft(`/api/draft/preview?longest=2600&${query}`)}
        live={!photos}
        size={draft.setup.table.size}
        centimetres={centimetres.value}
        fit={(body) => inTurn(() => unwrap(api.PUT("/api/draft/corners", { body })))}
        done={["Measure", open]}
        before={[size, trouble, !report.by_corners && <CardsSeen draft={draft} warnings={warnings} />]}
      >
        {sources}
      </TapCorners>
    );
  } else {
    const waiting = sendingPhoto.value ? (
      <Spinner text="Reading the photo…" />
    ) : (
      <Empty icon="camera" title="Picture the whole table from high up">
        <p>
          With <a href="/sheets">anchor cards</a> laid like this, ranges are at their closest. With none, you
          tap the table's corners.
        </p>
        <TableDiagram size={draft.setup.table.size} anchors={draft.setup.anchors} />
      </Empty>
    );
    body = (
      <PictureAndPanel picture={<div class="previews">{waiting}</div>}>
        {size}
        {trouble}
        {sources}
      </PictureAndPanel>
    );
  }
  return (
    <>
      {body}
      {dialog}
    </>
  );
}

/** Why cards that are in the picture are not being used. With none in it, there is nothing to say. */
function CardsSeen({ draft, warnings }: { draft: Draft; warnings: ComponentChildren }) {
  const aims = usePoll(() => api.GET("/api/draft/aim"), 2000, [draft.revision]).data;
  return aims?.some((aim) => aim.anchors.length > 0) ? <>{warnings}</> : null;
}
