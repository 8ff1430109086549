// Measuring and wrapping the text of a saved figure.
{
  const context = document.createElement("canvas").getContext("2d");
  pca.FIGURE_FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"; // what journals ask for

  // Japanese and Chinese may break between any two words, and a word wider than the line anywhere.
  pca.wrap = (text, width, size, weight = "normal") => {
    context.font = `${weight} ${size}px ${pca.FIGURE_FONT}`;
    const fits = (words) => context.measureText(words.trimEnd()).width <= width;
    const words = text.match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}][ー、。）」]*\s*|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+\s*/gu) ?? [];
    const lines = [];
    for (const piece of words.flatMap((word) => (fits(word) ? [word] : [...word]))) {
      if (lines.length && fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
    return lines.map((line) => line.trim());
  };

  // For what layouts/figures/style.py has escaped.
  pca.wrapMarkup = (markup, width, size) => {
    const plain = markup.replaceAll("<br>", " ").replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&#37;", "%").replaceAll("&amp;", "&");
    const escaped = (line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("%{", "&#37;{");
    return pca.wrap(plain, width, size).map(escaped).join("<br>");
  };
}
