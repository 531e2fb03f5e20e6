import { useState } from "preact/hooks";
import { unitName } from "../lengths";
import { Button, LengthField } from "../ui";

/** Takes a real tape's reading, and gives it in inches. */
export function TapeEntry({
  label = "Or what the tape reads",
  centimetres,
  onRead,
}: {
  label?: string;
  centimetres: boolean;
  onRead: (inches: number) => unknown;
}) {
  const [value, setValue] = useState<number | null>(null);
  const send = () => value !== null && onRead(value);
  return (
    <div
      class="row ends"
      onKeyDown={(event) => event.key === "Enter" && event.target instanceof HTMLInputElement && send()}
    >
      <LengthField
        label={label}
        unit={unitName(centimetres)}
        min={0}
        max={1000}
        value={value}
        onChange={setValue}
        onBlank={() => setValue(null)}
      />
      <Button disabled={value === null} onClick={send}>
        Use the tape
      </Button>
    </div>
  );
}
