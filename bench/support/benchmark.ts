import type { Stage } from './stage.ts';

/** One line of the table: Albumen's figure, and its baseline's from the same run. */
export interface Row {
  work: string;
  albumen: number;
  baseline: string;
  reference: number;
  unit: 's' | 'ms' | 'MB' | 'MB/s';
}

export type Benchmark = (stage: Stage) => Promise<Row[]>;
