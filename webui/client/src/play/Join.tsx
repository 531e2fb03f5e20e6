import { useEffect } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { api, useLoad } from "../api";
import { Loading, Page, Spinner } from "../ui";
import { PUBLIC } from "./session";

/** Where a QR code leads. Its token is swapped for a cookie, and leaves the address bar. */
export function Join() {
  const { route } = useLocation();
  const joined = useLoad(() => api.POST("/api/join", { body: { token: location.hash.slice(1) } }));
  useEffect(() => {
    const onWall = joined.data?.seat === PUBLIC && innerWidth >= 900;
    if (joined.data) route(`/game/${joined.data.game}${onWall ? "/tv" : ""}`, true);
  }, [joined.data]);
  return (
    <Page title="Vedette">
      <Loading of={joined}>{() => <Spinner text="Taking your seat…" />}</Loading>
    </Page>
  );
}
