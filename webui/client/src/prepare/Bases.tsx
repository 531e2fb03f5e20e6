import { inUnit } from "../lengths";
import { SelectField } from "../ui";
import type { Stand } from "./draft";
import { BaseField } from "./inputs";
import { baseUnit, showBasesInMillimetres } from "./units";

export type Base = Pick<Stand, "size" | "diameter" | "oval">;

const MM = 1 / 25.4;
const oblong = (front: number, depth: number): Base => ({
  size: [front * MM, depth * MM],
  diameter: null,
  oval: false,
});
const oval = (front: number, depth: number): Base => ({ ...oblong(front, depth), oval: true });
const round = (across: number): Base => ({ size: null, diameter: across * MM, oval: false });

/** How each figure scale is commonly based, with the figures on a stand. */
const BASINGS: [name: string, base: Base, figures: number][] = [
  ["32 mm trooper", round(32), 1],
  ["32 mm hero", round(40), 1],
  ["32 mm rider", oval(35, 60), 1],
  ["32 mm large rider", oval(42, 75), 1],
  ["28 mm foot", oblong(40, 40), 4],
  ["28 mm foot, close order", oblong(45, 40), 6],
  ["28 mm horse", oblong(50, 50), 2],
  ["28 mm gun", oblong(60, 80), 4],
  ["28 mm single foot", oblong(20, 20), 1],
  ["28 mm single horse", oblong(25, 50), 1],
  ["28 mm skirmisher", round(25), 1],
  ["20 mm foot", oblong(60, 20), 4],
  ["20 mm horse", oblong(60, 40), 3],
  ["20 mm skirmisher", round(20), 1],
  ["15 mm foot", oblong(40, 15), 4],
  ["15 mm light foot", oblong(40, 20), 2],
  ["15 mm horse", oblong(40, 30), 3],
  ["15 mm gun", oblong(40, 40), 4],
  ["15 mm team", oblong(50, 32), 4],
  ["10 mm foot", oblong(40, 20), 10],
  ["10 mm horse", oblong(40, 20), 4],
  ["6 mm foot", oblong(60, 30), 24],
  ["6 mm horse", oblong(60, 30), 9],
];

export function described({ size, diameter, oval }: Base): string {
  const sides = size ?? [diameter!];
  // A base listed as 40 mm would be hard to know again as 1.575 in.
  const metric = sides.every((side) => inUnit(side, "mm") % 1 === 0 && (side * 16) % 1 !== 0);
  const unit = metric ? "mm" : baseUnit();
  const numbers = sides.map((side) => inUnit(side, unit)).join("\u00a0×\u00a0");
  return `${numbers}\u00a0${unit}${oval ? " oval" : size ? "" : " round"}`;
}

interface BasingProps {
  label: string;
  base: Base;
  figures: number;
  onChange: (base: Base, figures: number) => void;
}

export function UsualBasingField({ label, base, figures, onChange }: BasingProps) {
  const alike = BASINGS.filter(([, usual]) => described(usual) === described(base));
  const choose = (chosen: string) => {
    const found = BASINGS.find(([name]) => name === chosen);
    if (!found) return;
    showBasesInMillimetres();
    onChange(found[1], found[2]);
  };
  return (
    <SelectField
      label={label}
      options={[
        ["", "Choose by figure scale"],
        ...BASINGS.map(([name, usual]): [string, string] => [name, `${name}: ${described(usual)}`]),
      ]}
      value={(alike.find(([, , usual]) => usual === figures) ?? alike[0])?.[0] ?? ""}
      onChange={choose}
    />
  );
}

export function BaseFields({
  base: { size, diameter, oval },
  onChange,
}: {
  base: Base;
  onChange: (base: Base) => void;
}) {
  const across = size?.[0] ?? diameter!;
  const sized = (front: number, depth: number, curved = oval) =>
    onChange({ size: [front, depth], diameter: null, oval: curved });
  const circle = (diameter: number) => onChange({ size: null, diameter, oval: false });
  return (
    <>
      <SelectField
        label="Base"
        options={[
          ["oblong", "Oblong"],
          ["round", "Round"],
          ["oval", "Oval"],
        ]}
        value={oval ? "oval" : size ? "oblong" : "round"}
        onChange={(shape) =>
          shape === "round" ? circle(across) : sized(across, size?.[1] ?? across, shape === "oval")
        }
      />
      <BaseField
        label={size ? "Front" : "Across"}
        value={across}
        onChange={(x) => (size ? sized(x, size[1]) : circle(x))}
      />
      {size && <BaseField label="Depth" value={size[1]} onChange={(y) => sized(across, y)} />}
    </>
  );
}
