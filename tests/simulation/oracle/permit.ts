export interface Allowed {
  /** An action's kind, or `store` or `decline` for a replacement that was not approved. */
  kind: string;
  path: string;
  versionId?: string;
  /** A download that was shown as a preview. */
  asPreview?: boolean;
  /** For an offload that was shown as leaving no preview, the path of the JPEG that stays. */
  twin?: string;
  /** An upload that was shown as the original of a file that was converted for MTP. */
  completes?: boolean;
  /** It has made its one version. */
  spent?: boolean;
  /** That version's id. */
  made?: string;
  /** Set once its use is over, if the person chose to save what its path held. */
  deliberate?: boolean;
}

/** What a person has allowed one use of the app to do. */
export interface Permit {
  phone?: number;
  /** The ticked actions of a plan. */
  actions: Allowed[];
  /** Decisions about the library itself, such as `emptyTrash`. */
  decision?: string;
  /** Versions that may be purged all the same, since their time in the trash is really over. */
  due?: string[];
  /** What each path held while the plan was being made. */
  seen: Map<string, Set<string>>;
  planning: boolean;
  /** With no ctime, a file can change unseen after the plan too. */
  overMtp?: boolean;
  /** Each path that it wrote, with the content. */
  written: Set<string>;
  /** Paths that the person chose to save, whatever they hold. */
  deliberate: Set<string>;
  /** The library's checksums cannot be trusted. */
  unreliable: boolean;
  /** Something else happened in the middle of it. */
  raced: boolean;
  /** How many second copies must hold an original that it frees. Unset once one is harmed in the middle of it. */
  copiesAsked?: number;
  /** Contents that the test damaged in the middle of it, perhaps after they had been read back. */
  spoilt: Set<string>;
  /** Contents that the library held live, and only deleted, when it began. */
  liveBefore: Set<string>;
  deletedBefore: Set<string>;
}

export interface Permits {
  active: Permit[];
  /** Actions of earlier runs, which an interruption may have left half done. */
  earlier: Allowed[];
}

/** The decisions that may purge. */
export const PURGING = ['emptyTrash', 'giveUpLastCopies', 'expire'];
