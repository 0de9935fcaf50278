ALTER TABLE `deletions` ADD `path` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `deletions` ADD `preview_size` integer;