// Getting things out: the link, and the server's files.
pca.copy = async (address, place) => {
  const [link, status] = [$(`#${place}-link`), $(`#${place}-status`)];
  link.textContent = address;
  try {
    await navigator.clipboard.writeText(address);
    status.textContent = "Link copied.";
  } catch {
    // Browsers offer that clipboard only over HTTPS and on this computer.
    getSelection().selectAllChildren(link);
    status.textContent = document.execCommand("copy") ? "Link copied." : "Copy this link:";
  }
};
pca.whenOpened("share", async () => {
  $("#share-link").textContent = $("#share-status").textContent = "";
  if ((await pca.pageInForce()) && $("#share")?.open) pca.copy(pca.linkToShare(), "share");
});

pca.rememberDecimal = (mark) => {
  pca.storage.set("pca-decimal", mark);
  if (!pca.isBusy("page")) pca.keepPage();
};

pca.download = (blob, download) => {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};

// A download that has begun can only break off, without a reason. The dataset's page still tells if it is gone.
pca.whyExportBroke = async (datasetId) => {
  const reply = await fetch(`${pca.prefix}/d/${datasetId}`, { method: "HEAD" }).catch(() => null);
  if (reply?.status === 410) return "The export stopped, since its dataset was deleted or its link revoked.";
  return reply?.ok ? "The export broke off before its end. Try again; if it recurs, see the server's log." : pca.UNREACHABLE;
};

pca.export = async (_clicks, file, mark) => {
  if (!(await pca.pageInForce())) return;
  const decimal = mark || ((1.5).toLocaleString().includes(",") ? "," : ".");
  const datasetId = pca.datasetId();
  const url = `${pca.prefix}/api/datasets/${datasetId}/export/${JSON.parse(file)}?${pca.query()}&decimal=${decimal}`;
  const [stopper, headers] = [new AbortController(), { "X-Progress": pca.ticket() }];
  const timer = setInterval(async () => {
    const done = await pca.progressOf(headers["X-Progress"]);
    if (!stopper.signal.aborted) pca.progress(stopper, { doing: "Preparing the export", ...done, cancel: () => stopper.abort() });
  }, 400);
  try {
    const reply = await pca.retryWhileBusy(() => fetch(url, { headers, signal: stopper.signal }));
    if (!reply.ok) return pca.alert((await reply.json()).error);
    pca.download(await reply.blob(), decodeURIComponent(reply.headers.get("Content-Disposition").split("UTF-8''")[1]));
  } catch {
    if (!stopper.signal.aborted) pca.alert(await pca.whyExportBroke(datasetId));
  } finally {
    clearInterval(timer);
    stopper.abort();
    pca.progress(stopper, null);
  }
};
