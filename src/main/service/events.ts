import { EventEmitter } from 'node:events';
import type { Topic } from '../../shared/ipc/contract.ts';
import type { Summary } from '../../shared/run.ts';
import type { Plan } from '../sync/engine.ts';
import type { Notice } from './desktop.ts';

/** How a part of the service reaches those that it is not handed, and the fronts. */
export class Events extends EventEmitter<{
  homeOpened: [];
  /** The page has drawn all that needs no library. */
  firstPaint: [];
  changed: [topics: Topic[]];
  notice: [notice: Notice];
  libraryChanged: [];
  /** The library is about to be reopened, rebuilt or replaced by another. */
  libraryClosing: [];
  /** Plugged in or unlocked, or found so at the start. */
  phoneReady: [phoneId: string];
  /** What was read from the phone is out of date. */
  phoneChanged: [phoneId: string];
  /** A sync plan of all the phone's linked albums. */
  planned: [plan: Plan];
  runEnded: [summary: Summary];
}> {
  /** Tells the fronts which topics to ask about again; with none, all of them. */
  changed(...topics: Topic[]): void {
    this.emit('changed', topics);
  }

  /** Every plan is out of date, and so is everything that a front shows. */
  libraryChanged(): void {
    this.emit('libraryChanged');
    this.changed();
  }
}
