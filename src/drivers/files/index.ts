export { describeEntry, epochSeconds } from './describe.ts';
export { editFile } from './edit.ts';
export { fileError, ifMissing } from './errors.ts';
export { readLines } from './lines.ts';
export { withRegularFile } from './regular-file.ts';
export { searchFiles } from './search.ts';
export { copyPath, movePath } from './transfer.ts';
export { walk, withSeparator } from './walk.ts';
export { deletePath, writeFile } from './write.ts';
