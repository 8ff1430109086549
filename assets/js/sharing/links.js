// Copying a link to the clipboard, as the Share menu does when it opens.

// Show a link in the element `#PLACE-link`, copy it, and say in `#PLACE-status` whether that worked.
pca.copy = async (address, place) => {
  const link = $(`#${place}-link`);
  const status = $(`#${place}-status`);
  link.textContent = address;
  try {
    await navigator.clipboard.writeText(address);
    status.textContent = "Link copied.";
  } catch {
    // Browsers offer navigator.clipboard only over HTTPS and on this computer.
    getSelection().selectAllChildren(link);
    status.textContent = document.execCommand("copy") ? "Link copied." : "Copy this link:";
  }
};

pca.whenOpened("share", async () => {
  $("#share-link").textContent = "";
  $("#share-status").textContent = "";
  if ((await pca.pageInForce()) && pca.isPopoverOpen("share")) pca.copy(pca.linkToShare(), "share");
});
