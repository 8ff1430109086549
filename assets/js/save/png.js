// Makes a PNG of a drawn figure. The file states its resolution, so that Word places it at its size.
{
  const HEADER_END = 33; // bytes: the signature, and the chunk that must come first

  // Return the checksum that ends each chunk of a PNG.
  function crc32(bytes) {
    let crc = -1;
    for (const byte of bytes) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc >>> 0;
  }

  // Return the "pHYs" chunk, which gives a PNG's resolution.
  function resolutionChunk(dpi) {
    const pixelsPerMetre = Math.round(dpi / 0.0254);
    const bytes = new Uint8Array(21);
    const fields = new DataView(bytes.buffer);
    fields.setUint32(0, 9); // the length of the chunk's data
    bytes.set(new TextEncoder().encode("pHYs"), 4);
    fields.setUint32(8, pixelsPerMetre); // across
    fields.setUint32(12, pixelsPerMetre); // down
    fields.setUint8(16, 1); // the code for metres
    fields.setUint32(17, crc32(bytes.subarray(4, 17)));
    return bytes;
  }

  // Resolve to an image as a PNG file, or to null if the browser cannot hold so large a one. `width` and
  // `height` are in mm.
  pca.pngOf = async (image, width, height, dpi) => {
    const [across, down] = [width, height].map((mm) => Math.round((mm / 25.4) * dpi));
    const canvas = pca.element("canvas", { width: across, height: down });
    canvas.getContext("2d")?.drawImage(image, 0, 0, across, down);
    const png = await new Promise((resolve) => canvas.toBlob(resolve));
    if (!png) return null;
    const parts = [png.slice(0, HEADER_END), resolutionChunk(dpi), png.slice(HEADER_END)];
    return new Blob(parts, { type: png.type });
  };
}
