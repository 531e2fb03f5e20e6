const SIDES = { width: { ideal: 4096 }, height: { ideal: 3072 } }; // a whole 12-megapixel sensor
const WANTED = { ...SIDES, frameRate: { ideal: 15 }, resizeMode: "none" };
const STALL = 3000; // milliseconds

const CURES: Record<string, string> = {
  NotAllowedError:
    "The browser may not use the camera. Allow it in this site's settings, beside the address, and try again.",
  NotFoundError: "This device has no camera that the browser can use.",
};
const BUSY = "The camera is not answering. Close any other app that uses it, or choose another lens.";

/** Why the camera can't be had. A `lasting` one needs somebody to act, so it is not tried again. */
export class NoCamera extends Error {
  readonly lasting: boolean;

  constructor(cause: Error) {
    super(CURES[cause.name] ?? BUSY);
    this.lasting = cause.name in CURES;
  }
}

/** One of the phone's lenses, playing in a video element at the largest size that it offers. */
export class Lens {
  private shown = { time: -1, at: 0 };

  private constructor(
    private track: MediaStreamTrack,
    private video: HTMLVideoElement,
  ) {}

  /** An iPhone may wake on another lens unless it is asked for the same one by its id. */
  static async open(video: HTMLVideoElement, id: string): Promise<Lens> {
    const ask = (which: MediaTrackConstraints) =>
      navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
    const any = () => ask({ facingMode: { ideal: "environment" } });
    const same = () =>
      ask({ deviceId: { exact: id } }).catch((fault: Error) => {
        if (!["OverconstrainedError", "NotFoundError"].includes(fault.name)) throw fault;
        return any(); // a browser may give its lenses new ids on another day
      });
    const stream = await (id ? same() : any()).catch((fault: Error) => {
      throw new NoCamera(fault);
    });
    video.srcObject = stream;
    return new Lens(stream.getVideoTracks()[0]!, video);
  }

  get id() {
    return this.track.getSettings().deviceId ?? "";
  }

  /**
   * A sleeping camera leaves its last picture in the video, and sending that would tell the umpire that nothing
   * has moved. So only a `fresh` picture is sent, and a `dead` lens is opened again.
   */
  look(): "fresh" | "waiting" | "dead" {
    const { track, video } = this;
    if (track.readyState === "ended") return "dead";
    this.shown.at ||= Date.now();
    if (video.paused) video.play().catch(() => undefined);
    if (!track.muted && !video.paused && video.videoWidth && video.currentTime !== this.shown.time) {
      this.shown = { time: video.currentTime, at: Date.now() };
      return "fresh";
    }
    return Date.now() - this.shown.at > STALL ? "dead" : "waiting";
  }

  close() {
    this.track.stop();
  }
}

/** Each lens's id and name. A browser gives them only once the camera has been allowed. */
export async function listLenses(): Promise<[string, string][]> {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices
    .filter(({ kind }) => kind === "videoinput")
    .map(({ deviceId, label }, index) => [deviceId, label || `Lens ${index + 1}`]);
}
