import { useEffect, useRef, useState } from "preact/hooks";

/**
 * The newest picture that has fully arrived. One is fetched at a time, with a rest between, so that a
 * slow laptop shows fewer pictures instead of falling behind. A live address is fetched again and again.
 */
export function usePicture(address: string | null, rest: number, live = false): string | null {
  const [shown, setShown] = useState<string | null>(null);
  const wanted = useRef({ address, live });
  wanted.current = { address, live };
  useEffect(() => {
    if (!address) return setShown(null);
    const stop = new AbortController();
    let [fetched, timer] = ["", 0];
    const look = async () => {
      const { address, live } = wanted.current;
      const due = address && (live || address !== fetched) && !document.hidden;
      if (due) {
        try {
          const reply = await fetch(address, { signal: stop.signal });
          if (reply.ok) {
            setShown(URL.createObjectURL(await reply.blob()));
            fetched = address;
          }
        } catch {
          // The last picture stays, and the step's own requests report a server that is down.
        }
      }
      if (!stop.signal.aborted) timer = setTimeout(look, due ? rest : 150);
    };
    void look();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [!address]);
  useEffect(() => () => void (shown && URL.revokeObjectURL(shown)), [shown]);
  return shown;
}
