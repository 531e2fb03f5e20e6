import "@fontsource-variable/inter/wght.css";
import "./ui/tokens.css";
import "./ui/ui.css";
import { render } from "preact";
import { LocationProvider, Route, Router } from "preact-iso/router";
import { CameraPage } from "./camera/CameraPage";
import { playRoutes } from "./play/routes";
import { prepareRoutes } from "./prepare/routes";
import { Button, Empty, Page } from "./ui";
import { ignoreDoubleTaps } from "./ui/doubleTaps";
import { dismissToastsOnTap, Toasts } from "./ui/Toasts";

function NotFound() {
  return (
    <Page title="No such page">
      <Empty icon="map" title="There is nothing at this address">
        <Button href="/">Go to the home page</Button>
      </Empty>
    </Page>
  );
}

ignoreDoubleTaps();
dismissToastsOnTap();
render(
  // Links into the API and static files are downloads, so the router leaves them to the browser.
  <LocationProvider scope={/^\/(?!api\/|static\/)/}>
    <Router>
      {[
        ...prepareRoutes,
        ...playRoutes,
        <Route path="/camera" component={CameraPage} />,
        <Route default component={NotFound} />,
      ]}
    </Router>
    <Toasts />
  </LocationProvider>,
  document.getElementById("app")!,
);
