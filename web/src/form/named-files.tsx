import type { Upload } from "../api/upload";
import { FileInput } from "../ui/files";

const baseName = ({ name }: Upload): string => name.slice(name.lastIndexOf("/") + 1);

/**
 * The files that an experiment names. A browser gives no folders, so they are matched by their own
 * names, and one that is still `missing` can be chosen for its very path.
 */
export function NamedFiles(props: {
  uploads: Upload[];
  missing?: string;
  onChange: (change: (old: Upload[]) => Upload[]) => void;
}) {
  const { uploads, missing, onChange } = props;
  const add = (added: Upload[], identity: (file: Upload) => string) =>
    onChange((old) => [
      ...old.filter((file) => !added.map(identity).includes(identity(file))),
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
            onChoose={([file]) => add([{ ...file, name: missing }], ({ name }) => name)}
          />
        </div>
      )}
    </>
  );
}
