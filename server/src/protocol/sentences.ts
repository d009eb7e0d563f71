export { sentences } from '../base/sentences';
