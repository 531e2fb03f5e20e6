import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Wire } from "../api";
import { Badge, Button, Empty } from "../ui";
import { citing } from "./citing";
import { Dice } from "./Dice";

type Told = Wire["Told"];

/** Says that one of our rulings, or a value that the rulebook does not print, decided something. */
export function Provenance({
  rulings = [],
  house: unprinted,
  club,
}: {
  rulings?: number[];
  house: string[];
  club: string[];
}) {
  const house = unprinted.filter((title) => !club.includes(title));
  return (
    <>
      {rulings.map((number) => (
        <Badge tone="warn" title="The printed rules are silent here, so Vedette's own ruling applies.">
          Our ruling {number}
        </Badge>
      ))}
      {house.length > 0 && (
        <Badge tone="warn" title="Not from the printed rules. Your club can type its own numbers.">
          House value{house.length > 1 && "s"}: {house.join(", ")}
        </Badge>
      )}
      {club.length > 0 && (
        <Badge title="Your club wrote or changed these numbers.">Club's own: {club.join(", ")}</Badge>
      )}
    </>
  );
}

/** Opens a dispute by its number, on a screen that can. */
export const Reopen = createContext<((verdict: number) => unknown) | null>(null);

function Sentence({ line }: { line: Told }) {
  const reopen = useContext(Reopen);
  const [asked, setAsked] = useState(false);
  const cite = citing.value || asked;
  return (
    <li class={`told ${line.topic}`} onClick={() => setAsked(!asked)}>
      <p>{line.text}</p>
      <Dice dice={line.dice} />
      <div class="tags">
        {line.only && <Badge tone="bad">Secret</Badge>}
        <Provenance {...line} rulings={cite ? line.rulings : []} />
        {reopen && line.verdict && (
          <Button icon="flag" onClick={() => reopen(line.verdict!)}>
            Reopen
          </Button>
        )}
        {cite && line.rule && <small class="rule">{line.rule}</small>}
      </div>
    </li>
  );
}

export function Story({ lines }: { lines: Told[] }) {
  if (!lines.length) return <Empty icon="book" title="Nothing has happened yet" />;
  return (
    <ol class="story">
      {lines.map((line) => (
        <Sentence key={`${line.time} ${line.text}`} line={line} />
      ))}
    </ol>
  );
}
