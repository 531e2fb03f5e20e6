// Writes the wire types for the OpenAPI document on standard input, then the bundle into the folder named.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { build } from "esbuild";
import openapiTS, { astToString } from "openapi-typescript";

const folder = process.argv[2];
writeFileSync("src/wire.d.ts", astToString(await openapiTS(await json(process.stdin))));

const banner = "/* @generated from webui/client by `python -m webui.client.build`. Licences: licences.txt */";
const { metafile } = await build({
  entryPoints: { app: "src/main.tsx", worklet: "src/sound/worklet.ts" },
  outdir: folder,
  bundle: true,
  minify: true,
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  metafile: true,
  target: ["es2020", "safari15"],
  legalComments: "none",
  banner: { js: banner, css: banner },
  logLevel: "warning",
});

const bundled = Object.keys(metafile.inputs).map(
  (path) => /node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0],
);
const notices = [...new Set(bundled.filter(Boolean))].sort().map((home) => {
  const { name, version } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  const licence = readdirSync(home).find((file) => /^licen[sc]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(join(home, licence), "utf8").trim()}\n`;
});
writeFileSync(
  join(folder, "licences.txt"),
  ["The files here include these packages.\n", ...notices].join("\n\n"),
);
