import type { Wire } from "../api";
import { NumberField, SelectField } from "../ui";
import { LengthField } from "./inputs";

export type Layout = Wire["Layout"];
export type Table = Layout["table"];

export const USUAL_TABLE: Table = { size: [72, 48], tag_family: "tag36h11" };

export const addressed = (layout: Layout) => `plan=${encodeURIComponent(JSON.stringify(layout))}`;

/** The plan that a link from the planner carries. The server checks it. */
export function plannedLayout(query: Record<string, string>): Layout | undefined {
  try {
    const layout = JSON.parse(query.plan ?? "") as Layout;
    return layout.table.size.every(Number.isFinite) ? layout : undefined;
  } catch {
    return undefined;
  }
}

export function SizeFields({ table, onChange }: { table: Table; onChange: (table: Table) => void }) {
  const [length, depth] = table.size;
  const bounds = { min: 12, max: 600 };
  return (
    <>
      <LengthField
        label="Length"
        {...bounds}
        value={length}
        onChange={(x) => onChange({ ...table, size: [x, depth] })}
      />
      <LengthField
        label="Depth"
        {...bounds}
        value={depth}
        onChange={(y) => onChange({ ...table, size: [length, y] })}
      />
    </>
  );
}

export function CamerasField({ layout, onChange }: { layout: Layout; onChange: (layout: Layout) => void }) {
  return (
    <NumberField
      label="Cameras"
      whole
      min={1}
      max={8}
      value={layout.cameras}
      onChange={(cameras) => onChange({ ...layout, cameras })}
    />
  );
}

export function FamilyField({ table, onChange }: { table: Table; onChange: (table: Table) => void }) {
  return (
    <SelectField
      label="Tag family"
      options={[
        ["tag36h11", "tag36h11"],
        ["tagStandard41h12", "tagStandard41h12"],
      ]}
      value={table.tag_family}
      onChange={(tag_family) => onChange({ ...table, tag_family })}
    />
  );
}
