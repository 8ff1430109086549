// Downloads the files of the Export menu from the server.
{
  const PROGRESS_EVERY_MS = 400;

  // Remember the choice of decimal mark for CSV files.
  pca.rememberDecimal = (mark) => {
    pca.storage.set("pca-decimal", mark);
    if (!pca.isBusy("page")) pca.keepPage();
  };

  // Have the browser save a file under this name.
  pca.download = (blob, name) => {
    const href = URL.createObjectURL(blob);
    pca.element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };

  const localDecimalMark = () => ((1.5).toLocaleString().includes(",") ? "," : ".");

  function fileNameOf(reply) {
    return decodeURIComponent(reply.headers.get("Content-Disposition").split("UTF-8''")[1]);
  }

  // Resolve to the message for an export that broke off. A download that has begun cannot give a reason,
  // but the dataset's page still tells whether the dataset is gone.
  async function whyExportBroke(datasetId) {
    const reply = await fetch(`${pca.prefix}/d/${datasetId}`, { method: "HEAD" }).catch(() => null);
    if (reply?.status === 410) return "The export stopped, since its dataset was deleted or its link revoked.";
    if (reply?.ok) return "The export broke off before its end. Try again; if it recurs, see the server's log.";
    return pca.UNREACHABLE;
  }

  // Download an export of the current view. `file` is its name in JSON, and an empty `mark` stands for the
  // decimal mark of the browser's language.
  pca.export = async (_clicks, file, mark) => {
    if (!(await pca.pageInForce())) return;
    const datasetId = pca.datasetId();
    const query = `${pca.query()}&decimal=${mark || localDecimalMark()}`;
    const url = `${pca.prefix}/api/datasets/${datasetId}/export/${JSON.parse(file)}?${query}`;
    const ticket = pca.ticket();
    const stopper = new AbortController();
    const options = { headers: { "X-Progress": ticket }, signal: stopper.signal };
    const timer = setInterval(async () => {
      const done = await pca.progressOf(ticket);
      if (stopper.signal.aborted) return;
      pca.progress(stopper, { doing: "Preparing the export", ...done, cancel: () => stopper.abort() });
    }, PROGRESS_EVERY_MS);
    try {
      const reply = await pca.retryWhileBusy(() => fetch(url, options));
      if (reply.ok) pca.download(await reply.blob(), fileNameOf(reply));
      else pca.alert((await reply.json()).error);
    } catch {
      if (!stopper.signal.aborted) pca.alert(await whyExportBroke(datasetId));
    } finally {
      clearInterval(timer);
      // This keeps a report of progress that is still on its way from showing the bar again.
      stopper.abort();
      pca.progress(stopper, null);
    }
  };
}
