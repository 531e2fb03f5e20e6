/** Words that mean one arm, in a unit's name or a type's. The first to fit decides, as "Horse artillery" is guns. */
const ARMS = [
  /\b(guns?|artillery|batter(y|ies)|cannons?|howitzers?|\w*pounders?|pdr)\b/,
  /\b(general|marshal|commander|brigadier|colonel|officer|leader)\b/,
  /\b(horse(men)?|cavalry|hussars?|dragoons?|cuirassiers?|lancers?|uhlans?|cossacks?|knights?|cheval)\b/,
  /\b(skirmishers?|voltigeurs?|j(ä|a|ae)gers?|tirailleurs?|slingers?)\b/,
];

const armOf = (name: string) => ARMS.find((words) => words.test(name));

/** The key of the type that a listed unit's name suggests, or else of the first. */
export function likelyType(unit: string, types: [key: string, name: string][]): string {
  const name = unit.toLowerCase();
  const arm = armOf(name);
  const ofArm = types.filter(([, type]) => arm && armOf(type.toLowerCase()) === arm);
  const fitting = ofArm.length ? ofArm : types;
  return (fitting.find(([, type]) => name.includes(type.toLowerCase())) ?? fitting[0])?.[0] ?? "";
}
