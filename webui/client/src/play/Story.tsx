import type { Wire } from "../api";
import { Badge, Empty } from "../ui";
import { Dice } from "./Dice";

type Told = Wire["Told"];

/** Says that one of our rulings, or a value that the rulebook does not print, decided something. */
export function Provenance({ rulings = [], house: unprinted, club }: { rulings?: number[]; house: string[]; club: string[] }) {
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
      {club.length > 0 && <Badge title="Your club wrote or changed these numbers.">Club's own: {club.join(", ")}</Badge>}
    </>
  );
}

function Sentence({ line }: { line: Told }) {
  return (
    <li class={`told ${line.topic}`}>
      <p>{line.text}</p>
      <Dice dice={line.dice} />
      <div class="tags">
        {line.only && <Badge tone="bad">Secret</Badge>}
        <Provenance {...line} />
        {line.rule && <small class="rule">{line.rule}</small>}
      </div>
    </li>
  );
}

export function Story({ lines }: { lines: Told[] }) {
  if (!lines.length) return <Empty icon="book" title="Nothing has happened yet" />;
  return (
    <ol class="story">
      {lines.map((line) => (
        <Sentence line={line} />
      ))}
    </ol>
  );
}
