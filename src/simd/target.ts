/** What the vectoriser needs to know about a machine. */
export interface Target {
  /** 32-bit lanes in one register. */
  readonly lanes: number;
  /** Vector registers. */
  readonly registers: number;
  readonly fusedMultiplyAdd: boolean;
}
