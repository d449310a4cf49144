import type { Module } from '../../ir/module.ts';

interface PassOptions {
  /** An access out of bounds must do what it does in Heddle: a load gives zero, and a store is dropped. */
  readonly boundsChecks: boolean;
}

/** High level in and out. The functions and variables are the translation's own copies, so it may change them. */
export type Pass = (module: Module, options: PassOptions) => Module;
