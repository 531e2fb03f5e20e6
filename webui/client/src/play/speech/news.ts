import type { Wire } from "../../api";

export type Announcement = Wire["Announcement"];

/** Picks out the announcements that this screen has not made yet. */
export class News {
  private keys = new Set<string>();

  /** Whatever was told up to `since` is history, and is never read out. */
  constructor(private since: number) {}

  from(announcements: Announcement[]): Announcement[] {
    const fresh = announcements.filter(({ key, time }) => (time ? time > this.since : !this.keys.has(key)));
    this.since = Math.max(this.since, ...fresh.map(({ time }) => time ?? 0));
    this.keys = new Set(announcements.map(({ key }) => key));
    return fresh;
  }
}
