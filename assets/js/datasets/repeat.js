// Repeats a view on a new file. Only this browser knows which file came before, so no link reveals it.
{
  const MOST_NAMES = 12; // of columns, in a sentence

  const percent = (share) => (share == null ? "" : `${(100 * share).toFixed(1)}%`);

  function listed(names) {
    const first = names.slice(0, MOST_NAMES).join(", ");
    return names.length > MOST_NAMES ? `${first} and ${names.length - MOST_NAMES} more` : first;
  }

  // Return the table's row for an earlier component and the one that now matches it best.
  function rowOf({ earlier, name, earlier_share, now, share, congruence, alike: isCongruent }) {
    let match = now;
    if (!isCongruent) match = now ? `None; nearest is ${now}` : "None";
    const texts = [
      name ? `${name} (${earlier})` : earlier,
      percent(earlier_share),
      match,
      percent(share),
      congruence?.toFixed(2) ?? "",
    ];
    return pca.element("tr", {}, ...texts.map((text) => pca.element("td", {}, text)));
  }

  // Return the sentences on how the columns differ, and on the settings that were lost.
  function changesOf({ added, missing, lost }, ownsEarlier) {
    const sentences = [];
    if (missing.length) sentences.push(`Missing or empty in this file: ${listed(missing)}.`);
    if (added.length) {
      const names = listed(added);
      sentences.push(
        ownsEarlier
          ? `Added, and ignored until they get a role on the Data tab: ${names}.`
          : `Not shown by the earlier link, and ignored until they get a role on the Data tab: ${names}.`,
      );
    }
    if (!sentences.length) sentences.push("The columns are the same.");
    return [...sentences, ...lost];
  }

  function showComparison(reply, earlierName, ownsEarlier) {
    const items = changesOf(reply, ownsEarlier).map((sentence) => pca.element("li", {}, sentence));
    $("#repeat-title").textContent = `Compared with ${earlierName}`;
    $("#repeat-table").hidden = !reply.components.length;
    $("#repeat-table tbody").replaceChildren(...reply.components.map(rowOf));
    $("#repeat-changes").replaceChildren(...items);
    $("#repeat-dialog").showModal();
  }

  // Return what is remembered of the current view, for a file that is uploaded to repeat it.
  pca.viewToRepeat = () => ({ id: pca.datasetId(), query: pca.query(), name: $("#header h1").textContent });

  // Open the dataset `id` with the view that it was uploaded to repeat, and show how the two compare.
  pca.repeat = async (id) => {
    const { id: earlier, query, name } = pca.earlierViewOf(id);
    const route = `/datasets/${id}/repeat?${query}`;
    const body = { earlier, earlier_token: pca.tokenOf(earlier) };
    pca.busy("repeat", true);
    const reply = await pca.api("POST", route, pca.tokenOf(id), body, { isReading: false });
    if (reply.error) {
      const link = id === pca.datasetId() ? null : { address: `/d/${id}`, text: "Open the new file as it is" };
      const offers = { "Try again": () => pca.repeat(id) };
      pca.alert(`The analysis of ${name} was not repeated. ${reply.error}`, link, offers);
    } else {
      await pca.go(pca.pageOf(reply));
      pca.alert(null);
      showComparison(reply, name, !!body.earlier_token);
    }
    pca.busy("repeat", false);
  };

  // Offer to repeat the view on a file that had to be corrected first, or that has got its sample sheet.
  pca.offerRepeat = (id) => {
    const name = pca.earlierViewOf(id)?.name;
    if (!name) return;
    const offers = { "Repeat it as read now": () => pca.repeat(id) };
    pca.alert(`This file was opened to repeat the analysis of ${name}.`, null, offers);
  };

  // The Open menu offers the comparison again, for a dataset that repeats another.
  pca.whenOpened("open", () => {
    const id = pca.datasetId();
    const earlier = pca.earlierViewOf(id);
    const button = $("#repeat-again");
    button.hidden = !earlier;
    if (!earlier) return;
    button.textContent = `Repeat ${earlier.name} again, and compare`;
    button.onclick = () => {
      pca.closePopover();
      pca.repeat(id);
    };
  });
}
