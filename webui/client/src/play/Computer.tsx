import { api } from "../api";
import { PLAYERS, withPlayer } from "../temperaments";
import { Button, SelectField, Switch } from "../ui";
import { PUBLIC, type Session, type View } from "./session";

/** Whether the panel is the computer's, with nothing for a person to do. */
export const computerIsPlaying = (view: View) => view.computer?.state === "playing";

/** The one side's seat that is left to people, if the computer has all the others. */
export function soloSeat({ seats, settings }: View) {
  const people = seats.filter(({ key }) => !settings.computer[key]);
  return people.length === 1 && seats.length > 1 ? people[0]!.key : undefined;
}

export function ComputerPanel({ session }: { session: Session }) {
  const { view, venue } = session;
  if (!view.computer || (view.computer.state === "hands" && view.waiting)) return null;
  const { seat, state } = view.computer;
  const goOn = () =>
    session.change(
      api.POST("/api/games/{game}/computer/go-on", {
        params: session.params,
        body: { revision: view.revision },
      }),
    );
  const text = {
    playing: "The computer is playing.",
    hands: "The computer goes on once the stands are on their outlines.",
    paused: "The computer is waiting, since a step was taken back.",
    stuck: "The computer could not take this step. The umpire can take it instead.",
  }[state];
  return (
    <section class="prompt stack" aria-label="Computer">
      <h3 class="caption">{venue.names[seat]}</h3>
      <p class="question">{text}</p>
      {(state === "paused" || state === "stuck") && view.seat !== PUBLIC && (
        <Button kind="primary" icon="play" onClick={goOn}>
          {state === "paused" ? "Let it go on" : "Try again"}
        </Button>
      )}
    </section>
  );
}

interface SeatsProps {
  seats: View["seats"];
  settings: View["settings"];
  change: (changes: Partial<View["settings"]>) => void;
}

/** Hands seats to the computer, and back. */
export function ComputerSeats({ seats, settings, change }: SeatsProps) {
  return (
    <>
      <h3 class="caption">Who plays</h3>
      <div class="grid">
        {seats.map(({ key, name }) => (
          <SelectField
            label={`Player of ${name}`}
            value={settings.computer[key] ?? ""}
            options={PLAYERS}
            onChange={(player) => change({ computer: withPlayer(settings.computer, key, player) })}
          />
        ))}
      </div>
      {Object.keys(settings.computer).length > 0 && (
        <Switch
          label="The computer waits for each step to be read"
          value={settings.computer_waits}
          onChange={(computer_waits) => change({ computer_waits })}
        />
      )}
    </>
  );
}
