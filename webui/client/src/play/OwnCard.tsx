import { useState } from "preact/hooks";
import type { Wire } from "../api";
import { Button } from "../ui";

const SUITS = { clubs: "♣", diamonds: "♦", hearts: "♥", spades: "♠" };
const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"];

/** Entry of a real card: its suit and then its rank. Any that is not a playing card has a button of its own. */
export function OwnCard({ cards, send }: { cards: Wire["Option"][]; send: (key: string) => unknown }) {
  const [suit, setSuit] = useState("");
  const find = (rank: string, of: string) => cards.find(({ label }) => label === `${rank} of ${of}`);
  const suited = Object.keys(SUITS).flatMap((of) => RANKS.flatMap((rank) => find(rank, of) ?? []));
  return (
    <div class="stack own-dice">
      <small>Drawing from your own deck? Tap {suited.length ? "the suit, then the card" : "the card"}.</small>
      {suited.length > 0 && (
        <div class="keypad suits">
          {Object.entries(SUITS).map(([name, sign]) => (
            <Button label={name} pressed={suit === name} onClick={() => setSuit(name)}>
              {/* The selector keeps phones from drawing the sign as an emoji. */}
              <span class={name}>{`${sign}\ufe0e`}</span>
            </Button>
          ))}
        </div>
      )}
      {suit && (
        <div class="keypad">
          {RANKS.map((rank) => {
            const card = find(rank, suit);
            return (
              <Button label={`${rank} of ${suit}`} disabled={!card} onClick={() => send(card!.key)}>
                {Number(rank) ? rank : rank[0]}
              </Button>
            );
          })}
        </div>
      )}
      {cards
        .filter((card) => !suited.includes(card))
        .map(({ key, label }) => (
          <Button onClick={() => send(key)}>{label}</Button>
        ))}
    </div>
  );
}
