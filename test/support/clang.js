import { describeClang } from '../../src/host/clang/index.ts';

export const hasClang = await describeClang().then(
  () => true,
  () => false,
);
