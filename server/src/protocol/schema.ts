export { branchesOf, choicesOf, typeOf } from '../schema/schema';
