import "./sound.css";
import { Icon } from "../ui";

/** Over every screen, for as long as a microphone is on. */
export function SoundSign() {
  return (
    <p class="sound-sign" role="status">
      <Icon name="microphone" /> Sound is being recorded
    </p>
  );
}
