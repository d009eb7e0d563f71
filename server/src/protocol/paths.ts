export { expandTilde } from '../base/paths';
