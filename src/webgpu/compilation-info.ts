import type { Diagnostic } from '../base/diagnostics.ts';
import { checkConstructorKey } from './webidl.ts';

export class GPUCompilationMessage implements globalThis.GPUCompilationMessage {
  declare readonly __brand: 'GPUCompilationMessage';
  readonly message: string;
  readonly type: GPUCompilationMessageType;
  readonly lineNum: number;
  readonly linePos: number;
  readonly offset: number;
  readonly length: number;

  constructor(key: symbol, diagnostic: Diagnostic) {
    checkConstructorKey(key);
    this.message = diagnostic.message;
    this.type = diagnostic.severity;
    this.lineNum = diagnostic.line;
    this.linePos = diagnostic.column;
    this.offset = diagnostic.offset;
    this.length = diagnostic.length;
    Object.freeze(this);
  }
}

export class GPUCompilationInfo implements globalThis.GPUCompilationInfo {
  declare readonly __brand: 'GPUCompilationInfo';
  readonly messages: readonly GPUCompilationMessage[];

  constructor(key: symbol, diagnostics: readonly Diagnostic[]) {
    checkConstructorKey(key);
    this.messages = Object.freeze(diagnostics.map((diagnostic) => new GPUCompilationMessage(key, diagnostic)));
    Object.freeze(this);
  }
}
