export { changeId } from './change-id';
export { createPreset } from './create';
export { setDefault, writeDefault } from './default';
export { deletePreset, removePreset } from './delete';
export { setMetadata } from './metadata';
export { setPrompt } from './prompt';
