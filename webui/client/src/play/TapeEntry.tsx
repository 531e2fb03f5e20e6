import { useState } from "preact/hooks";
import { typed, unitName } from "../lengths";
import { Button, NumberField } from "../ui";

/** Takes a real tape's reading, and gives it in inches. */
export function TapeEntry({
  centimetres,
  onRead,
}: {
  centimetres: boolean;
  onRead: (inches: number) => unknown;
}) {
  const [value, setValue] = useState<number | null>(null);
  return (
    <div class="row ends">
      <NumberField
        label="Or what the tape reads"
        unit={unitName(centimetres)}
        min={0}
        max={1000}
        value={value}
        onChange={setValue}
      />
      <Button disabled={value === null} onClick={() => onRead(typed(value!, centimetres))}>
        Use the tape
      </Button>
    </div>
  );
}
