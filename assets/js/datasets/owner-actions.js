// What only a dataset's owner may do. callbacks/data_tab.py calls these functions.
{
  // Call the API on a dataset with its owner's token. Resolves to the reply, or to null once a failure has
  // been shown. A reply with both an error and an id is a draft: a reading that is stored to be corrected.
  async function asOwner(id, method, route, body) {
    const reply = await pca.api(method, `/datasets/${id}${route}`, pca.tokenOf(id), body);
    if (!reply.error || reply.id) return reply;
    pca.failed(reply.error);
    return null;
  }

  // Have the server make a new reading of the current file, and go there with the view carried over.
  async function readAgain(method, route, body) {
    const id = pca.datasetId();
    const isDraft = !$("#export"); // A draft has nothing to export.
    const mayMendRepeat = isDraft || route === "sample-sheet";
    let query = pca.query();
    let reply = await asOwner(id, method, `/${route}?${query}`, body);
    if (!reply) return;
    pca.rememberReading(id, reply.id);
    pca.noteReading(id, { correction: reply.id });
    // The view may have changed meanwhile, as by the click on a tab that ended the typing.
    while (reply && pca.datasetId() === id && pca.query() !== query) {
      query = pca.query();
      reply = await asOwner(id, "POST", `/readings/${reply.id}?${query}`);
    }
    if (!reply || pca.datasetId() !== id) return;
    const rowsBefore = pca.view().get("rows");
    const rowsAfter = new URL(reply.url).searchParams.get("rows");
    if (rowsAfter && rowsAfter !== rowsBefore) pca.rememberReading(rowsBefore, rowsAfter);
    pca.draftFindingFor(reply.id);
    await pca.go(pca.pageOf(reply));
    if (reply.lost.length) pca.alert(reply.lost.join(" "));
    else if (mayMendRepeat && !reply.error) pca.offerRepeat(reply.id);
  }

  let queue = Promise.resolve();
  let queued = 0; // the number of readings that have not ended

  pca.isRereading = () => queued > 0;

  // Queue a new reading. They run one at a time, so that each builds on the reading that the last one made.
  pca.readAgain = (method, route, body) => {
    const work = Symbol();
    const id = pca.datasetId();
    pca.busy(work, true);
    queued += 1;
    queue = queue
      .then(async () => {
        const isSameFile = pca.readingsOf(id).includes(pca.datasetId());
        if (isSameFile) await readAgain(method, route, body);
      })
      .finally(() => {
        queued -= 1;
        pca.busy(work, false);
      });
    return queue;
  };

  // Change how the file is read. This returns no promise, so that Dash does not wait for the reading.
  function reread(changes) {
    pca.readAgain("POST", "readings", changes);
  }

  pca.reread = (_clicks, changes) => reread(JSON.parse(changes));

  // Make a button's change to the columns that are ticked. `grids` has the ticked rows of each grid of columns.
  pca.changeColumns = (_clicks, change, grids) => {
    const ticked = grids.flatMap((rows) => rows ?? []).map((row) => row.c1);
    reread({ ...JSON.parse(change), ticked });
  };

  pca.removeSampleSheet = () => {
    pca.readAgain("DELETE", "sample-sheet");
  };

  // Split a typed list of codes. A comma before a digit may be a decimal comma, and so separates nothing.
  function codesIn(text) {
    return text.split(/;|,(?!\d)/).map((code) => code.trim()).filter(Boolean);
  }

  // Apply the value of one of the Data tab's controls for how the file is read.
  pca.setReading = (sent, id) => {
    const value = id.name.endsWith("_columns") ? sent : pca.controlValue(sent, id);
    if (id.name === "typed_separator") reread({ separator: value });
    else if (id.name === "missing_codes") reread({ missing_codes: codesIn(value ?? "") });
    else reread({ [id.name]: value });
  };

  // Apply the scores that were typed for the answers of one answer scale.
  pca.setScores = (_clicks, _enters, answerScale) => {
    const { place, columns, answers } = JSON.parse(answerScale);
    const boxes = document.querySelectorAll(".scale")[place].querySelectorAll("input");
    const scoreIn = (box) => box.value.trim().replace(",", ".").replace("−", "-") || null;
    const scores = Object.fromEntries(answers.map((answer, index) => [answer, scoreIn(boxes[index])]));
    reread({ scales: [{ columns, scores }] });
  };

  pca.rename = async (name) => {
    if (await asOwner(pca.datasetId(), "PATCH", "", { name })) pca.redraw();
  };

  pca.copyOwnerLink = async () => {
    if (await pca.pageInForce()) pca.copy(`${pca.link()}#owner=${pca.tokenOf(pca.datasetId())}`, "owner");
  };

  pca.revoke = async () => {
    const question =
      "Revoke the links to the other readings? They stop working for everyone, and their findings are " +
      "deleted. So are new rows that show what is hidden here.";
    if (!confirm(question)) return;
    const reply = await asOwner(pca.datasetId(), "POST", "/revoke");
    if (!reply) return;
    pca.moveNewRows(reply.revoked, pca.datasetId());
    pca.forget(...reply.revoked);
    pca.redraw();
  };

  pca.deleteDataset = async () => {
    const id = pca.datasetId();
    const question =
      "Delete this file, every reading of it, its new rows and its findings? " +
      "All their links will stop working.";
    if (!confirm(question)) return;
    if (!(await asOwner(id, "DELETE", ""))) return;
    const readings = pca.readingsOf(id);
    const newRows = pca.uploads().filter(({ parent }) => readings.includes(parent));
    pca.forget(...readings, ...newRows.flatMap(({ ids }) => ids));
    pca.go("/");
  };
}
