import { Button, Card, TextField } from "../ui";
import { type Draft, edit } from "./draft";
import { DoubtedSizes, Fold, LengthField, SavedWhenDone, Tile } from "./inputs";
import { LibraryButton } from "./Library";
import { CamerasField, FamilyField, SizeFields } from "./layouts";

const WAYS = [
  [
    "cameras",
    "camera",
    "Live camera",
    "A phone on a tripod, or a webcam over the table, follows every move.",
  ],
  ["photos", "phone", "Photos", "Nothing to hang. Someone takes a photo when a range matters."],
  ["map", "map", "Drawn map", "No camera and no tags. Move the stands on the screen."],
] as const;

export function TableStep({ draft }: { draft: Draft }) {
  const lay = (layout: Draft["layout"]) => edit({ do: "lay-table", layout });
  return (
    <>
      <Card title="How will Vedette see the table?">
        <div class="grid">
          {WAYS.map(([seen_by, icon, title, text]) => (
            <Tile
              icon={icon}
              title={title}
              pressed={draft.seen_by === seen_by}
              onClick={() => edit({ do: "describe", seen_by })}
            >
              {text}
            </Tile>
          ))}
        </div>
      </Card>
      <Card title="The table" actions={<LibraryButton draft={draft} shelf="tables" />}>
        <SavedWhenDone value={draft.setup.name} onSave={(name) => edit({ do: "describe", name })}>
          {(name, onChange) => <TextField label="Name of this game" value={name} onChange={onChange} />}
        </SavedWhenDone>
        <SavedWhenDone value={draft.layout} onSave={lay}>
          {(layout, set) => (
            <>
              <div class="fields">
                <SizeFields table={layout.table} onChange={(table) => set({ ...layout, table })} />
              </div>
              {draft.seen_by !== "map" && (
                <>
                  <p class="muted">
                    Measure it from edge to edge with a tape. Every range is scaled from these two numbers.
                  </p>
                  <Fold title="Cameras and tag sizes">
                    <div class="fields">
                      <CamerasField layout={layout} onChange={set} />
                      <LengthField
                        label="Stand tags"
                        min={0.3}
                        max={4}
                        value={layout.tag_size}
                        onChange={(tag_size) => set({ ...layout, tag_size })}
                      />
                      <LengthField
                        label="Anchor tags"
                        min={1}
                        max={5}
                        value={layout.anchor_size}
                        onChange={(anchor_size) => set({ ...layout, anchor_size })}
                      />
                      <FamilyField table={layout.table} onChange={(table) => set({ ...layout, table })} />
                    </div>
                    <div class="row">
                      <Button icon="ruler" href="/planner">
                        Let the planner choose
                      </Button>
                    </div>
                  </Fold>
                </>
              )}
            </>
          )}
        </SavedWhenDone>
        <DoubtedSizes draft={draft} />
      </Card>
    </>
  );
}
