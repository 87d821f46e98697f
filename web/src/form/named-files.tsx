import { useLayoutEffect } from "preact/hooks";
import { sentName, type Upload } from "../api/upload";
import { FileInput } from "../ui/files";
import type { Submission } from "./use-submission";

const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/**
 * The files that an experiment names. A browser gives no folders, so a file is matched by its own
 * name, and from then on belongs to that one path. Where two paths end alike, each is asked for.
 */
export function NamedFiles(props: {
  uploads: Upload[];
  submission: Submission;
  onChange: (change: (old: Upload[]) => Upload[]) => void;
}) {
  const { uploads, submission, onChange } = props;
  const { checked, fault } = submission;
  const missing = fault?.missing_file;
  useLayoutEffect(() => {
    const settled = uploads.flatMap((file) => {
      if (missing) return !file.isBound && file.name === baseName(missing) ? [] : file;
      const path = checked?.paths[sentName(file)];
      if (path === undefined) return checked && file.isBound ? [] : file;
      return file.isBound ? file : { ...file, name: path, isBound: true };
    });
    if (uploads.some((file, i) => file !== settled[i])) onChange(() => settled);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- Only a new answer is about these files.
  }, [checked, fault]);

  const add = (added: Upload[], identity: (name: string) => string) =>
    onChange((old) => [
      ...old.filter(({ name }) => added.every((file) => file.name !== identity(name))),
      ...added,
    ]);
  return (
    <>
      <div class="field">
        <label for="named-files">Files that it names</label>
        <FileInput
          id="named-files"
          multiple
          chosen={uploads.map(({ name }) => name)}
          onChoose={(files) => add(files, baseName)}
          onRemove={(name) => onChange((old) => old.filter((file) => file.name !== name))}
        />
      </div>
      {missing && (
        <div class="field">
          <label for="missing-file">
            The file for <code>{missing}</code>
          </label>
          <FileInput
            id="missing-file"
            onChoose={([file]) => add([{ ...file, name: missing, isBound: true }], (name) => name)}
          />
        </div>
      )}
    </>
  );
}
