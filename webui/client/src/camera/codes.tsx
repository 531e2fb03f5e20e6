import { useEffect, useRef, useState } from "preact/hooks";
import { type unwrap, useLoad, type Wire } from "../api";
import { Dialog, Loading, SelectField, toast } from "../ui";

type Links = Wire["Link"][];

/** The QR code for the likeliest of the laptop's networks, with a choice of the others. */
export function QrCode({ links, of }: { links: Links; of: string }) {
  const [host, setHost] = useState("");
  const hostOf = ({ url }: Links[number]) => new URL(url).hostname;
  const link = links.find((each) => hostOf(each) === host) ?? links[0]!;
  return (
    <div class="stack">
      <a class="qr-code" href={link.url} target="_blank">
        <img src={link.qr} alt={`QR code for ${of}`} />
      </a>
      <code>{link.url}</code>
      {links.length > 1 && (
        <SelectField
          label="If it won't open, try another of this laptop's networks"
          options={links.map((each) => [hostOf(each), hostOf(each)])}
          value={hostOf(link)}
          onChange={setHost}
        />
      )}
      <details>
        <summary>It doesn't open</summary>
        <p class="muted">
          Turn off the phone's mobile data and any VPN. Let Python through the laptop's firewall. A hall's
          guest Wi-Fi may keep devices apart: then put the laptop and the phones on one phone's hotspot.
        </p>
      </details>
    </div>
  );
}

export function CameraSteps() {
  return (
    <ol class="camera-steps">
      <li>
        Put the phone on the same Wi-Fi as this laptop, and scan the code. It needs no app and no internet.
      </li>
      <li>
        The phone warns that the connection is not private, because this laptop made its own certificate. Go
        on:
        <dl>
          <dt>iPhone</dt>
          <dd>
            <kbd>Show Details</kbd> › <kbd>visit this website</kbd> › <kbd>Visit Website</kbd>
          </dd>
          <dt>Android</dt>
          <dd>
            <kbd>Advanced</kbd> › <kbd>Proceed to … (unsafe)</kbd>
          </dd>
        </dl>
      </li>
      <li>
        Tap <kbd>Start camera</kbd>, and allow the camera.
      </li>
    </ol>
  );
}

interface DialogProps {
  invite: () => Parameters<typeof unwrap<Links>>[0];
  cameras: readonly { name: string; state: string }[];
  onClose: () => void;
}

/** Closes by itself when another camera's pictures begin to come. */
export function PhoneCameraDialog({ invite, cameras, onClose }: DialogProps) {
  const links = useLoad(invite);
  const live = cameras.filter(({ state }) => state === "live").map(({ name }) => name);
  const before = useRef(live);
  const newcomer = live.find((name) => !before.current.includes(name));
  useEffect(() => {
    if (!newcomer) return;
    onClose();
    toast(`${newcomer} is watching the table.`);
  }, [newcomer]);
  return (
    <Dialog title="A phone as the camera" wide onClose={onClose}>
      <Loading of={links}>
        {(list) => (
          <div class="invitation">
            <QrCode links={list} of="a camera" />
            <CameraSteps />
          </div>
        )}
      </Loading>
    </Dialog>
  );
}
