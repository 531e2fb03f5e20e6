import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { api, attempt, useLoad, type Wire } from "../api";
import { Button, Card, Loading, Notice, NumberField, Page, SelectField, Switch, Tabs } from "../ui";
import { type Draft, useDraft } from "./draft";
import { CamerasField, FamilyField, type Layout, plannedLayout, SizeFields, USUAL_TABLE } from "./layouts";
import { TableDiagram } from "./TableDiagram";
import { counted, UnitsButton } from "./units";

const LETTER_COUNTRIES = /-(US|CA|MX|PH)$/;

export function Sheets() {
  const planned = plannedLayout(useLocation().query);
  const loaded = useDraft();
  const [layout, setLayout] = useState(
    planned ?? { table: USUAL_TABLE, cameras: 1, anchor_size: 2, tag_size: 0.8 },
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
                  ["draft", draft.setup.name || draft.game],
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
  });
  const want = (changes: Partial<typeof wanted>) => setWanted({ ...wanted, ...changes });
  const body = { ...wanted, layout, spares: draft && wanted.tags ? wanted.spares : 0 };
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
    <div class="beside">
      <Card title="What to print">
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
        <Switch
          label="Lens board"
          hint="Optional, for vedette calibrate"
          value={wanted.board}
          onChange={(board) => want({ board })}
        />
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
          {draft && wanted.tags && (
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
      <Card title="Then">
        <ol class="directions">
          <li>Print at 100% (“Actual size”) on matt card. Check the ruler on the page with a tape.</li>
          <li>
            Push each corner card into its corner, and each edge card against its edge.{" "}
            {count.data?.anchors.some((anchor) => anchor.slides)
              ? "Nothing is measured."
              : "Measure any distance that is printed on a card."}
          </li>
          <li>Put each stand on its holder with the arrow to the front. Nothing is glued to a figure.</li>
        </ol>
        {!!count.data?.anchors.length && (
          <TableDiagram size={(layout ?? draft!.layout).table.size} anchors={count.data.anchors} />
        )}
      </Card>
    </div>
  );
}
