import { signal } from "@preact/signals";
import { api, Refusal, rest, unwrap, upload, type Wire, within } from "../api";
import { listen } from "../sound/microphone";
import { Frames } from "./frames";
import { Lens, listLenses, NoCamera } from "./lens";

// Milliseconds.
const MOVING = 125; // between pictures
const STILL = 375;
const SETTLING = 1500; // for which the faster pace lasts, so that a stand is soon seen to be at rest
const RETRY = 1000;
const PATIENCE = 8000; // for one request
const AIM_SOONEST = 1000;
const AIM_LATEST = 10_000;

const UNREACHED =
  "The laptop can't be reached. Trying again. Check that Vedette is running and this phone is on its Wi-Fi.";

const recall = (key: string) => localStorage.getItem(`vedette.camera.${key}`) ?? "";
const remember = (key: string, value: string) => localStorage.setItem(`vedette.camera.${key}`, value);

/** Sends the phone's pictures one at a time, and mends whatever stops them for as long as it is running. */
export class Sender {
  readonly running = signal(false);
  readonly name = signal("Camera");
  readonly sending = signal<{ size: [number, number]; rate: number } | null>(null);
  readonly trouble = signal("");
  /** The laptop answers, but has no table with this phone. */
  readonly unused = signal(false);
  readonly aim = signal<Wire["PhoneAim"] | null>(null);
  readonly lenses = signal<[string, string][]>([]);
  readonly lensId = signal(recall("lens"));
  readonly awake = signal(true);
  /** It gives the film another view, and measures nothing. */
  readonly secondAngle = signal(recall("second-angle") === "true");
  readonly listening = signal(false);
  /** Judging the aim costs the laptop much, so it is asked for only while somebody can see the answer. */
  aiming = true;

  private device = recall("device") || crypto.randomUUID();
  private source = recall("source");
  private frames: Frames;
  private lens?: Lens;
  private wakeLock?: WakeLockSentinel;
  private loops: Promise<unknown> = Promise.resolve();
  private sent: number[] = [];
  private movedAt = 0;
  private stopListening?: () => void;

  constructor(private video: HTMLVideoElement) {
    this.frames = new Frames(video);
    remember("device", this.device);
  }

  async start() {
    await this.loops;
    this.trouble.value = "";
    void this.stayAwake(); // Safari grants it only in answer to a tap
    try {
      // The camera comes first, so that a phone that refuses it takes no place at the table.
      await this.openLens();
      await this.join();
    } catch (fault) {
      this.stop();
      return this.explain(fault);
    }
    this.running.value = true;
    document.addEventListener("visibilitychange", this.stayAwake);
    document.addEventListener("click", this.stayAwake);
    this.loops = Promise.all([this.keepSending(), this.keepAiming()]);
  }

  stop() {
    this.running.value = false;
    document.removeEventListener("visibilitychange", this.stayAwake);
    document.removeEventListener("click", this.stayAwake);
    void this.wakeLock?.release();
    this.setListening(false);
    this.closeLens();
  }

  chooseLens(id: string) {
    this.lensId.value = id;
    this.closeLens();
  }

  setSecondAngle(on: boolean) {
    remember("second-angle", String((this.secondAngle.value = on)));
  }

  private setListening(on: boolean) {
    if (on === this.listening.value) return;
    this.listening.value = on;
    this.stopListening?.();
    this.stopListening = on
      ? listen((query, samples) => {
          const params = { query, header: { "camera-source": this.source, "camera-device": this.device } };
          return api.POST("/api/camera/sound", { ...upload(samples), params, signal: within(PATIENCE) });
        })
      : undefined;
  }

  async join() {
    const body = { token: location.hash.slice(1), device: this.device, source: this.source };
    const place = await unwrap(api.POST("/api/camera/join", { body, signal: within(3 * PATIENCE) }));
    remember("source", (this.source = place.source));
    this.name.value = place.name;
  }

  /** A wake lock is lost whenever the page is hidden. */
  private stayAwake = async () => {
    if (document.hidden || this.wakeLock?.released === false) return;
    this.wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    this.awake.value = !!this.wakeLock;
  };

  private async openLens() {
    const wanted = this.lensId.value;
    this.lens = await Lens.open(this.video, wanted);
    if (wanted !== this.lensId.value) return this.closeLens(); // another was chosen meanwhile
    remember("lens", (this.lensId.value = this.lens.id));
    this.lenses.value = await listLenses();
    this.movedAt = Date.now();
  }

  private closeLens() {
    this.lens?.close();
    this.lens = undefined;
    this.aim.value = this.sending.value = null;
  }

  private async keepSending() {
    while (this.running.value) {
      const began = Date.now();
      try {
        if (!document.hidden) await this.step();
      } catch (fault) {
        if (fault instanceof NoCamera && fault.lasting) this.stop();
        this.explain(fault);
        await rest(RETRY);
      }
      await rest(Math.max(10, began + MOVING - Date.now()));
    }
    this.closeLens();
  }

  private async step() {
    const lens = this.lens;
    const state = lens?.look();
    if (!lens || state === "dead") {
      this.closeLens();
      return this.openLens();
    }
    if (state === "waiting") return;
    const now = Date.now();
    if (this.frames.moved()) this.movedAt = now;
    if (now - this.movedAt < SETTLING || now - (this.sent[this.sent.length - 1] ?? 0) >= STILL) {
      await this.send(lens.id, now);
    }
  }

  private async send(lens: string, now: number) {
    const size: [number, number] = [this.video.videoWidth, this.video.videoHeight];
    const jpeg = await this.frames.jpeg();
    if (!jpeg) return;
    const header = {
      "camera-source": this.source,
      "camera-device": this.device,
      "camera-lens": lens,
      "camera-age": Math.min(60, Math.max(0, Date.now() - now) / 1000),
      "camera-second-angle": this.secondAngle.value,
    };
    const options = { ...upload(jpeg), params: { header }, signal: within(PATIENCE) };
    const began = Date.now();
    try {
      const reply = api.POST("/api/camera/frame", options);
      await unwrap(reply);
      this.setListening(this.running.value && (await reply).response.headers.has("camera-microphone"));
    } catch (refusal) {
      // Another phone took this one's place while it slept, so it asks for one of its own.
      if ((refusal as Refusal).status === 409) return this.join();
      throw refusal;
    } finally {
      this.frames.took(Date.now() - began);
    }
    this.sent = [...this.sent.slice(-7), now];
    const rate = (1000 * (this.sent.length - 1)) / Math.max(1, now - this.sent[0]!);
    this.sending.value = { size, rate };
    [this.trouble.value, this.unused.value] = ["", false];
  }

  private async keepAiming() {
    let judgedAt = 0;
    while (this.running.value) {
      const began = Date.now();
      const changed = !this.aim.value || this.movedAt + SETTLING > judgedAt || began - judgedAt > AIM_LATEST;
      if (this.aiming && !this.secondAngle.value && !document.hidden && this.sending.value && changed) {
        const options = {
          params: { header: { "camera-source": this.source } },
          signal: within(3 * PATIENCE),
        };
        // Any trouble with the line shows in sending.
        const aim = await unwrap(api.GET("/api/camera/aim", options)).catch(() => null);
        if (aim && this.sending.value) [this.aim.value, judgedAt] = [aim, began];
      }
      await rest(AIM_SOONEST);
    }
  }

  private explain(fault: unknown) {
    const status = fault instanceof Refusal ? fault.status : undefined;
    this.trouble.value = status === 0 ? UNREACHED : (fault as Error).message;
    this.unused.value = status === 401;
    this.aim.value = this.sending.value = null;
    this.sent = [];
    if (status === 401) this.setListening(false);
  }
}
