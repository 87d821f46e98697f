/** A file's exact bytes, in the form that a submission takes them. */
export type Content = string | { base64: string };

export interface Upload {
  name: string;
  content: Content;
  /** Whether `name` is a path of the experiment. Otherwise it stands for any path that ends so. */
  isBound?: boolean;
}

export const sentName = ({ name, isBound }: Upload): string =>
  isBound && !name.includes("/") ? `./${name}` : name;

/** Only deme's reader decides what the bytes mean. UTF-8 goes as text, which is shorter. */
export async function uploadOf(file: File): Promise<Upload> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    const exact = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
    return { name: file.name, content: exact.decode(bytes) };
  } catch {
    const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    return { name: file.name, content: { base64: btoa(binary) } };
  }
}

export const blobOf = (content: Content): Blob =>
  new Blob([
    typeof content === "string"
      ? content
      : Uint8Array.from(atob(content.base64), (letter) => letter.charCodeAt(0)),
  ]);
