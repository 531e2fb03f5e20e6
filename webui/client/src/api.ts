import createClient, { createQuerySerializer } from "openapi-fetch";
import { useCallback, useEffect, useState } from "preact/hooks";
import { toast } from "./ui/Toasts";
import type { components, paths } from "./wire";

/** The server's models by name, as in `Wire["GameCard"]`. */
export type Wire = components["schemas"];

/** Added to the query of every request. */
export const alsoAsked: Record<string, string | undefined> = {};

const queryText = createQuerySerializer();
export const api = createClient<paths>({ querySerializer: (query) => queryText({ ...alsoAsked, ...query }) });

type Reply<T> = Promise<{ data?: T; error?: unknown; response: Response }>;

/** A request that the server turned down, or that never reached it (status 0). */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly faults: string[] = [],
    private readonly metric = "",
  ) {
    super(message);
  }

  worded(centimetres: boolean): string {
    return (centimetres && this.metric) || this.message;
  }
}

/** The data of a reply. Throws a `Refusal`. */
export async function unwrap<T>(reply: Reply<T>): Promise<T> {
  const { data, error, response } = await reply.catch(() => {
    throw new Refusal("Vedette is not answering. Check that it is still running on the laptop.", 0);
  });
  if (response.ok) return data as T;
  const problem = (typeof error === "object" && error ? error : {}) as Partial<Wire["Problem"]>;
  throw new Refusal(
    problem.detail ?? `That failed (${response.status}).`,
    response.status,
    problem.faults,
    problem.detail_cm,
  );
}

/** The data of a reply (null if it has none), or undefined once its refusal has been shown in a toast. */
export async function attempt<T>(
  reply: Reply<T>,
  centimetres = false,
): Promise<NonNullable<T> | null | undefined> {
  try {
    return (await unwrap(reply)) ?? null;
  } catch (refusal) {
    toast((refusal as Refusal).worded(centimetres), "bad");
    return undefined;
  }
}

export const rest = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Gives a request up after so long. Wi-Fi that has gone leaves one hanging, and Safari 15 has no `timeout`. */
export function within(milliseconds: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

/** Request options that send a file as the whole body. */
export function upload(file: Blob) {
  return {
    body: "",
    bodySerializer: () => file,
    headers: { "Content-Type": "application/octet-stream" },
  };
}

export interface Loaded<T> {
  data?: T;
  refusal?: Refusal;
  reload: () => void;
}

/** Loads when `keys` change. The old data stays until the new has come, and late replies are dropped. */
export function useLoad<T>(load: () => Reply<T>, keys: unknown[] = []): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, "reload">>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    unwrap(load()).then(
      (data) => wanted && setState({ data }),
      (refusal: Refusal) => wanted && setState({ refusal }),
    );
    return () => {
      wanted = false;
    };
  }, [...keys, round]);
  return { ...state, reload: useCallback(() => setRound((last) => last + 1), []) };
}
