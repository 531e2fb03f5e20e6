import { useRef, useState } from "preact/hooks";
import { api, type Wire } from "../../api";
import { Dialog, SelectField, Switch } from "../../ui";
import { ComputerSeats } from "../Computer";
import { type Session, UMPIRE } from "../session";

/** Changes are shown at once and sent in order, so that a quick second one does not undo the first. */
export function useSettings(session: Session) {
  const [wanted, setWanted] = useState<Wire["Settings"] | null>(null);
  const sending = useRef<Promise<unknown>>(Promise.resolve());
  const newest = useRef(wanted); // which takes in any that have yet to be sent
  const settings = wanted ?? session.view.settings;
  const change = async (changes: Partial<Wire["Settings"]>) => {
    const body = { ...settings, ...changes };
    setWanted((newest.current = body));
    await (sending.current = sending.current.then(
      () =>
        newest.current === body &&
        session.change(api.PUT("/api/games/{game}/settings", { params: session.umpireParams, body })),
    ));
    setWanted((last) => (last === body ? null : last));
  };
  return [settings, change] as const;
}

export function Settings({ session, onClose }: { session: Session; onClose: () => void }) {
  const { seats } = session.view;
  const [settings, change] = useSettings(session);
  const others = (seat: string) => settings.app_dice.filter((other) => other !== seat);
  return (
    <Dialog title="Settings" onClose={onClose}>
      <div class="grid">
        <SelectField
          label="Lengths"
          value={settings.units}
          options={[
            ["in", "Inches"],
            ["cm", "Centimetres"],
          ]}
          onChange={(units) => change({ units })}
        />
        <SelectField
          label="Close calls"
          value={settings.close_calls}
          options={[
            ["measured", "As measured, unless challenged"],
            ["umpire", "The umpire decides"],
            ["die", "A die decides"],
          ]}
          onChange={(close_calls) => change({ close_calls })}
        />
      </div>
      <Switch
        label="Follow moves on the table"
        hint="A legal move is booked when its stands come to rest, with no tap."
        value={settings.follow_moves}
        onChange={(follow_moves) => change({ follow_moves })}
      />
      <Switch
        label="Hide ranges until a shot is declared"
        hint="For clubs that ban measuring ahead."
        value={settings.hide_ranges}
        onChange={(hide_ranges) => change({ hide_ranges })}
      />
      <Switch
        label="Flag units that move out of turn"
        value={settings.flag_moves}
        onChange={(flag_moves) => change({ flag_moves })}
      />
      <Switch
        label="Roll secret dice by hand"
        hint="The pause can tell players that there is a secret."
        value={settings.real_secret_dice}
        onChange={(real_secret_dice) => change({ real_secret_dice })}
      />
      <Switch
        label="The app decides who is hit"
        hint="Turn it off to roll for casualties yourselves."
        value={settings.app_casualties}
        onChange={(app_casualties) => change({ app_casualties })}
      />
      <Switch
        label="Enter a side's melee dice together"
        hint="Where men fight one to one, as in the Retreat."
        value={settings.melee_at_once}
        onChange={(melee_at_once) => change({ melee_at_once })}
      />
      {!session.venue.measuring && <ComputerSeats seats={seats} settings={settings} change={change} />}
      <h3 class="caption">The app rolls and draws without asking for</h3>
      <div>
        {[...seats, { key: UMPIRE, name: "The umpire" }].map(({ key, name }) => (
          <Switch
            label={name}
            value={settings.app_dice.includes(key)}
            onChange={(on) =>
              change({
                app_dice: on ? [...others(key), key] : others(key),
                own_dice: settings.own_dice.filter((other) => other !== key),
              })
            }
          />
        ))}
      </div>
    </Dialog>
  );
}
