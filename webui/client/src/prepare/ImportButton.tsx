import { useState } from "preact/hooks";
import { api, type Refusal, upload } from "../api";
import { FileButton, Notice } from "../ui";
import { send } from "./draft";

interface ImportProps {
  path: "/api/draft/set-up.toml" | "/api/draft/house-rules.toml";
  onDone?: () => void;
  children: string;
}

/** A file's faults stay on the page, since there may be many to mend. */
export function ImportButton({ path, onDone, children }: ImportProps) {
  const [refusal, setRefusal] = useState<Refusal>();
  const load = async (file: File) => {
    const sent = { ...upload(file), params: { query: { name: file.name } } };
    setRefusal(undefined);
    if (await send(() => api.PUT(path, sent), setRefusal)) onDone?.();
  };
  return (
    <>
      <FileButton icon="upload" accept=".toml,.txt" onFile={load}>
        {children}
      </FileButton>
      {refusal && (
        <div class="whole-row" role="alert">
          <Notice tone="bad">
            <p class="lines">{refusal.message}</p>
          </Notice>
        </div>
      )}
    </>
  );
}
