import { useState } from "preact/hooks";
import { Badge, Button } from "../ui";
import type { Session } from "./session";

/** A card dealt to this seat in secret stays at the top until it has been read. */
export function SecretCards({ session }: { session: Session }) {
  const { log, seat, result } = session.view;
  const key = `vedette.secrets-read.${session.game}.${seat}`;
  const [, setRead] = useState(0);
  const read = Number(localStorage.getItem(key));
  const cards = log.filter((line) => line.topic === "card" && line.only?.includes(seat) && line.time > read);
  if (!cards.length || result) return null;
  const putAway = () => {
    localStorage.setItem(key, String(cards.at(-1)!.time));
    setRead(cards.at(-1)!.time);
  };
  return (
    <section class="prompt yours stack" aria-label="Secret card">
      <div class="row">
        <h3 class="caption grow">A card for you</h3>
        <Badge tone="bad">Secret</Badge>
      </div>
      {cards.map((card) => (
        <p>{card.text}</p>
      ))}
      <Button onClick={putAway}>I have read it</Button>
    </section>
  );
}
