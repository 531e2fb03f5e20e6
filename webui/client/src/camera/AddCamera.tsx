import { useState } from "preact/hooks";
import { api } from "../api";
import { usePoll } from "../prepare/draft";
import { Button, TextField, useBusy } from "../ui";

interface Props {
  /** The names of the cameras in use. */
  chosen: readonly string[];
  /** Resolves to nothing if it was refused. */
  add: (source: string) => Promise<unknown>;
  onPhone: () => void;
}

/** The choice of a camera, in set-up and in play. */
export function AddCamera({ chosen, add, onPhone }: Props) {
  const plugged = usePoll(() => api.GET("/api/cameras"), 4000, []).data;
  const [address, setAddress] = useState("");
  const [addTyped] = useBusy(async () => (await add(address)) && setAddress(""));
  const submit = (event: Event) => {
    event.preventDefault();
    void addTyped();
  };
  return (
    <>
      <Button kind={chosen.length ? "plain" : "primary"} icon="phone" onClick={onPhone}>
        A phone
      </Button>
      {plugged
        ?.filter(({ name }) => !chosen.includes(name))
        .map(({ name, source }) => (
          <Button icon="camera" onClick={() => add(source)}>
            Use {name}
          </Button>
        ))}
      {plugged?.length === 0 && chosen.length === 0 && <p class="muted">No webcam is plugged in.</p>}
      <form class="with-button" onSubmit={submit}>
        <TextField
          label={chosen.length ? "Another camera's address" : "Camera's address"}
          placeholder="http://192.168.1.20:8080/video"
          maxLength={2000}
          value={address}
          onChange={setAddress}
        />
        <Button submit disabled={!address.trim()}>
          Add
        </Button>
      </form>
    </>
  );
}
