import { choosePromptProfile, setDefaultPromptProfile } from './choices';
import {
  createPromptEntry,
  duplicatePromptEntry,
  editPromptEntry,
  removePromptEntry,
  switchPromptEntry,
} from './entries';
import { addPromptReference, changePromptReference, removePromptReference } from './references';
import { renamePromptEntry } from './rename';

export const PROMPT_PROFILE_OPERATIONS = {
  createPromptEntry,
  duplicatePromptEntry,
  editPromptEntry,
  renamePromptEntry,
  switchPromptEntry,
  removePromptEntry,
  addPromptReference,
  changePromptReference,
  removePromptReference,
  setDefaultPromptProfile,
  choosePromptProfile,
};
