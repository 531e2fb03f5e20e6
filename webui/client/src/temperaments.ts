import type { Wire } from "./api";

export type Temperament = Wire["Settings"]["computer"][string];
export type Players = Record<string, Temperament>;

/** Who can play a seat. */
export const PLAYERS: [Temperament | "", string][] = [
  ["", "A person"],
  ["cautious", "The computer: cautious"],
  ["steady", "The computer: steady"],
  ["rash", "The computer: rash"],
];

export function withPlayer(players: Players, seat: string, player: Temperament | ""): Players {
  const { [seat]: _, ...others } = players;
  return player ? { ...others, [seat]: player } : others;
}

const KEPT = "vedette-computer";

/** The sides of a set-up that were given to the computer. */
export function computerSides(draft?: string): Players {
  const kept = JSON.parse(localStorage.getItem(KEPT) ?? "null");
  return kept && kept.draft === draft ? kept.sides : {};
}

export const keepComputerSides = (draft: string, sides: Players) =>
  localStorage.setItem(KEPT, JSON.stringify({ draft, sides }));
