// A drawn figure as a PNG that knows its resolution, so that Word places it at its size.
{
  const HEADER_END = 33; // bytes: the signature, and the chunk that must come first

  function crc32(bytes) {
    let crc = -1;
    for (const byte of bytes) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc >>> 0;
  }

  function resolutionChunk(dpi) {
    const bytes = new Uint8Array(21);
    const fields = new DataView(bytes.buffer);
    fields.setUint32(0, 9);
    bytes.set(new TextEncoder().encode("pHYs"), 4);
    for (const at of [8, 12]) fields.setUint32(at, Math.round(dpi / 0.0254));
    bytes[16] = 1; // per metre
    fields.setUint32(17, crc32(bytes.subarray(4, 17)));
    return bytes;
  }

  // `width` and `height` are in mm. Resolves to null if the browser cannot hold so large an image.
  pca.pngOf = async (image, width, height, dpi) => {
    const [across, down] = [width, height].map((mm) => Math.round((mm / 25.4) * dpi));
    const canvas = Object.assign(document.createElement("canvas"), { width: across, height: down });
    canvas.getContext("2d")?.drawImage(image, 0, 0, across, down);
    const png = await new Promise((resolve) => canvas.toBlob(resolve));
    return png && new Blob([png.slice(0, HEADER_END), resolutionChunk(dpi), png.slice(HEADER_END)], { type: png.type });
  };
}
