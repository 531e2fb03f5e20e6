import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { api, attempt, useLoad, type Wire } from "../api";
import { Button, Card, Loading, Notice, NumberField, Page, SelectField, Switch, Tabs } from "../ui";
import { type Draft, edit, isTagged, unitLabel, useDraft } from "./draft";
import { HolderPreview } from "./HolderPreview";
import { styleOf } from "./Holders";
import { LengthField, SavedWhenDone } from "./inputs";
import { CamerasField, FamilyField, type Layout, plannedLayout, SizeFields, USUAL_TABLE } from "./layouts";
import { TableDiagram } from "./TableDiagram";
import { TagSizeAdvice } from "./TagSizeAdvice";
import { counted, UnitsButton } from "./units";

const LETTER_COUNTRIES = /-(US|CA|MX|PH)$/;
const TINT_KEY = "vedette.tint"; // kept, so that a label printed again matches the others

type Tint = Wire["PrintOrder"]["tint"];
const TINTS: [Tint, string][] = [
  ["khaki", "Khaki"],
  ["green", "Green"],
  ["snow", "Snow"],
  ["desert", "Desert"],
  ["white", "White"],
];

/** Each holder that could be lost: by its unit's name, and by its stand too where the unit has several. */
function holderOptions(draft: Draft): [string, string][] {
  const owners = [
    ...draft.setup.units.map((unit) => [unitLabel(unit), unit.stands] as const),
    ["Spare", draft.setup.spares] as const,
  ];
  return owners.flatMap(([name, stands]) => {
    const tagged = stands.filter((stand) => isTagged(draft, stand));
    return tagged.map((stand): [string, string] => [
      stand.id,
      `${name}${tagged.length > 1 ? `, stand ${stands.indexOf(stand) + 1}` : ""} (tag ${stand.tags[0]!.id})`,
    ]);
  });
}

export function Sheets() {
  const planned = plannedLayout(useLocation().query);
  const loaded = useDraft();
  const [layout, setLayout] = useState(
    planned ?? { table: USUAL_TABLE, cameras: 1, anchor_size: 2, tag_size: 0.6, slim_flags: false },
  );
  const [subject, setSubject] = useState(planned ? "table" : "draft");
  return (
    <Page title="Print sheets" back="/" actions={<UnitsButton />}>
      <Loading of={loaded}>
        {(draft) => (
          <>
            {draft && (
              <Tabs
                label="What to print for"
                tabs={[
                  ["draft", draft.title],
                  ["table", "A bare table"],
                ]}
                value={subject}
                onChange={setSubject}
              />
            )}
            {draft && subject === "draft" ? (
              <Printing draft={draft} />
            ) : (
              <>
                <Card title="The table">
                  <div class="fields">
                    <SizeFields table={layout.table} onChange={(table) => setLayout({ ...layout, table })} />
                    <CamerasField layout={layout} onChange={setLayout} />
                    <FamilyField table={layout.table} onChange={(table) => setLayout({ ...layout, table })} />
                  </div>
                  <p class="muted">
                    Tags for stands carry their units' names, so they are printed as you set up a game.
                  </p>
                </Card>
                <Printing layout={layout} />
              </>
            )}
          </>
        )}
      </Loading>
    </Page>
  );
}

export function Printing({ draft, layout }: { draft?: Draft; layout?: Layout }) {
  const paper = LETTER_COUNTRIES.test(navigator.language) ? "letter" : "a4";
  const [wanted, setWanted] = useState<Wire["PrintOrder"]>({
    paper,
    anchors: true,
    tags: true,
    spares: 0,
    board: false,
    tint: TINTS.find(([tint]) => tint === localStorage.getItem(TINT_KEY))?.[0] ?? "khaki",
    spare_stands: true,
    only: [],
  });
  const want = (changes: Partial<typeof wanted>) => setWanted({ ...wanted, ...changes });
  const holders = draft ? holderOptions(draft) : [];
  const only = wanted.only.filter((stand) => holders.some(([key]) => key === stand));
  const slim = (draft?.setup.units ?? [])
    .map(({ stands }) => styleOf(stands))
    .filter((style) => style === "label" || style === "slim-flag");
  const all = only.length === 0;
  const tags = draft && (wanted.tags || !all);
  const body = {
    ...wanted,
    layout,
    only,
    spares: tags && all ? wanted.spares : 0,
    board: wanted.board && all,
  };
  const count = useLoad(
    () => api.POST("/api/sheets/count", { body }),
    [JSON.stringify(body), draft?.revision],
  );
  const save = async () => {
    const pdf = await attempt(api.POST("/api/sheets", { body, parseAs: "blob" }));
    if (!pdf) return;
    const href = URL.createObjectURL(pdf);
    Object.assign(document.createElement("a"), { href, download: "vedette-sheets.pdf" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return (
    <>
      {draft && holders.length > 0 && <TagSizeAdvice draft={draft} />}
      <div class="beside">
        <Card title="What to print">
          {holders.length > 0 && (
            <SelectField
              label="Everything, or one that was lost"
              options={[["", "Everything"], ...holders]}
              value={only[0] ?? ""}
              onChange={(stand) => want({ only: stand ? [stand] : [] })}
            />
          )}
          {all && (
            <>
              {" "}
              <Switch
                label="Anchor cards"
                hint="Once for each table"
                value={wanted.anchors}
                onChange={(anchors) => want({ anchors })}
              />
              {draft && (
                <Switch
                  label="Stand tags"
                  hint="Once for each army"
                  value={wanted.tags}
                  onChange={(tags) => want({ tags })}
                />
              )}
              {!!draft?.setup.spares.length && wanted.tags && (
                <Switch
                  label="Spare stands"
                  hint="For troops that the game brings on"
                  value={wanted.spare_stands}
                  onChange={(spare_stands) => want({ spare_stands })}
                />
              )}
              <Switch
                label="Lens board"
                hint="Optional, for vedette calibrate"
                value={wanted.board}
                onChange={(board) => want({ board })}
              />
            </>
          )}
          <div class="fields">
            <SelectField
              label="Paper"
              options={[
                ["a4", "A4"],
                ["letter", "Letter"],
              ]}
              value={wanted.paper}
              onChange={(paper) => want({ paper })}
            />
            {tags && all && (
              <NumberField
                label="Extra tags"
                whole
                min={0}
                max={200}
                value={wanted.spares}
                onChange={(spares) => want({ spares })}
              />
            )}
          </div>
          {count.refusal && <Notice tone="bad">{count.refusal.message}</Notice>}
          <Button kind="primary" icon="download" disabled={!count.data?.pages} onClick={save}>
            Save the PDF
          </Button>
          {count.data && (
            <small aria-live="polite">
              {count.data.pages
                ? `${counted(count.data.pages, "page")}: ${counted(count.data.anchors.length, "anchor card")} and ${counted(count.data.tags, "tag")}.`
                : "There is nothing to print."}
            </small>
          )}
        </Card>
        <div class="stack">
          {draft && count.data?.preview && (
            <Card title="At true size">
              <HolderPreview preview={count.data.preview} />
              <div class="fields">
                <SelectField
                  label="Tint"
                  options={TINTS}
                  value={wanted.tint}
                  onChange={(tint) => (localStorage.setItem(TINT_KEY, tint), want({ tint }))}
                />
                {all && (
                  <SavedWhenDone value={draft.layout} onSave={(layout) => edit({ do: "lay-table", layout })}>
                    {(layout, set) => (
                      <LengthField
                        label="Tag size"
                        min={0.3}
                        max={4}
                        value={layout.tag_size}
                        onChange={(tag_size) => set({ ...layout, tag_size })}
                      />
                    )}
                  </SavedWhenDone>
                )}
              </div>
              {all && slim.length > 0 && (
                <Switch
                  label="Slim flags in place of labels"
                  hint="For a camera at the table's side, from which figures hide the labels behind them"
                  value={!slim.includes("label")}
                  onChange={(raised) => edit({ do: "raise-labels", raised })}
                />
              )}
            </Card>
          )}
          <Card title="Then">
            <ol class="directions">
              <li>Print at 100% (“Actual size”) on matt card. Check the ruler on the page with a tape.</li>
              <li>
                Push each corner card into its corner, and each edge card against its edge.{" "}
                {count.data?.anchors.some((anchor) => anchor.slides)
                  ? "Nothing is measured."
                  : "Measure any distance that is printed on a card."}
              </li>
              <li>
                Slide each label under the rear of the stand that it names, counting from the unit's left or
                its front. Nothing is glued to a figure.
              </li>
            </ol>
            {!!count.data?.anchors.length && (
              <TableDiagram size={(layout ?? draft!.layout).table.size} anchors={count.data.anchors} />
            )}
          </Card>
        </div>
      </div>
    </>
  );
}
