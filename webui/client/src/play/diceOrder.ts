/**
 * The dice of a roll in the order that they are entered, each as its place in the answer.
 * Where it doesn't matter which die hit, that is the order of the question: the lowest score needed first.
 */
export function entryOrder(roll: {
  count: number;
  needs?: number[] | null;
  count_is_enough: boolean;
}): number[] {
  const { count, needs, count_is_enough } = roll;
  const places = Array.from({ length: count }, (_, place) => place);
  return needs && count_is_enough ? places.sort((a, b) => needs[a]! - needs[b]!) : places;
}

/** Scores as they were entered, put in the order of the answer. */
export const inAnswerOrder = (entered: number[], order: number[]) =>
  order.map((_, place) => entered[order.indexOf(place)]!);
