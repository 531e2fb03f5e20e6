const [ACROSS, DOWN] = [160, 120]; // samples
const NOISE = 20; // grey levels by which a sample may flicker
const BEST = 0.8;
const WORST = 0.6;

/** Takes JPEGs from a video, and tells cheaply whether anything in it has moved. */
export class Frames {
  private whole = document.createElement("canvas");
  private small = Object.assign(document.createElement("canvas"), { width: ACROSS, height: DOWN });
  private last?: number[];
  private quality = BEST;

  constructor(private video: HTMLVideoElement) {}

  moved(): boolean {
    const context = this.small.getContext("2d")!;
    context.imageSmoothingQuality = "medium";
    context.drawImage(this.video, 0, 0, ACROSS, DOWN);
    const { data } = context.getImageData(0, 0, ACROSS, DOWN);
    const greens = Array.from({ length: ACROSS * DOWN }, (_, index) => data[4 * index + 1]!);
    const last = this.last ?? greens;
    this.last = greens;
    const changes = greens.map((green, index) => green - last[index]!);
    // Taking off the mean ignores flickering lamps.
    const mean = changes.reduce((sum, change) => sum + change) / changes.length;
    return changes.filter((change) => Math.abs(change - mean) > NOISE).length > 2;
  }

  /** At the video's size of the moment, which changes as the phone is turned. */
  jpeg(): Promise<Blob | null> {
    const { whole, video } = this;
    if (whole.width !== video.videoWidth || whole.height !== video.videoHeight) {
      [whole.width, whole.height] = [video.videoWidth, video.videoHeight];
    }
    whole.getContext("2d", { alpha: false })!.drawImage(video, 0, 0);
    return new Promise((resolve) => whole.toBlob(resolve, "image/jpeg", this.quality));
  }

  /** Slow Wi-Fi gets smaller files, never fewer pixels: another size would need another fit. */
  took(milliseconds: number) {
    const step = milliseconds > 1000 ? -0.1 : milliseconds < 400 ? 0.02 : 0;
    this.quality = Math.min(BEST, Math.max(WORST, this.quality + step));
  }
}
