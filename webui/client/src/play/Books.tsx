import type { Wire } from "../api";
import { Badge, Empty, Icon } from "../ui";
import type { ScreenState } from "./screenState";
import type { View } from "./session";

type Card = Wire["UnitCard"];

export function SideMark({ view, side }: { view: View; side: string }) {
  return (
    <span class="side-mark" style={{ background: view.sides[side]?.colour }} title={view.sides[side]?.name} />
  );
}

export function Pip({ figure }: { figure: Wire["Figure"] }) {
  const [look, sign] =
    figure.hits >= figure.lives ? ["dead", "✕"] : figure.hits ? ["hurt", figure.hits] : ["", ""];
  const said = `${figure.label}: ${look === "dead" ? "dead" : figure.hits ? `${figure.hits} of ${figure.lives} hits` : "unhurt"}`;
  return (
    <span class={`pip ${figure.kind} ${look}`} role="img" title={said} aria-label={said}>
      {sign}
    </span>
  );
}

/** A unit's men in their order along it, stand by stand, with any horses below. */
export function Figures({ card }: { card: Card }) {
  const stands = [...new Set(card.figures.map((figure) => figure.stand))];
  const rank = (stand: (typeof stands)[number], kind: string) =>
    card.figures
      .filter((figure) => figure.stand === stand && figure.kind === kind)
      .map((figure) => <Pip figure={figure} />);
  return stands.length ? (
    <div class="figures">
      {stands.map((stand) => (
        <div>
          <div>{rank(stand, "man")}</div>
          <div>{rank(stand, "horse")}</div>
        </div>
      ))}
    </div>
  ) : null;
}

export function Counters({ card }: { card: Card }) {
  return (
    <div class="tags">
      {card.badges.map((badge) => (
        <Badge tone="warn">{badge}</Badge>
      ))}
      {card.counters
        .filter((counter) => counter.shown)
        .map(({ label, value, words }) => (
          <span class="counter">
            {label} <b>{words[value] ?? value}</b>
          </span>
        ))}
    </div>
  );
}

export function Standing({ standing }: { standing: Wire["Standing"][] }) {
  return (
    <dl class="standing">
      {standing.map(({ label, value, met }) => (
        <div class={met ? "good" : met === false ? "bad" : "plain"}>
          <dt>{label}</dt>
          <dd>
            {value} {met !== null && <Icon name={met ? "check" : "close"} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Forces({ ui }: { ui: ScreenState }) {
  const { view } = ui.session;
  const { units, standing } = view.summary;
  if (!units.length) return <Empty icon="flag" title="This table has no units" />;
  return (
    <>
      {standing.length > 0 && <Standing standing={standing} />}
      {[...new Set(units.map((card) => card.side))].map((side) => (
        <section class="list">
          <h2>
            <SideMark view={view} side={side} /> {view.sides[side]?.name ?? side}
          </h2>
          {units
            .filter((card) => card.side === side)
            .sort((a, b) => Number(a.lost) - Number(b.lost))
            .map((card) => (
              <button class={card.lost ? "item lost" : "item"} onClick={() => ui.select(card.id)}>
                <span class="row">
                  <b class="grow">{card.name}</b>
                  {card.ready ? (
                    <Badge tone="good">To act</Badge>
                  ) : (
                    <small>{card.lost ? "Off the table" : card.acted ? "Has acted" : card.type}</small>
                  )}
                </span>
                {!card.lost && <Figures card={card} />}
                {!card.lost && <Counters card={card} />}
              </button>
            ))}
        </section>
      ))}
    </>
  );
}
